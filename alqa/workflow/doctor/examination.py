"""All of the doctor's checks, here or through a submission."""

from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from alqa.core.files import read_json
from alqa.workflow.config.options import Configuration
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.cost.plan import disk_needed
from alqa.workflow.doctor import device, installation
from alqa.workflow.doctor.finding import Finding
from alqa.workflow.execution.launch import launch
from alqa.workflow.execution.locking import NAME

SUBMITTED = "_doctor.json"
"""In `results_dir`, which compute nodes must be able to write to."""


def of_installation(config: Configuration, studies: list[Workspace]) -> Iterator[Finding]:
    yield from installation.versions(metadata.requires("alqa") or [])
    needs: dict[Path, float] = dict.fromkeys([config.results_dir, config.data_dir], 0)
    for workspace in studies:
        for folder, size in disk_needed(workspace).items():
            needs[folder] = needs.get(folder, 0) + size
    yield from installation.disk(needs)
    yield installation.locks(config.results_dir)
    for results in (each.results for each in studies):
        if (results / NAME).exists() and installation.is_busy(results):
            yield Finding(False, "locks", f"{results}: another run is working here: wait for it")


def of_device(results_dir: Path, config: dict[str, Any], options: list[str]) -> Iterator[Finding]:
    """`options` are Snakemake's, and name a profile. With none, the device is this machine's."""
    if not options:
        yield from device.findings(needs_gpu=False)
        return
    (out := results_dir / SUBMITTED).unlink(missing_ok=True)
    own = ["--cores", "all", "--retries", "0", "--nolock", "--quiet", "rules", "progress", "host"]
    snakefile = Path(__file__).with_name("Snakefile")
    status = launch(config | {"results_dir": str(results_dir)}, options + own, snakefile=snakefile)
    if status or not out.exists():
        yield Finding(False, "submission", "it gave no result: see the lines above")
        return
    yield Finding(True, "submission", f"it ran, and wrote to {results_dir}")
    yield from (Finding(*each) for each in read_json(out))
    out.unlink()
