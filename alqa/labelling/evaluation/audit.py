"""The labels that are likeliest to be wrong: those that a model of the others bears out least."""

import numpy as np
import pandas as pd
import pyarrow as pa

from alqa.core.cells import column_name
from alqa.core.errors import InputError
from alqa.core.examples import group_numbers
from alqa.core.predictor import Outputs
from alqa.labelling.annotations.ledger import log
from alqa.labelling.base import FEW_GROUPS, BaseProject, training_labels
from alqa.labelling.evaluation.report import label_columns
from alqa.labelling.model.forecast import forecast
from alqa.labelling.model.starting_model import Model
from alqa.labelling.model.training import Trainer, cross_validation, folds_of

FOLDS = 5


def audit_labels(project: BaseProject, folds: int) -> pd.DataFrame:
    if folds < 2:
        raise InputError(f"{folds} folds leave nothing to train on: ask for 2 or more")
    experiment = project.experiment()
    ledger = project.ledger(experiment)
    ledger.report_problems()
    if not len(labels := training_labels(ledger)):
        raise InputError("no labels to audit: give a file with some filled in")
    model = Model.for_labels(experiment, labels)
    task, left_out = model.task, audit_folds(Trainer(project, model, labels), folds)
    sizes = sorted((len(labels) - len(fold) for fold in left_out), reverse=True)
    with forecast(model, project.seed, labels, sizes, labels):
        outputs, support = judged(model, labels, left_out, project.seed)

    rows = np.sort(np.concatenate(left_out))
    examples, places = labels.take(rows), [item.place for item in ledger.labelled.values()]
    table = examples.select(["id", *task.columns.inputs]).to_pandas()
    predictions = task.predictor.predictions(outputs.abstaining(0).values)
    # Where a label is one text, it keeps the labeller's spelling.
    typed = [name for name, kind in task.columns.labels.items() if kind == pa.string()]
    given = label_columns(task, examples) | examples.select(typed).to_pydict()
    table = table.assign(**given, **task.model_columns(predictions))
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
        kind = task.noun if task.grouping == "id" else f"{task.grouping}s"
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
