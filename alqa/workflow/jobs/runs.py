"""A run of an arm: what it needs, and the job that is a whole run."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from alqa.core.settings import FULL, Strategy
from alqa.loop.catalogue import DESCRIBED
from alqa.loop.selection import Selector
from alqa.strategies.catalogue import find_filter
from alqa.workflow.cache.fingerprint import Keys
from alqa.workflow.config.study import Setup
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.cost.estimates import EVIDENCE_IN_MEMORY, Estimate
from alqa.workflow.jobs.job import Job
from alqa.workflow.jobs.start import RUNS, SeededJob

RUN = "{setup}/{strategy}/{filter}/seed-{seed}"
SECONDS_A_FIT, EXAMPLES_A_SECOND, STORED_PREDICTION_BYTES = 0.02, 100_000, 4
"""Rough, for a learner whose runs are one job."""


@dataclass(frozen=True)
class Run(SeededJob):
    """One seed of one arm, that is, of a learner with a strategy and a filter."""

    strategy: str
    filter: str

    @property
    def selector(self) -> Selector:
        return selector_of(self.workspace, self.setup, self.strategy, self.filter)

    @property
    def variant(self) -> Strategy:
        return self.selector.strategy

    @property
    def is_full(self) -> bool:
        return self.variant.use == FULL

    @property
    def rounds(self) -> int:
        return 1 if self.is_full else self.experiment.budget.rounds

    @property
    def needs(self) -> frozenset[str]:
        return frozenset() if self.is_full else needs_of(self.selector, self.task)

    @property
    def keeps_plane(self) -> bool:
        """An arm that reads nothing from a model is spared a pass for the pictures alone."""
        wanted = self.experiment.scoring.plane
        scored = self.needs - set(self.task.describes)
        return bool(scored) and (self.task.plane if wanted is None else wanted)

    @property
    def lane(self) -> tuple[str, Hashable] | None:
        return RUNS, (self.setup, self.seed, self.strategy, self.filter)

    def selection_code(self) -> list[str | Path]:
        described = [DESCRIBED[name] for name in {"ids", *self.needs} if name in DESCRIBED]
        labels = [self.task.labels_code] if "labelled_labels" in self.needs else []
        return [*self.selector.method.files, find_filter(self.filter).file, *described, *labels]

    def selection_settings(self) -> Any:
        drawn = self.draws, self.experiment.budget.in_words, self.experiment.scoring.candidates
        return self.variant.use, self.variant.options, self.filter, drawn

    def in_round(self, kind: Callable[..., Job], number: int, *more: str) -> Any:
        """The run's job of that kind in a round."""
        return kind(
            self.workspace, *self.setup, self.seed, self.strategy, self.filter, number, *more
        )


@cache
def selector_of(workspace: Workspace, setup: Setup, strategy: str, filter: str) -> Selector:
    strategies = workspace.study.experiments[setup].strategies
    variant = next(each for each in strategies if each.name == strategy)
    return Selector(variant, filter, workspace.folder)


needs_of = cache(Selector.needs)


@dataclass(frozen=True)
class Trajectory(Run):
    """All rounds of a run in one job."""

    FOLDER = RUN
    NAME = SCRIPT = "trajectory"
    OUTPUTS = ("initial.csv", "selected.csv", "rounds.npz")

    def upstream(self) -> list[Job]:
        return self.prepared

    def deliverables(self) -> list[Path]:
        return self.outputs()

    def settings(self) -> Any:
        budget, task = self.experiment.budget, self.task
        return (
            self.selection_settings(),
            (budget.initial, budget.same_initial, budget.sizes),
            Keys(self.experiment.scoring.model_dump(exclude={"plane", "encoder"})),
            (self.start.seed, self.learner_settings, self.training_settings),
            (task.predicts, task.kept_each_round),
        )

    def code(self) -> list[str | Path]:
        passes = [self.task.passes[name].function for name in self.task.passes_for(self.needs)]
        return [*self.training_code, *passes, *([] if self.is_full else self.selection_code())]

    def estimate(self) -> Estimate:
        sizes, passes = self.split.sizes, self.rounds * len(self.task.passes_for(self.needs))
        read = (1 + self.rounds) * sizes.test + passes * sizes.scored
        return Estimate(
            self.rounds * SECONDS_A_FIT + read / EXAMPLES_A_SECOND,
            memory=EVIDENCE_IN_MEMORY * sizes.pool,
            kept=(1 + self.rounds) * sizes.test * STORED_PREDICTION_BYTES,
            trainings=1 + self.rounds,
            passes=passes,
        )
