"""The jobs of the rounds: round 0 and its scores, which arms share, then each arm's own."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from alqa import examples, loop
from alqa.picks import read_rows
from alqa.settings import FULL, Strategy
from alqa.strategies.catalogue import find_filter, find_strategy
from alqa.tasks.catalogue import EMBEDDINGS
from alqa.tasks.protocol import Learner
from alqa.workflow.context import Context, learner_settings
from alqa.workflow.job import DatasetJob, Job
from alqa.workflow.preparation import Embed, SplitData, Tokenise, starting_model

ANY_SEED = "any"
"""In place of a seed, for work that no seed changes."""
PLANE = frozenset({"nll", "embeddings"})
"""The evidence behind an example's uncertainty and diversity."""
SHARED = "{dataset}/_shared/seed-{seed}"
RUN = "{dataset}/{strategy}/{filter}/seed-{seed}"
ROUND = RUN + "/round-{round}"


@dataclass(frozen=True)
class SeededJob(DatasetJob):
    seed: str

    @property
    def number(self) -> int:
        """Of the round."""
        raise NotImplementedError

    @property
    def seed_value(self) -> int:
        return 0 if self.seed == ANY_SEED else int(self.seed)

    @property
    def split(self) -> SplitData:
        return SplitData(self.context, self.dataset)

    @property
    def tokens(self) -> Tokenise:
        return Tokenise(self.context, self.dataset)

    @property
    def start(self) -> "Start":
        return Start(
            self.context, self.dataset, self.seed if self.experiment.budget.initial else ANY_SEED
        )

    def round_on(self, pool: Path, picks: list[Path]) -> loop.Round:
        labelled = np.concatenate([read_rows(path) for path in picks])
        return loop.Round(
            self.experiment, examples.read(pool), labelled, self.seed_value, self.number
        )

    def load_learner(self, checkpoint: Path | None) -> Learner:
        base = starting_model(self.context, self.experiment).model
        return loop.load_learner(self.experiment, base, checkpoint, self.start.seed_value)


@dataclass(frozen=True)
class Start(SeededJob):
    """Round 0. With no initial labels it is the starting model as it is, for every seed."""

    FOLDER = SHARED
    NAME = "train"
    SCRIPT = "start"

    @property
    def number(self) -> int:
        return 0

    @property
    def picks(self) -> Path:
        return self.folder / "initial.csv"

    @property
    def checkpoint(self) -> Path | None:
        return self.folder / "model" if self.experiment.budget.initial else None

    def upstream(self) -> list[Job]:
        return [self.tokens, starting_model(self.context, self.experiment)]

    def settings(self) -> Any:
        budget = self.experiment.budget
        trained = budget.initial, budget.unit, budget.same_initial, self.experiment.training
        return self.seed, learner_settings(self.experiment), trained if budget.initial else None

    def code(self) -> list[str]:
        return [self.task.learner]


@dataclass(frozen=True)
class Full(SeededJob):
    """The starting model, trained on the whole pool."""

    FOLDER = f"{{dataset}}/{FULL}/none/seed-{{seed}}/round-1"
    NAME = "train"
    SCRIPT = "full"

    @property
    def number(self) -> int:
        return 1

    def upstream(self) -> list[Job]:
        return [self.tokens, starting_model(self.context, self.experiment)]

    def settings(self) -> Any:
        return (
            self.seed,
            self.start.seed,
            learner_settings(self.experiment),
            self.experiment.training,
        )

    def code(self) -> list[str]:
        return [self.task.learner]


@dataclass(frozen=True)
class Run(SeededJob):
    """One seed of one arm, that is, of a strategy with a filter."""

    strategy: str
    filter: str

    @property
    def variant(self) -> Strategy:
        return next(each for each in self.experiment.strategies if each.name == self.strategy)

    @property
    def needs(self) -> frozenset[str]:
        return arm_needs(self.context, self.dataset, self.strategy, self.filter)

    @property
    def keeps_plane(self) -> bool:
        """An arm that reads nothing from a model is spared a pass for the pictures alone."""
        wanted = self.experiment.scoring.plane
        scored = self.needs - set(self.task.describes)
        return bool(scored) and (self.task.plane if wanted is None else wanted)

    def selection_code(self) -> list[str | Path]:
        strategy = find_strategy(self.variant.use, self.context.folder)
        return ["alqa.strategies.selection", strategy.file, find_filter(self.filter).file]

    def selection_settings(self) -> Any:
        budget = self.experiment.budget
        drawn = self.seed, budget.batch, budget.unit, self.experiment.scoring.candidates
        return self.variant.use, self.variant.options, self.filter, drawn

    def in_round(self, kind: type["RoundJob"], number: int, *more: str) -> Any:
        return kind(
            self.context, self.dataset, self.seed, self.strategy, self.filter, number, *more
        )


@cache
def arm_needs(context: Context, dataset: str, strategy: str, filter: str) -> frozenset[str]:
    experiment = context.study.datasets[dataset]
    variant = next(each for each in experiment.strategies if each.name == strategy)
    return loop.needs_of(experiment, variant, filter, context.folder)


@dataclass(frozen=True)
class RoundJob(Run):
    round: int

    FOLDER = ROUND

    @property
    def number(self) -> int:
        return self.round

    @property
    def last_trained(self) -> "Start | Train":
        return self.in_round(Train, self.round - 1) if self.round > 1 else self.start

    @property
    def earlier_picks(self) -> list[Path]:
        return [
            self.start.picks,
            *(self.in_round(Select, each).picks for each in range(1, self.round)),
        ]


@dataclass(frozen=True)
class Scoring(SeededJob):
    """One pass of the model over a round's candidates; `name` is the pass's."""

    NAME = "score-{name}"
    SCRIPT = "score"

    @property
    def evidence(self) -> Path:
        return self.folder / f"evidence-{self.pass_name}.npz"

    @property
    def pass_name(self) -> str:
        return vars(self)["name"]

    @property
    def last_trained(self) -> "Start | Train":
        return self.start

    @property
    def earlier_picks(self) -> list[Path]:
        return [self.start.picks]

    def sibling(self, name: str) -> "Scoring":
        raise NotImplementedError

    @property
    def earlier_passes(self) -> list["Scoring"]:
        after = self.task.passes[self.pass_name].after
        return [self.sibling(after)] if after else []

    def upstream(self) -> list[Job]:
        return [self.last_trained, *self.earlier_passes]

    def temporary_inputs(self) -> list[Path]:
        checkpoint = self.last_trained.checkpoint
        return [
            *([checkpoint] if checkpoint else []),
            *(job.evidence for job in self.earlier_passes),
        ]

    def settings(self) -> Any:
        scoring = self.experiment.scoring
        members = scoring.members if self.task.passes[self.pass_name].seeded else None
        return self.pass_name, self.seed, scoring.candidates, scoring.spans, members

    def code(self) -> list[str]:
        return [self.task.passes[self.pass_name].function]


@dataclass(frozen=True)
class ScoreStart(Scoring):
    """Round 1's scores: those of round 0's model, so every arm shares them."""

    name: str

    FOLDER = SHARED

    @classmethod
    def of(cls, job: SeededJob, name: str) -> "ScoreStart":
        seeded = job.task.passes[name].seeded or job.experiment.scoring.candidates
        return cls(job.context, job.dataset, job.seed if seeded else job.start.seed, name)

    @property
    def number(self) -> int:
        return 1

    def sibling(self, name: str) -> Scoring:
        return self.of(self, name)


@dataclass(frozen=True)
class Score(RoundJob, Scoring):
    name: str

    def sibling(self, name: str) -> Scoring:
        return self.in_round(Score, self.round, name)


@dataclass(frozen=True)
class Select(RoundJob):
    NAME = "select"
    SCRIPT = "select_batch"

    @property
    def picks(self) -> Path:
        return self.folder / "selected.csv"

    @property
    def plane(self) -> Path:
        return self.folder / "scored.csv"

    @property
    def reads(self) -> frozenset[str]:
        return self.needs | PLANE if self.keeps_plane else self.needs

    @property
    def scores(self) -> list[Scoring]:
        names = self.task.passes_for(self.reads)
        if self.round == 1:
            return [ScoreStart.of(self, name) for name in names]
        return [self.in_round(Score, self.round, name) for name in names]

    @property
    def embed(self) -> Embed | None:
        wanted = self.task.embed and self.reads.intersection(EMBEDDINGS)
        return Embed(self.context, self.dataset) if wanted else None

    def upstream(self) -> list[Job]:
        return [self.last_trained, *self.scores, *([self.embed] if self.embed else [])]

    def temporary_inputs(self) -> list[Path]:
        return [job.evidence for job in self.scores]

    def settings(self) -> Any:
        return self.selection_settings(), self.keeps_plane

    def code(self) -> list[str | Path]:
        return self.selection_code()


@dataclass(frozen=True)
class Train(RoundJob):
    NAME = SCRIPT = "train"

    @property
    def select(self) -> Select:
        return self.in_round(Select, self.round)

    @property
    def checkpoint(self) -> Path:
        return self.folder / "model"

    @property
    def keeps_checkpoint(self) -> bool:
        return self.experiment.keep_last_checkpoint and self.round == self.experiment.budget.rounds

    @property
    def goes_on_from(self) -> Path | None:
        return None if self.experiment.training.restart else self.last_trained.checkpoint

    def upstream(self) -> list[Job]:
        return [self.select]

    def temporary_inputs(self) -> list[Path]:
        return [self.goes_on_from] if self.goes_on_from else []

    def settings(self) -> Any:
        return self.experiment.training

    def code(self) -> list[str]:
        return [self.task.learner]


@dataclass(frozen=True)
class Trajectory(Run):
    """All rounds of a run in one job."""

    FOLDER = RUN
    NAME = SCRIPT = "trajectory"

    def upstream(self) -> list[Job]:
        return [self.split]

    def settings(self) -> Any:
        experiment = self.experiment
        return (
            self.selection_settings(),
            experiment.budget,
            experiment.scoring,
            learner_settings(experiment),
        )

    def code(self) -> list[str | Path]:
        common: list[str | Path] = ["alqa.loop", "alqa.outputs", "alqa.picks", self.task.learner]
        if self.variant.use == FULL:
            return common
        passes = [self.task.passes[name].function for name in self.task.passes_for(self.needs)]
        return [*common, *passes, *self.selection_code()]
