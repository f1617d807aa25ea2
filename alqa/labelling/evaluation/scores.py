"""A test set, and what a score on it has to beat."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from alqa.analysis.baselines import (
    ANSWERABLE,
    UNANSWERABLE,
    Lead,
    constant_answers,
    label_texts,
    metrics_on,
)
from alqa.analysis.bootstrap import Scorer
from alqa.analysis.groups import Groups
from alqa.analysis.inference import ALPHA
from alqa.core.examples import group_numbers
from alqa.core.task import Task
from alqa.labelling.messages import shown

Scores = dict[str, np.ndarray]
"""By metric, the main one first: a score and its resamples, after any axis of seeds."""


def with_interval(scores: np.ndarray) -> dict[str, float]:
    """From a score and its resamples."""
    low, high = np.quantile(scores[1:], [ALPHA / 2, 1 - ALPHA / 2])
    return {"value": scores[0], "low": low, "high": high}


@dataclass(frozen=True, eq=False)
class Evaluator:
    task: Task
    examples: pa.Table

    @cached_property
    def scorers(self) -> dict[str, Scorer]:
        metrics = metrics_on(self.task, self.examples)
        return {
            n: Scorer.on(each, self.examples, self.task.grouping) for n, each in metrics.items()
        }

    @property
    def main(self) -> str:
        return next(iter(self.scorers))

    @property
    def groups(self) -> Groups:
        return self.scorers[self.main].sized_groups

    @cached_property
    def has_answer(self) -> np.ndarray:
        return np.array(label_texts(self.task, self.examples), object) != ""

    def size_for(self, metric: str) -> dict[str, int]:
        """Of the part of the test set that it scores."""
        parts = {ANSWERABLE: self.has_answer, UNANSWERABLE: ~self.has_answer}
        groups = group_numbers(self.examples, self.task.grouping)[parts.get(metric, slice(None))]
        return {"examples": len(groups), "groups": len(set(groups))}

    @cached_property
    def constant_answers(self) -> dict[str, str]:
        return constant_answers(self.task, self.examples)

    @cached_property
    def constant(self) -> Scores:
        answers, count = self.constant_answers, len(self.examples)
        return {name: scorer([answers[name]] * count) for name, scorer in self.scorers.items()}

    def scores(self, predictions: list[str]) -> Scores:
        return {name: scorer(predictions) for name, scorer in self.scorers.items()}

    def beats_constant(self, scores: Scores) -> bool:
        return self.lead(scores, self.constant, self.main).verdict == "better"

    def lead(self, scores: Scores, baseline: Scores, metric: str) -> Lead:
        return Lead.of(scores[metric], baseline[metric], self.groups)

    def verdicts(self, scores: Scores, untrained: Scores | None) -> list[str]:
        """In plain words, a line for each baseline."""

        def line(start: str, rival: str, baseline: Scores, metric: str) -> str:
            lead = self.lead(scores, baseline, metric)
            ours, theirs = (each[metric][..., 0].mean() for each in (scores, baseline))
            interval = f"{lead.low:+.1f} to {lead.high:+.1f}"
            return (
                f"{start} {lead.verdict} than {rival}: {self.main} {ours:.1f} against {theirs:.1f}"
                + (f" (95% interval of the gap {interval})." if np.isfinite(lead.low) else ".")
            )

        constant = f"always answering {shown(self.constant_answers[self.main])}"
        lines = [line("The model is", constant, self.constant, self.main)]
        if untrained:
            lines.append(line("It is", "the untrained model", untrained, self.main))
        if untrained and ANSWERABLE in scores:
            start = "Where there is an answer, it is"
            lines.append(line(start, "the untrained model", untrained, ANSWERABLE))
        return lines
