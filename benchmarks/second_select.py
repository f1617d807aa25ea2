"""A second `alqa select` on one pool, with more labels, beside the first."""

import csv
import os
import subprocess
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import samples
from benchmarks.measuring import header, measure, ratio, row

POOL, BATCH = 1000, 20


def run(options: Namespace) -> None:
    questions = samples.sample(samples.questions(options, "SQuAD"), POOL * options.scale)
    rows = [(each.text, each.context, each.context[each.start : each.end]) for each in questions]
    header(f"{len(rows):,} SQuAD questions", "first", "second", "ratio", "on disk")
    with TemporaryDirectory() as name:
        folder = Path(name)
        write(folder / "pool.csv", ["question", "context"], [each[:2] for each in rows])
        times = []
        for number in (1, 2):
            write(folder / "labels.csv", ["question", "context", "answer"], rows[: number * BATCH])
            times.append(measure(partial(select, folder, f"{number}.csv", options)).seconds)
        size = sum(path.stat().st_size for path in (folder / "cache").rglob("*") if path.is_file())
    row(
        "`alqa select`", *(f"{each:.0f} s" for each in times), ratio(*times), f"{size / 1e9:.2f} GB"
    )


def write(path: Path, names: list[str], rows: list) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([names, *rows])


def select(folder: Path, out: str, options: Namespace) -> None:
    command = [sys.executable, "-m", "alqa", "select", "pool.csv", "--labels", "labels.csv"]
    command += ["--size", str(BATCH), "--out", out, "--model", options.reader]
    environment = os.environ | {"ALQA_CACHE": str(folder / "cache")}
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=sys.stderr)
