"""From a study's file, and what is stored under its name, to the workspace of a command."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from alqa.core.files import FORMAT, read_json
from alqa.core.plugins import named_files
from alqa.core.settings import LearnerChoice, Oracle, Strategy
from alqa.tasks.catalogue import task_of
from alqa.versions.table import commit
from alqa.workflow.config.checks import check_study
from alqa.workflow.config.files import read_study
from alqa.workflow.config.ownership import as_owner, check_figures_owner, check_owner, is_shipped
from alqa.workflow.config.snapshot import Snapshot
from alqa.workflow.config.study import AUTO, Study, study_of
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.execution.hardware import quickest_precision
from alqa.workflow.jobs.publish import RUNS_FOLDER
from alqa.workflow.results.migration.adoption import first_format, migrated
from alqa.workflow.results.migration.release import releases
from alqa.workflow.results.published import recommended_in
from alqa.workflow.results.run_file import read_about

DEFAULT_PRECISION = "fp32"
WITH_A_MODEL = ("train.json", "trajectory.json", "pretrain.json")


def open_study(
    path: Path,
    data_dir: Path,
    results_dir: Path,
    figures_dir: Path,
    fresh: bool = False,
    quickest: Callable[[], str] = quickest_precision,
) -> Workspace:
    """Checked, and with any results of earlier releases taken over.

    `quickest` names the precision for `auto`, where no earlier run decides it.
    """
    (content, files), results = read_study(path), results_dir / path.stem
    stored = Snapshot.read(results)
    if stored:
        check_owner(path, results, stored.file)
    check_figures_owner(path, figures_dir / path.stem)
    format = first_format(results)
    stored = stored or Snapshot()
    folders = published_folders(files, figures_dir)
    is_untouched_format_1 = format == 1 and not stored.content  # It had no snapshot.
    meant = releases()[1].recommended if is_untouched_format_1 else recommended_in(folders)
    study = study_of(content, path, meant | stored.recommended)
    if is_auto := study.precision == AUTO:
        starts_anew = fresh and not stored.fresh
        earlier = None if starts_anew else stored_precision(stored, results)
        earlier = earlier or (None if fresh else published_precision(folders))
        study = study.computing_in(earlier or on_this_hardware(study, quickest))
    snapshot = Snapshot(
        file=as_owner(path, results),
        content=content,
        recommended=stored.recommended | study.recommended,
        precision=study.precision,
        is_auto=is_auto,
        lanes=stored.lanes if stored.content == content else {},
        published=list(map(str, folders)),
        files=named_files([each.options for each in with_options(study)], option_folders(study)),
        evidence=stored.evidence,
        fresh=(stored.fresh or uuid4().hex) if fresh else None,
        commit=commit(),
    )
    workspace = Workspace(study, data_dir, results_dir, figures_dir, snapshot)
    check_study(workspace)
    if format < FORMAT:
        workspace = migrated(workspace, option_folders(study))
        check_study(workspace)  # against the records that it now finds
    return workspace


def with_options(study: Study) -> list[Strategy | LearnerChoice | Oracle]:
    experiments = study.experiments.values()
    return [c for e in experiments for c in (*e.strategies, e.learner, e.oracle) if c and c.options]


def option_folders(study: Study) -> set[Path]:
    """Code may open a named file from the working folder, the study's, or beside itself."""
    folder = study.path.parent
    files = (str(each.use).rpartition(":")[0] for each in with_options(study))
    return {Path(), folder, *((folder / file).parent for file in files if file)}


def published_folders(studies: list[Path], figures_dir: Path) -> list[Path]:
    """Where the runs of a study, and of those that it extends, may be published.

    That is `figures_dir`. For a shipped or extended study it is also the `figures/` of its own
    project, which is beside its file or beside the `studies/` that holds it.
    """
    folders: dict[Path, Path] = {}
    for path in studies:
        homes = [figures_dir]
        if is_shipped(path) or path != studies[0]:
            above = path.resolve().parents
            projects = [above[0], *(each.parent for each in above if each.name == "studies")]
            homes += [each / "figures" for each in projects[:2] if (each / "figures").is_dir()]
        for home in homes:
            folders.setdefault((home / path.stem).resolve(), home / path.stem)
    return list(folders.values())


def stored_precision(stored: Snapshot, results: Path) -> str | None:
    """That of the last run here, unless no model has computed anything yet."""
    if not stored.content or not any(any(results.rglob(name)) for name in WITH_A_MODEL):
        return None
    written = stored.content.get("precision", DEFAULT_PRECISION)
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
    return quickest() if is_read else DEFAULT_PRECISION
