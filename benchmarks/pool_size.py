"""How the time and memory of `alqa select` grow with the pool."""

import csv
import os
import subprocess
import sys
import time
from argparse import Namespace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from alqa.core.items import Issues
from alqa.labelling import Project
from alqa.labelling.io.sources import read_items
from alqa.tasks.catalogue import task_of
from benchmarks.measuring import header, ratio, row

MODEL = "google/bert_uncased_L-2_H-128_A-2"
SIZES = (10_000, 100_000)


def write_pool(source: str, size: int, path: Path) -> None:
    """The source's questions over and over, numbered so that no two texts are the same."""
    items = list(read_items(source, task_of(Project().experiment()), Issues(), inputs_only=True))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["question", "context"])
        for number, item in enumerate(islice(cycle(items), size)):
            writer.writerow(f"{text} {number}" for text in item.inputs.values())


def measure(pool: Path) -> tuple[float, float]:
    """Seconds, and peak GB."""
    options = ["--size", "500", "--model", MODEL, "--out", str(pool.with_suffix(".xlsx"))]
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "alqa", "select", str(pool), *options])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("alqa select failed")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9


def run(options: Namespace) -> None:
    source, times = options.data_dir / "mrqa/dev/SQuAD.jsonl.gz", []
    header("rows", "`alqa select`", "growth")
    with TemporaryDirectory() as folder:
        for size in SIZES:
            write_pool(str(source), size, pool := Path(folder, f"{size}.csv"))
            seconds, gigabytes = measure(pool)
            times.append(seconds)
            row(f"{size:,}", f"{seconds:.0f} s, {gigabytes:.1f} GB", ratio(seconds, times[0]))
