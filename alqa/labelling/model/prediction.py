"""`alqa predict`: a model's answers and confidences, as columns beside a user's table."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from alqa.analysis.baselines import label_texts
from alqa.core.cells import MODEL
from alqa.core.errors import InputError
from alqa.core.examples import group_numbers
from alqa.core.predictor import Outputs
from alqa.core.task import Task
from alqa.labelling.base import BaseProject, test_examples
from alqa.labelling.evaluation.risk_control import DECIMALS
from alqa.labelling.evaluation.selective_prediction import (
    Confidences,
    Guarantee,
    TestConfidences,
    check_guarantee,
)
from alqa.labelling.io.prediction_input import PredictionInput
from alqa.labelling.io.sources import DataSource, name_of
from alqa.labelling.messages import warn_if_constant
from alqa.labelling.model.saving import kept_or_trained, warn_of_no_calibration
from alqa.labelling.model.training import TrainedModel, Trainer


def predict_table(project: BaseProject, data: DataSource, accuracy: float | None) -> pd.DataFrame:
    ledger = project.ledger()
    if accuracy is not None:
        check_guarantee(accuracy, ledger.task, bool(project.held_out))
    given = PredictionInput.read(data, ledger.task, ledger.issues)
    if accuracy is None:
        ledger.report_problems()
    test = ledger.table([]) if accuracy is None else test_examples(project.held_out, ledger)
    if not given.items:
        raise InputError(f"{name_of(data)}: every text is empty: check that it is the right file")
    trainer = Trainer.of(project, ledger, calibrates=True)
    model, examples = trainer.model, ledger.table(given.items)
    check_fit_for_use(trainer, test)
    model.warn_of_unfair(test)
    # A context may be a whole document, and the first few show the language.
    model.warn_of_losses(examples[:100] if model.task.context else examples, name_of(data))
    trained = kept_or_trained(trainer)
    if not trained.calibration and (ledger.labelled or not project.saved.calibration):
        warn_of_no_calibration(model.task)
    outputs = trained.outputs(examples)
    warn_if_constant(model.task.predictor.predictions(outputs.values), model.task)

    flaws = model.task.predictor.flaws(examples, outputs.values)
    added = given.aligned(output_columns(outputs, given, model.task).assign(**flaws))
    report = list(flaw_counts(flaws))
    if accuracy is None:
        return given.beside(added, report="\n".join(report))
    groups = pd.factorize(np.array([ledger.group_of(item) for item in given.items], object))[0]
    tested, unread = test_rows(trained, test), len(added) - len(examples)
    guarantee = Guarantee.of(accuracy, tested, Confidences(confidence(outputs), groups), unread)
    added["review"] = guarantee.review(added["confidence"].to_numpy())
    report += [str(tested), guarantee.report]
    return given.beside(
        added, report="\n".join(report), threshold=guarantee.threshold, saved=guarantee.saved
    )


def check_fit_for_use(trainer: Trainer, test: pa.Table) -> None:
    model = trainer.model
    if fault := model.untrained_fault(trainer.labels):
        raise InputError(f"{fault}: give --labels, or a --model that alqa train saved")
    if learnt := trainer.learnt_before(test).sum():
        raise InputError(
            f"model '{model.experiment.model}' was trained on {learnt:,} of the {len(test):,} test "
            "rows, so they can promise nothing: give --held-out a draw from alqa hold-out"
        )


def confidence(outputs: Outputs) -> np.ndarray:
    """(N,): that all of a row is right, as if its outputs erred independently."""
    return outputs.likelihoods.astype(float).prod(axis=1).round(DECIMALS)


def output_columns(outputs: Outputs, given: PredictionInput, task: Task) -> pd.DataFrame:
    """One row for each item."""
    found: dict[str, Any] = {}
    for at, name in enumerate(task.questions or [""]):
        suffix, values = name and f"_{name}", outputs.values[:, at]
        found[MODEL + (name or "answer")] = pd.Series(values, dtype=str)
        found[f"confidence{suffix}"] = outputs.likelihoods[:, at].astype(float).round(DECIMALS)
        if outputs.offsets is not None:
            for column, places in given.places(outputs.offsets[:, at]).items():
                found[f"{column}{suffix}"] = places.mask(values == "")
    return pd.DataFrame(found | {"confidence": confidence(outputs)})


def test_rows(trained: TrainedModel, test: pa.Table) -> TestConfidences:
    task, outputs = trained.model.task, trained.outputs(test)
    return TestConfidences(
        confidence(outputs),
        group_numbers(test, task.grouping),
        task.predictor.credit(test, outputs.values).prod(axis=1),
        np.array(label_texts(task, test), object) != "",
    )


def flaw_counts(flaws: dict[str, np.ndarray]) -> Iterator[str]:
    for name, flawed in flaws.items():
        yield f"{flawed.sum():,} of {len(flawed):,} outputs have a {name.replace('_', ' ')}."
