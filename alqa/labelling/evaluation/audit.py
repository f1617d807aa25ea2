"""`alqa audit`: ranking labels by how little a model of the other labels supports them."""

import textwrap

import numpy as np
import pandas as pd
import pyarrow as pa

from alqa.core.cells import column_name
from alqa.core.errors import InputError
from alqa.core.examples import group_numbers
from alqa.core.items import NO_ANSWER
from alqa.core.predictor import Outputs
from alqa.core.task import Task
from alqa.labelling.base import BaseProject, training_labels
from alqa.labelling.evaluation.report import label_columns
from alqa.labelling.messages import FEW_GROUPS, groups_noun, log
from alqa.labelling.model.forecast import forecast
from alqa.labelling.model.starting_model import Model
from alqa.labelling.model.training import Trainer, cross_validation, folds_of

FOLDS = 5
WIDTH = 100
"""Of a text that is printed."""


def audit_labels(project: BaseProject, folds: int) -> pd.DataFrame:
    if folds < 2:
        raise InputError(f"{folds} folds leave nothing to train on: ask for 2 or more")
    ledger = project.ledger()
    ledger.report_problems()
    if not len(labels := training_labels(ledger)):
        raise InputError("no labels to audit: give a file with some filled in")
    model = Model.for_labels(project.experiment(), labels)
    task, left_out = model.task, audit_folds(Trainer(project, model, labels), folds)
    sizes = sorted((len(labels) - len(fold) for fold in left_out), reverse=True)
    with forecast(model, project.seed, labels, sizes):
        outputs, support = judged(model, labels, left_out, project.seed)

    rows = np.sort(np.concatenate(left_out))
    examples, places = labels.take(rows), [item.place for item in ledger.labelled.values()]
    table = examples.select(["id", *task.columns.inputs]).to_pandas()
    predictions = task.predictor.predictions(outputs.abstaining(0).values)
    table = table.assign(**label_columns(task, examples), **task.model_columns(predictions))
    own = {"support": support.min(axis=1), "place": np.array(places)[rows]}
    if task.questions:
        own["field"] = np.array(list(task.questions))[support.argmin(axis=1)]
    taken = set(map(column_name, table))  # A field may have one of those names.
    for at, (name, values) in enumerate(own.items()):
        table.insert(at, f"alqa_{name}" if name in taken else name, values)
    return table.iloc[np.argsort(own["support"], kind="stable")].reset_index(drop=True)


def audit_folds(trainer: Trainer, count: int) -> list[np.ndarray]:
    """Without the labels that the starting model has learnt, as it would bear out any of those."""
    labels, task = trainer.labels, trainer.model.task
    groups = len(set(group_numbers(labels, task.grouping)))
    if groups < FEW_GROUPS:
        kind = groups_noun(task)
        raise InputError(f"an audit takes labels of {FEW_GROUPS} distinct {kind}, not {groups}")
    learnt = trainer.learnt_before(labels)
    folds = folds_of(labels, task.grouping, min(count, groups), trainer.project.seed, learnt)
    unjudged = len(labels) - sum(map(len, folds))
    fault = f"model '{task.experiment.model}' was trained on"
    if unjudged == len(labels):
        raise InputError(f"{fault} these labels: name the model that it started from")
    if unjudged:
        log.warning("warning: %s the texts of %s labels, so they are left out", fault, unjudged)
    return [fold for fold in folds if len(fold)]


def judged(
    model: Model, labels: pa.Table, folds: list[np.ndarray], seed: int
) -> tuple[Outputs, np.ndarray]:
    """For the rows of the folds in rising order: the outputs, and the support of each label."""
    learners, support = cross_validation(folds, model, labels, seed), model.task.predictor.support
    outputs, found = zip(*(support(each, model.encode(own)) for each, own in learners), strict=True)
    order = np.argsort(np.concatenate(folds))
    return Outputs.joined(list(outputs), folds), np.concatenate(found)[order]


def described(table: pd.DataFrame, task: Task) -> list[str]:
    """The rows of an audit, in three lines each."""

    def short(text: str) -> str:
        plain = "".join(each if each.isprintable() else " " for each in text) or NO_ANSWER
        return textwrap.wrap(plain, WIDTH)[0] + "…" if len(plain.strip()) > WIDTH else plain

    models = dict(zip(task.answer_columns, task.model_columns([]), strict=True))
    lines = []
    for _, row in table.iterrows():
        column = row.iloc[2] if task.questions else task.label_role()
        lines += [
            f"{row.iloc[0]:.3f}  {row.iloc[1]}: {short(row[task.columns.texts[0]])}",
            f"       {column}: {short(row[column])}",
            f"       {'model':>{len(column)}}: {short(row[models[column]])}",
        ]
    return lines
