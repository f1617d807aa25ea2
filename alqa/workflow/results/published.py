"""Which runs of a study are published already, and need not run here."""

from functools import cache
from pathlib import Path

from alqa.core.settings import RECOMMENDED
from alqa.workflow.cache.fingerprint import digest
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.jobs.publish import RUNS_FOLDER, Publish, jobs_behind, runs
from alqa.workflow.results.identity import is_same
from alqa.workflow.results.run_file import About, read_about


@cache
def reused(workspace: Workspace) -> dict[Publish, Path]:
    """A run that has begun here is this folder's own, however outdated."""
    if workspace.snapshot.fresh:
        return {}
    found = {run: published(run) for run in runs(workspace) if not run.has_begun_here}
    return {run: path for run, path in found.items() if path}


def published(run: Publish) -> Path | None:
    """Of several, one that today's code made."""
    files = (
        path for folder in run.workspace.snapshot.published for path in run.files_in(Path(folder))
    )
    same = [path for path in files if is_same(run, read_about(path).identity)]
    return min(
        same, key=lambda path: (not is_todays(run, read_about(path)), path.name), default=None
    )


def is_todays(run: Publish, about: About) -> bool:
    return about.maker.code == digest(sorted({job.own_code.digest for job in jobs_behind([run])}))


def recommended_in(folders: list[Path]) -> dict[str, str]:
    """What it stood for in the published runs, by task. An earlier folder wins."""
    meant: dict[str, str] = {}
    for folder in reversed(folders):
        for arm in sorted(folder.glob(f"{RUNS_FOLDER}/**/{RECOMMENDED}/*")):
            if (path := min(arm.glob("seed-*.npz"), default=None)) and (
                pair := read_about(path).recommended
            ):
                meant[pair[0]] = pair[1]
    return meant


def news(workspace: Workspace) -> list[str]:
    """What a user should know before the run starts."""
    taken, planned = reused(workspace), list(runs(workspace))
    lines = []
    if taken:
        folders = [
            name
            for name in workspace.snapshot.published
            if any(path.is_relative_to(name) for path in taken.values())
        ]
        lines.append(
            f"{len(taken):,} of {len(planned):,} runs are published in {' and '.join(folders)}, "
            "and are taken as done: --fresh computes them again"
        )
    if not workspace.snapshot.fresh and any(
        run not in taken and not run.has_begun_here for run in planned
    ):
        for folder in map(Path, workspace.snapshot.published):
            if (folder / "metrics.csv").exists() and not (folder / RUNS_FOLDER).exists():
                lines.append(f"{folder} was published without its runs, so they must run again")
    return lines
