"""`alqa progress`: the learning curve on the test set, and whether the last batch still helped."""

from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from alqa.analysis.baselines import ANSWERABLE, UNANSWERABLE
from alqa.analysis.groups import Groups
from alqa.analysis.inference import MIN_SEEDS, Estimate
from alqa.core.errors import InputError
from alqa.core.files import atomic
from alqa.labelling.base import BaseProject, test_examples, training_labels
from alqa.labelling.evaluation.report import parts_of
from alqa.labelling.evaluation.scores import Evaluator, Scores, with_interval
from alqa.labelling.io.sources import name_of
from alqa.labelling.messages import warn_if_constant
from alqa.labelling.model.retraining import predictions_after
from alqa.labelling.model.starting_model import Model
from alqa.labelling.model.training import Trainer


@dataclass(frozen=True, eq=False)
class Progress:
    metric: str
    curve: pd.DataFrame
    """labels, file, value, low, high: the mean over seeds, with its interval over the test set.

    Where only some examples have an answer, also `answerable` and `unanswerable`.
    """
    gain: float
    """From the last file of labels."""
    low: float
    high: float
    """Of the gain's 95% interval, over the seeds and the test set."""
    constant: float | None = None
    """The score of the best constant answer."""
    beats_constant: bool = True
    findings: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls, metric: str, points: pd.DataFrame, scores: np.ndarray, groups: Groups | int
    ) -> "Progress":
        """`scores` are (points, seeds, 1 + resamples)."""
        curve = points.join(pd.DataFrame(map(with_interval, scores.mean(axis=1))))
        gains = scores[-1] - scores[-2]
        gain = Estimate.of(gains[:, 0], gains[:, 1:], groups)
        low, high = gain.mean - gain.margin(), gain.mean + gain.margin()
        return cls(metric, curve, gain.mean, low, high)

    @classmethod
    def judged(cls, evaluator: Evaluator, points: pd.DataFrame, scores: list[Scores]) -> "Progress":
        """With the baselines. The first point is the untrained model."""
        main = np.array([each[evaluator.main] for each in scores])
        found = cls.of(evaluator.main, points, main, evaluator.groups)
        parts = [name for name in (ANSWERABLE, UNANSWERABLE) if name in evaluator.scorers]
        return replace(
            found,
            curve=found.curve.assign(**{n: [s[n][:, 0].mean() for s in scores] for n in parts}),
            constant=float(evaluator.constant[evaluator.main][0]),
            beats_constant=evaluator.beats_constant(scores[-1]),
            findings=[*parts_of(evaluator), *evaluator.verdicts(scores[-1], scores[0])],
        )

    @property
    def verdict(self) -> str:
        return "helped" if self.low > 0 else "hurt" if self.high < 0 else "no evidence"

    def __str__(self) -> str:
        advice = {
            "helped": "It helped beyond noise: another batch is likely to help too.",
            "hurt": "It hurt beyond noise: check its labels, and the learning rate.",
            "no evidence": f"No evidence that it helped. Stop if {self.high:.1f} points, the most "
            "that it may have given, are not worth a batch; a larger held-out set would say more.",
        }
        if not self.beats_constant and self.verdict != "hurt":
            advice[self.verdict] = (
                "The model is of no proven use yet, whatever its gain: label more, or start from "
                "a model that was trained for such data."
            )
        table = self.curve.rename(columns={"value": self.metric})
        table = table if self.constant is None else table.assign(constant=self.constant)
        change = (
            f"The last batch changed {self.metric} by {self.gain:+.1f} "
            f"(95% interval {self.low:+.1f} to {self.high:+.1f})."
        )
        lines = [*self.findings, change, advice[self.verdict]]
        return "\n".join([table.to_markdown(index=False, floatfmt=".1f"), "", *lines])

    def draw(self, path: Path) -> None:
        from alqa.analysis.figures.chart import grid, theme

        with theme(), atomic(path) as scratch:
            note = "Mean over seeds. The band is a 95% interval over the held-out examples."
            title = f"The last batch: {self.verdict}"
            title = title if self.beats_constant else "Not shown to beat a constant answer"
            figure, (ax,) = grid([title], note=note, size=(5, 3))
            curve = self.curve
            ax.plot(curve.labels, curve.value, marker="o", label="the model")
            ax.fill_between(curve.labels, curve.low, curve.high, alpha=0.2, lw=0)
            if ANSWERABLE in curve:
                ax.plot(
                    curve.labels, curve[ANSWERABLE], marker=".", label="where there is an answer"
                )
            if self.constant is not None:
                ax.axhline(self.constant, color="0.3", ls="--", label="best constant answer")
            ax.axhline(curve.value[0], color="0.3", ls=":", label="untrained")
            ax.set(xlabel="Labels", ylabel=f"Held-out {self.metric} (0–100)")
            ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
            figure.savefig(scratch, bbox_inches="tight")


def measure_progress(project: BaseProject, seeds: int) -> Progress:
    if not project.held_out or not project.labels:
        raise InputError("progress needs labels and a held-out file: fill in both, or name them")
    if seeds < MIN_SEEDS:
        raise InputError(f"{seeds} seeds cannot show the noise: use {MIN_SEEDS} or more")
    ledger = project.empty_ledger()
    added = [ledger.add_labels(data) for data in project.labels]
    examples = test_examples(project.held_out, ledger)
    if not added[-1]:
        raise InputError(
            f"{name_of(project.labels[-1])}: adds no label: fill it in, or leave it out"
        )
    labels, evaluator = training_labels(ledger), Evaluator(ledger.task, examples)
    if evaluator.groups.count < 2:
        raise InputError(f"the held-out examples have one {ledger.task.grouping}: add others")
    model = Model.for_labels(project.experiment(), labels)
    model.warn_of_unfair(examples)

    counts, first = np.cumsum([0, *added]).tolist(), project.seed
    # With no labels, there is no training for a seed to change.
    runs = [[(count, first + n if count else first) for n in range(seeds)] for count in counts]
    trainer = Trainer(project, model, labels, calibrates=model.task.predictor.may_abstain)
    found = predictions_after(chain(*runs), trainer, examples)
    warn_if_constant(found[runs[-1][0]], ledger.task)
    by_run = {run: evaluator.scores(predictions) for run, predictions in found.items()}
    scores = [
        {n: np.array([by_run[run][n] for run in own]) for n in evaluator.scorers} for own in runs
    ]
    points = pd.DataFrame({"labels": counts, "file": ["none", *map(name_of, project.labels)]})
    return Progress.judged(evaluator, points, scores)
