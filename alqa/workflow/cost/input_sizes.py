"""Finding out the sizes of data and models before the jobs that fetch them have run."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from alqa.core import examples
from alqa.core.errors import InputError
from alqa.data.sources import store
from alqa.data.splits import pool_and_test
from alqa.workflow.cost.estimates import Sizes
from alqa.workflow.cost.shapes import BASE, Shape, shape_in
from alqa.workflow.jobs.job import Job
from alqa.workflow.jobs.sources import Extent, FetchModel, FetchSource, SplitData

MOST_BYTES_READ = 100e6
"""Of a source's files. A larger one would keep the user waiting."""
HUB_SECONDS = 5


def foresee(due: list[Job]) -> list[str]:
    """Tell these jobs' workspace what can be found out, and name what is left to guesses."""
    guessed = []
    with TemporaryDirectory() as folder:
        for job in due:  # A split comes after its sources.
            if isinstance(job, FetchSource) and not read_source(job, Path(folder)):
                guessed.append(job.source.name)
            elif isinstance(job, FetchModel) and not measure_model(job):
                guessed.append(job.name)
            elif isinstance(job, SplitData):
                with suppress(InputError):  # The run reports it, and goes on with the rest.
                    divide(job, Path(folder))
    return list(dict.fromkeys(guessed))


def read_source(job: FetchSource, folder: Path) -> bool:
    source, path = job.source, folder / job.key
    if source.present and sum(file.stat().st_size for file in source.files) <= MOST_BYTES_READ:
        with suppress(InputError):
            facts = store(source, path)
            job.workspace.foreseen[job] = Extent(facts["examples"], path.stat().st_size)
    return job in job.workspace.foreseen or bool(source.expected)


def divide(job: SplitData, folder: Path) -> None:
    paths = [each.examples if each.is_current() else folder / each.key for each in job.sources]
    if all(path.exists() and path.stat().st_size <= 10 * MOST_BYTES_READ for path in paths):
        facts = pool_and_test(job.task, list(map(examples.read, paths)))[2]
        job.workspace.foreseen[job] = Sizes.of(job.workspace, job.task, facts)


def measure_model(job: FetchModel) -> bool:
    if job.shape is BASE and (shape := in_hub_cache(job.name) or on_hub(job.name)):
        job.workspace.foreseen[job] = shape
    return job.shape is not BASE


def in_hub_cache(model: str) -> Shape | None:
    from huggingface_hub import try_to_load_from_cache

    name, _, revision = model.partition("@")
    with suppress(ValueError):
        path = try_to_load_from_cache(name, "config.json", revision=revision or None)
        return shape_in(Path(path).parent) if isinstance(path, str) else None
    return None


def on_hub(model: str) -> Shape | None:
    """Only the header of its weights is downloaded."""
    from huggingface_hub import parse_safetensors_file_metadata

    name, _, revision = model.partition("@")
    try:
        tensors = parse_safetensors_file_metadata(
            name, "model.safetensors", revision=revision or None, timeout=HUB_SECONDS
        ).tensors
    except Exception:  # With no network, or no such file, a plan still has its guess.
        return None
    size = max(each.data_offsets[1] for each in tensors.values())
    return Shape.of({key: each.shape for key, each in tensors.items()}, size)
