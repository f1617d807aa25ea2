"""What a run shows: one bar or a few lines, and its warnings again at the end."""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from types import SimpleNamespace

import pytest

from alqa.workflow.execution import progress
from alqa.workflow.execution.progress import ProgressBar, duration
from tests.workflow.cache.test_early_cutoff import BLOBS, with_points

DOUBTFUL = BLOBS | {"seeds": 3}
WARNING = "tiny.yaml: 'seeds: 3' is read as the one seed 3"


@pytest.mark.parametrize(
    "seconds, rounded, exact",
    [
        (0.2, "1 s", "1 s"),
        (89, "89 s", "89 s"),
        (205, "3 min", "3 min 25 s"),
        (3590, "1 h 0 min", "1 h 0 min"),
        (60 * 3600, "2.5 days", "2.5 days"),
    ],
)
def test_a_forecast_is_rounded_to_what_it_can_tell(seconds, rounded, exact):
    assert (duration(seconds), duration(seconds, rounded=False)) == (rounded, exact)


@pytest.mark.parametrize("error", [1, 0.1, 10])
def test_off_a_terminal_a_long_run_prints_at_most_ten_lines(monkeypatch, capsys, error):
    """However wrong the forecast is."""
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock.now))
    run = SimpleNamespace(total=1000, done=0, seconds_left=lambda now: error * (1000 - now))
    shown = ProgressBar(run)
    for clock.now in range(1, 1001):
        run.done = clock.now
        shown.refresh()
    shown.close()
    *lines, last = capsys.readouterr().err.splitlines()
    assert 1 <= len(lines) <= 9 and last == "alqa: 1,000 of 1,000 jobs done in 16 min 40 s"
    if error == 1:
        assert lines[3] == "alqa: 33%, 334/1,000 jobs, about 11 min left"


def test_the_bar_stands_while_all_jobs_wait(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock.now))
    shown = ProgressBar(SimpleNamespace(total=10, done=0, seconds_left=lambda now: 99))
    for clock.now in range(1, 1000):
        shown.refresh()
    assert shown.share == 0.01


def test_a_run_shows_nothing_of_snakemake_and_repeats_its_warning(tmp_path):
    lines = with_points(tmp_path, DOUBTFUL).alqa("run", "tiny.yaml").stdout.splitlines()
    first, *shown = lines[: lines.index("")]
    assert first.startswith(f"alqa: warning: {WARNING}")
    assert all(re.fullmatch(r"alqa: \d+%, \d/6 jobs, about .* left", it) for it in shown[:-1])
    assert shown[-1].startswith("alqa: 6 of 6 jobs done in ")
    assert lines[-4].startswith(f"Warning: {WARNING}")
    assert "rule trajectory" in next(tmp_path.glob(".snakemake/log/*")).read_text()


@pytest.mark.slow
@pytest.mark.parametrize("option", [["--verbose"], ["--", "--printshellcmds"]])
def test_snakemakes_own_output_is_one_flag_away(tmp_path, option):
    printed = with_points(tmp_path).alqa("run", "tiny.yaml", *option).stdout
    assert "rule trajectory" in printed and "jobs done in" not in printed


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [["alqa", "run", "tiny.yaml"], ["snakemake", "--config", "studies=tiny.yaml"]]
)
def test_a_terminal_gets_one_bar_with_the_time_left(tmp_path, command):
    with_points(tmp_path)
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    environment = os.environ | {"TERM": "xterm"}
    run = subprocess.Popen(
        [sys.executable, "-m", *command], cwd=tmp_path, env=environment, **streams
    )
    os.close(theirs)
    printed = b""
    with suppress(OSError):  # How a terminal tells that its other end has closed.
        while more := os.read(ours, 4096):
            printed += more
    assert run.wait() == 0
    (bar,) = [line for line in printed.decode().split("\n") if "%|" in line]
    assert re.search(r"\d/6 jobs, about \d+ s left: draw", bar) and "6 of 6 jobs done" in bar
    assert b"rule trajectory" not in printed
