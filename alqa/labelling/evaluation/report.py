"""`alqa evaluate`: a model's scores on a test set, beside the baselines that it has to beat."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from alqa.analysis.baselines import ANSWERABLE, label_texts
from alqa.core.errors import InputError
from alqa.core.items import NO_ANSWER
from alqa.core.task import Task
from alqa.labelling.base import BaseProject, test_examples, training_labels
from alqa.labelling.evaluation.scores import Evaluator, with_interval
from alqa.labelling.io.sources import DataSource
from alqa.labelling.messages import log, warn_if_constant
from alqa.labelling.model.prediction import flaw_counts
from alqa.labelling.model.retraining import predictions_after
from alqa.labelling.model.saving import kept_or_trained
from alqa.labelling.model.starting_model import Model
from alqa.labelling.model.training import Trainer

PARTS = (
    "'answerable' is {main} on the {answerable:,} rows that have an answer; "
    "'unanswerable' is the percentage of the other {other:,} that are left empty."
)


@dataclass(frozen=True, eq=False)
class Evaluation:
    scores: pd.DataFrame
    """metric, value, low, high, examples, groups, constant, untrained."""
    rows: pd.DataFrame
    """Each example with its label, the model's answer and its `score`, worst first."""
    findings: list[str]

    def __str__(self) -> str:
        table = self.scores.dropna(axis=1, how="all").to_markdown(index=False, floatfmt=".1f")
        return "\n".join([table, "", *self.findings])


def evaluate_on(project: BaseProject, test: list[DataSource]) -> Evaluation:
    if not test:
        raise InputError("no test set: name a file of labels that the model has not seen")
    ledger = project.ledger()
    examples = test_examples(test, ledger)
    labels = training_labels(ledger)
    model = Model.for_labels(project.experiment(), labels)
    model.warn_if_untrained(labels)
    model.warn_of_unfair(examples)
    # Only the threshold of abstaining, of all that calibration gives, changes a score.
    trainer = Trainer(project, model, labels, calibrates=model.task.predictor.may_abstain)
    if learnt := trainer.learnt_before(examples).sum():
        log.warning("warning: the model was trained on %s test rows, which flatters it", learnt)
    predictions = kept_or_trained(trainer).predictions(examples)
    warn_if_constant(predictions, model.task)

    evaluator, before = Evaluator(model.task, examples), untrained_predictions(trainer, examples)
    scores, untrained = evaluator.scores(predictions), evaluator.scores(before) if before else None
    table = pd.DataFrame(
        {"metric": name, **with_interval(own)}
        | evaluator.size_for(name)
        | {"constant": evaluator.constant[name][0]}
        | {"untrained": untrained[name][0] if untrained else np.nan}
        for name, own in scores.items()
    )
    flaws = model.task.predictor.flaws(examples, np.array(predictions, object)[:, None])
    findings = [*parts_of(evaluator), *evaluator.verdicts(scores, untrained), *flaw_counts(flaws)]
    rows = scored_rows(model.task, examples, predictions).assign(**flaws)
    return Evaluation(table, rows.sort_values("score", kind="stable", ignore_index=True), findings)


def untrained_predictions(trainer: Trainer, examples: pa.Table) -> list[str] | None:
    """Of the model that training started from. None if there was no training."""
    project, model = trainer.project, trainer.model
    if not len(trainer.labels):
        if not (start := model.base and project.saved.start(model.base)):
            return None
        model = model.starting_from(start)
    run, untrained = (0, project.seed), Trainer(project, model, trainer.labels, calibrates=False)
    try:
        return predictions_after([run], untrained, examples)[run]
    except InputError as error:
        log.warning("warning: the untrained model is not scored: %s", error)
        return None


def parts_of(evaluator: Evaluator) -> list[str]:
    """What the two further scores mean, if the test set has both kinds of row."""
    answerable = int(evaluator.has_answer.sum())
    line = PARTS.format(
        main=evaluator.main, answerable=answerable, other=len(evaluator.examples) - answerable
    )
    return [line] if ANSWERABLE in evaluator.scorers else []


def scored_rows(task: Task, examples: pa.Table, predictions: list[str]) -> pd.DataFrame:
    """A row with no answer scores 100 if the model gives none, whatever the metric makes of it."""
    metric, gold = next(iter(task.metrics.values())), label_texts(task, examples)
    scores = metric.score(metric.statistics(examples, predictions).astype(float))
    is_silent = [not ours and not theirs for ours, theirs in zip(predictions, gold, strict=True)]
    rows = examples.select(["id", *task.columns.inputs]).to_pandas()
    rows = rows.assign(**label_columns(task, examples), **task.model_columns(predictions))
    return rows.assign(score=np.where(is_silent, 100, scores).round(1))


def label_columns(task: Task, examples: pa.Table) -> dict[str, list[str]]:
    """As a labeller would have filled them in."""
    columns = task.model_columns(label_texts(task, examples)).values()
    named = zip(task.answer_columns, columns, strict=True)
    found = {name: [each or NO_ANSWER for each in values] for name, values in named}
    # Where a label is one text, it keeps the labeller's spelling.
    typed = [name for name, kind in task.columns.labels.items() if kind == pa.string()]
    return found | examples.select(typed).to_pydict()
