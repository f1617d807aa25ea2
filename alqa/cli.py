"""The `alqa` command."""

import argparse
import json
import os
import signal
import subprocess
import sys
from itertools import takewhile
from pathlib import Path
from typing import Any

import yaml

from alqa.errors import InputError, one_line_errors
from alqa.workflow import hooks
from alqa.workflow.checks import check_study
from alqa.workflow.configuration import Configuration
from alqa.workflow.context import HOME, Context
from alqa.workflow.forecast import forecast
from alqa.workflow.plan import Draw

FOLDERS = {
    "data_dir": "where sources are looked for, and downloaded to",
    "results_dir": "where rounds are stored",
    "figures_dir": "where tables, figures and reports go",
}


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    own = list(takewhile(lambda argument: argument != "--", arguments))
    passed_on = arguments[len(own) + 1 :]
    given = parser().parse_args(own)
    overrides = {name: value for name, value in vars(given).items() if value and name != "command"}
    with one_line_errors():
        if given.command == "run":
            sys.exit(run(overrides, passed_on))
        if passed_on:
            raise InputError(
                f"only 'alqa run' passes arguments on: remove '-- {' '.join(passed_on)}'"
            )
        {"plan": plan, "report": report, "figures": figures}[given.command](overrides)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="alqa", description="Does active learning beat random?")
    commands = top.add_subparsers(dest="command", required=True)
    for function in (run, plan, report, figures):
        command = commands.add_parser(
            function.__name__, help=function.__doc__, description=function.__doc__
        )
        command.add_argument("studies", nargs="*", metavar="STUDY", help="a name, or a study file")
        for name, meaning in FOLDERS.items():
            if function is not figures or name == "figures_dir":
                command.add_argument(f"--{name.replace('_', '-')}", metavar="DIR", help=meaning)
    return top


def configuration(overrides: dict[str, Any]) -> Configuration:
    return Configuration.read(yaml.safe_load((HOME / "config.yaml").read_bytes()) | overrides)


def checked_studies(overrides: dict[str, Any]) -> list[Context]:
    studies = list(configuration(overrides).contexts().values())
    for context in studies:
        check_study(context)
    return studies


def run(overrides: dict[str, Any], passed_on: list[str]) -> int:
    """Run studies, by default the demo. What follows -- goes to Snakemake."""
    # Snakemake keeps only its last --config, so the user's pairs and ours become one.
    flag = next(
        (place for place, each in enumerate(passed_on) if each in ("--config", "-C")),
        len(passed_on),
    )
    pairs = list(
        takewhile(lambda each: "=" in each and not each.startswith("-"), passed_on[flag + 1 :])
    )
    options = passed_on[:flag] + passed_on[flag + 1 + len(pairs) :]
    overrides = overrides | {
        key: yaml.safe_load(value) for key, value in (pair.split("=", 1) for pair in pairs)
    }
    if not Path("slurm").is_dir():
        for place, (before, option) in enumerate(zip(["", *options], options, strict=False)):
            if option == "--profile=slurm" or (before, option) == ("--profile", "slurm"):
                options[place] = option.replace("slurm", str(HOME / "slurm"))

    # A profile may name other studies; then only the workflow knows which to report on.
    known = "studies" in overrides or not any(
        "profile" in each or "configfile" in each for each in options
    )
    studies = checked_studies(overrides) if known else []
    settings = [
        f"{key}={json.dumps(value) if isinstance(value, list) else value}"
        for key, value in overrides.items()
    ]
    command = [sys.executable, "-m", "snakemake", *(options or ["--quiet", "rules", "host"])]
    command += [
        "--snakefile",
        str(HOME / "Snakefile"),
        *(["--config", *settings] if settings else []),
    ]
    environment = os.environ | ({hooks.SILENT: "1"} if known else {})
    with subprocess.Popen(command, env=environment) as snakemake:
        # Snakemake gets the terminal's Ctrl-C itself, and needs time to stop its jobs.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: snakemake.terminate())
    if snakemake.returncode:
        hooks.show_failures(studies)
    else:
        hooks.show_results([context for context in studies if Draw(context).is_current()])
    return snakemake.returncode


def plan(overrides: dict[str, Any]) -> None:
    """Say how much work and disk studies take, and which sources are missing."""
    print("\n\n".join(forecast(context) for context in checked_studies(overrides)))


def report(overrides: dict[str, Any]) -> None:
    """Draw what has finished of studies, and mark what has not."""
    studies = checked_studies(overrides)
    for context in studies:
        if not hooks.report_so_far(context):
            raise InputError(
                f"{context.results}: no finished round of the study as it is now: "
                "run it, or name its --results-dir and --data-dir"
            )
    hooks.show_results(studies)


def figures(overrides: dict[str, Any]) -> None:
    """Redraw studies, by default all in the figures folder, from their data files alone."""
    from alqa.analysis.report import draw

    home = configuration(overrides).figures_dir
    named = [home / Path(name).name.removesuffix(".yaml") for name in overrides.get("studies", [])]
    folders = named or sorted(path.parent for path in home.glob("*/study.json"))
    if not folders:
        raise InputError(
            f"{home}: holds no study's data files: run a study, or name its --figures-dir"
        )
    for folder in folders:
        draw(folder)
        print(folder / "report.html")
