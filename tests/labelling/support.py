"""A labeller who copies the gold labels into a batch's file."""

import csv
from pathlib import Path

import pytest
from openpyxl import load_workbook

from alqa.cli import main
from alqa.core.items import Issues
from alqa.labelling.io.sources import read_items
from alqa.tasks.catalogue import task_of
from tests.support import ROOT, experiment

DEMO = ROOT / "alqa/data/demo"
MEMORISE = {"epochs": 40, "learning_rate": 2e-3, "top_layers": None}


def refusal(*arguments):
    with pytest.raises(SystemExit) as raised:
        main(list(arguments))
    return raised.value.code.splitlines()


def gold_of(origin, task="qa"):
    """By the item's texts, its first answer as the context has it, or its translation."""
    gold = {}
    for item in read_items(origin, task_of(experiment(task)), Issues()):
        label = item.label.get("target") or item.inputs["context"][slice(*item.label["spans"][0])]
        gold.setdefault(tuple(item.inputs.values()), label)
    return gold


def write_csv(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def fill_in(path, gold):
    """Return the texts of the batch's items. The label's column follows theirs."""
    width = len(next(iter(gold)))
    if path.suffix == ".csv":
        header, *rows = read_csv(path)
        texts = [tuple(row[1 : 1 + width]) for row in rows]
        for row, own in zip(rows, texts, strict=True):
            row[1 + width] = gold.get(own) or gold[(own[0].removeprefix("'"), *own[1:])]
        write_csv(path, [header, *rows], delimiter=";")
        return texts
    workbook, texts = load_workbook(path), []
    for row in workbook.active.iter_rows(min_row=2):
        texts.append(tuple(cell.value for cell in row[1 : 1 + width]))
        row[1 + width].value = gold[texts[-1]]
    workbook.save(path)
    return texts


def rows_in(path):
    """Of a workbook, or a CSV file with commas."""
    path = Path(path)
    header, *rows = read_csv(path) if path.suffix == ".csv" else load_workbook(path).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def fill(path, label_of):
    """`label_of(row)` gives the answer, or cells by column. The row has its number as `at`."""
    path, rows = Path(path), rows_in(path)
    for at, row in enumerate(rows):
        label = label_of(row | {"at": at})
        row.update(label if isinstance(label, dict) else {"answer": label})
    cells = [list(rows[0]), *(list(row.values()) for row in rows)]
    if path.suffix == ".csv":
        write_csv(path, cells)
        return rows
    workbook = load_workbook(path)
    for own, values in zip(workbook.active.iter_rows(), cells, strict=True):
        for cell, value in zip(own, values, strict=True):
            cell.value = value
    workbook.save(path)
    return rows
