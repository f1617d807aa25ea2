"""From a study's file, and what is stored under its name, to the workspace of a command."""

from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

from alqa.core.plugins import named_files
from alqa.workflow.config.checks import check_study
from alqa.workflow.config.commit import commit
from alqa.workflow.config.files import read_study
from alqa.workflow.config.ownership import as_owner, check_figures_owner, check_owner, is_shipped
from alqa.workflow.config.precision import on_this_hardware, published_precision, stored_precision
from alqa.workflow.config.snapshot import Snapshot
from alqa.workflow.config.study import AUTO, Study, study_of
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.execution.hardware import quickest_precision
from alqa.workflow.results.published import recommended_in


def open_study(
    path: Path,
    data_dir: Path,
    results_dir: Path,
    figures_dir: Path,
    fresh: bool = False,
    quickest: Callable[[], str] = quickest_precision,
) -> Workspace:
    """Checked, and with any results of format 1 taken over.

    `quickest` names the precision for `auto`, where no earlier run decides it.
    """
    (content, files), results = read_study(path), results_dir / path.stem
    stored = Snapshot.read(results)
    if stored:
        check_owner(path, results, stored.file)
    check_figures_owner(path, figures_dir / path.stem)
    stored = stored or Snapshot()
    folders = published_folders(files, figures_dir)
    meant = recommended_in(folders) | stored.recommended
    study = study_of(content, path, meant)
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
        files=files_in_options(study),
        fresh=(stored.fresh or uuid4().hex) if fresh else None,
        commit=commit(),
    )
    workspace = Workspace(study, data_dir, results_dir, figures_dir, snapshot)
    check_study(workspace)
    return workspace


def files_in_options(study: Study) -> dict[str, list[str]]:
    """Code may open them from the working folder, from the study's, or from beside itself."""
    folder, experiments = study.path.parent, study.experiments.values()
    users = [
        c for e in experiments for c in (*e.strategies, e.learner, e.oracle) if c and c.options
    ]
    homes = {
        (folder / str(each.use).rpartition(":")[0]).parent for each in users if ":" in str(each.use)
    }
    return named_files([each.options for each in users], {Path(), folder, *homes})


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
