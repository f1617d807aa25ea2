"""What `precision: auto` stands for in a study."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from alqa.core.files import read_json
from alqa.tasks.catalogue import task_of
from alqa.workflow.config.snapshot import Snapshot
from alqa.workflow.config.study import AUTO, Study
from alqa.workflow.jobs.publish import RUNS_FOLDER
from alqa.workflow.results.run_file import read_about

DEFAULT = "fp32"
WITH_A_MODEL = ("train.json", "trajectory.json", "pretrain.json")


def stored_precision(stored: Snapshot, results: Path) -> str | None:
    """That of the last run here, unless no model has computed anything yet."""
    if not stored.content or not any(any(results.rglob(name)) for name in WITH_A_MODEL):
        return None
    written = stored.content.get("precision", DEFAULT)
    return stored.precision or (None if written == AUTO else written)


def published_precision(folders: list[Path]) -> str | None:
    """An earlier folder wins; in one, the report, as runs of other settings may lie beside it."""
    for folder in folders:
        with suppress(OSError, ValueError, LookupError, TypeError):
            datasets = read_json(folder / "study.json")["datasets"]
            return next(iter(datasets.values()))["settings"]["precision"]
        runs = sorted(folder.glob(f"{RUNS_FOLDER}/**/seed-*.npz"))
        if used := Counter(read_about(path).identity["precision"] for path in runs):
            return used.most_common(1)[0][0]
    return None


def on_this_hardware(study: Study, quickest: Callable[[], str]) -> str:
    learners = (task_of(each).learner for each in study.experiments.values())
    is_read = any("precision" in (*each.settings, *each.decoding) for each in learners)
    return quickest() if is_read else DEFAULT
