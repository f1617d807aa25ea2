"""The commands of a study. study_arguments.py has their options and their help."""

import time
from collections.abc import Callable
from itertools import chain
from typing import Any

from alqa.core.errors import InputError
from alqa.core.files import HOME, atomic
from alqa.core.yaml_files import read_yaml
from alqa.workflow.config.files import study_name
from alqa.workflow.config.options import Configuration
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.cost.plan import summary
from alqa.workflow.doctor.device import check_device, check_submission
from alqa.workflow.doctor.installation import check_installation
from alqa.workflow.execution import hooks, prefetch
from alqa.workflow.execution.hardware import quickest_precision
from alqa.workflow.execution.launch import launch, take_config
from alqa.workflow.jobs.figures import copy_shipped, presentation
from alqa.workflow.jobs.report import Draw


def configuration(overrides: dict[str, Any]) -> Configuration:
    return Configuration.read(read_yaml(HOME / "config.yaml") | overrides)


def opened(
    overrides: dict[str, Any], quickest: Callable[[], str] = lambda: "fp32"
) -> list[Workspace]:
    """`quickest` decides `precision: auto` where no run has. Any will do to compute nothing."""
    return list(configuration(overrides).workspaces(quickest=quickest).values())


def checked_studies(overrides: dict[str, Any], **options: Any) -> list[Workspace]:
    studies = opened(overrides, **options)
    hooks.announce(studies)
    return studies


def run(overrides: dict[str, Any], passed_on: list[str]) -> int:
    config, options = take_config(passed_on)
    config = overrides | config
    # A profile may name other studies; then only the workflow knows which to report on.
    elsewhere = any("profile" in option or "configfile" in option for option in options)
    is_known = "studies" in config or not elsewhere
    studies = checked_studies(config) if is_known else []
    if not options and not all(Draw(each).is_current() for each in studies):
        hooks.start_fork_server(studies)  # It loads while Snakemake does.
    started = time.time()
    status = launch(config, options, closed_by_caller=bool(studies))
    if status:
        hooks.show_failures(studies, since=started)
        return status
    if any(each.study.is_auto for each in studies):
        studies = opened(config | {"fresh": False})
    for workspace in studies:
        if Draw(workspace).is_current():
            hooks.show_results(workspace)
    return status


def plan(overrides: dict[str, Any]) -> None:
    gpu = overrides.pop("gpu", None)
    config = configuration(overrides)
    studies = checked_studies(overrides, quickest=(lambda: "bf16") if gpu else quickest_precision)
    print("\n\n".join(summary(workspace, config.threads, gpu) for workspace in studies))


def fetch(overrides: dict[str, Any]) -> None:
    found = []
    for each in prefetch.fetch_all(opened(overrides)):
        print(each, flush=True)
        found.append(each.state)
    if lacking := len(found) - found.count(prefetch.READY):
        raise InputError(f"{lacking} of {len(found)} are not at hand: what needs them cannot run")


def doctor(overrides: dict[str, Any], passed_on: list[str]) -> int:
    config, options = take_config(passed_on)
    if profile := overrides.pop("profile", None):
        options = ["--profile", profile, *options]
    elif passed_on:
        raise InputError("what follows -- is for a submission: add --profile slurm")
    overrides |= config
    here = configuration(overrides)
    studies = opened(overrides) if "studies" in overrides else []
    device = check_submission(here.results_dir, config, options) if options else check_device()
    faults = 0
    for result in chain(check_installation(here, studies), device):
        print(result, flush=True)
        faults += not result.ok
    return int(faults > 0)


def report(overrides: dict[str, Any]) -> None:
    for workspace in checked_studies(overrides):
        if not (folder := hooks.report_so_far(workspace, with_old_versions=True)):
            raise InputError(
                f"{workspace.results}: no finished round of the study as it is now: "
                "run it, or name its --results-dir and --data-dir"
            )
        hooks.show_results(workspace, folder)


def figures(overrides: dict[str, Any]) -> None:
    from alqa.analysis.pages import INDEX, index
    from alqa.analysis.report import draw

    home = configuration(overrides).figures_dir
    named = [home / study_name(name) for name in overrides.get("studies", [])]
    folders = named or sorted(path.parent for path in home.glob("*/study.json"))
    if not folders:
        raise InputError(
            f"{home}: holds no study's data files: run a study, or name its --figures-dir"
        )
    for folder in folders:
        copy_shipped(home, folder.name)
        if folder.is_dir():
            hooks.check_writable(folder)
        draw(folder, presentation(folder))
        print(folder / "report.html")
    if not named:
        with atomic(home / INDEX) as scratch:
            scratch.write_text(index(home), "utf-8")
        print(home / INDEX)
