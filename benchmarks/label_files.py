"""How long it takes to read many files of labels, whose ids each start at 1."""

import csv
from argparse import Namespace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from alqa.labelling import Project
from alqa.labelling.base import training_labels
from benchmarks.measuring import header, measure, row
from benchmarks.samples import Question, questions

FILES = (10, 100, 1_000)
ROWS = 100


def write_files(examples: list[Question], count: int, folder: Path) -> list[Path]:
    """SQuAD's questions in turn, each numbered so that none is a repeat of another."""
    paths = [folder / f"{number}.csv" for number in range(count)]
    for number, path in enumerate(paths):
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "question", "context", "answer"])
            for at in range(number * ROWS, (number + 1) * ROWS):
                each = examples[at % len(examples)]
                answer = each.context[each.start : each.end]
                writer.writerow([at % ROWS + 1, f"{at}. {each.text}", each.context, answer])
    return paths


def read(paths: list[Path]) -> int:
    """All that a command does with its labels before it loads a model."""
    project = Project(labels=paths, reading={"skip_unusable": True})
    ledger = project.ledger(project.experiment())
    ledger.report_problems()
    return len(training_labels(ledger))


def run(options: Namespace) -> None:
    examples = questions(options, "SQuAD")
    counts = [max(round(count * options.scale), 1) for count in FILES]
    header("files", "labels read", "time and memory", "µs a label")
    with TemporaryDirectory() as folder:
        paths = write_files(examples, counts[-1], Path(folder))
        read(paths[:1])  # Imports.
        for count in counts:
            found = measure(partial(read, paths[:count]))
            each = f"{found.seconds / found.result * 1e6:.0f}"
            row(f"{count:,}", f"{found.result:,}", found, each)
