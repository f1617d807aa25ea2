"""The `alqa` command."""

import argparse
import signal
import sys
from collections.abc import Callable
from itertools import takewhile

from alqa import __version__
from alqa.cli import studies
from alqa.cli.arguments import COMMANDS, add_arguments, run
from alqa.core.errors import InputError, one_line_errors


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    own = list(takewhile(lambda argument: argument != "--", arguments))
    passed_on = arguments[len(own) + 1 :]
    given = parser().parse_args(own)
    with one_line_errors():
        try:
            carry_out(given, passed_on)
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)
        except OSError as error:
            if not error.strerror:
                raise
            place = error.filename or given.command
            raise InputError(f"{place}: {error.strerror}: mend that, and run again") from None


def carry_out(given: argparse.Namespace, passed_on: list[str]) -> None:
    overrides = {name: value for name in studies.OPTIONS if (value := vars(given).get(name))}
    if given.function in studies.PASS_ON:
        sys.exit(given.function(overrides, passed_on))
    if passed_on:
        raise InputError(
            f"only 'alqa run' and 'doctor' pass arguments on: remove '-- {' '.join(passed_on)}'"
        )
    given.function(overrides if "studies" in given else given)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="alqa", description="Does active learning beat random?")
    top.add_argument("--version", action="version", version=f"alqa {__version__}")
    commands = top.add_subparsers(dest="command", required=True)

    def add_command(function: Callable, name: str = "") -> argparse.ArgumentParser:
        about = COMMANDS.get(name) or function.__doc__ or ""
        # argparse fills in the %-fields of a help text.
        summary = about.replace("%", "%%")
        command = commands.add_parser(name or function.__name__, help=summary, description=about)
        command.set_defaults(function=function)
        return command

    studies.add_to(add_command)
    for name in COMMANDS:
        add_arguments(name, add_command(run, name))
    return top
