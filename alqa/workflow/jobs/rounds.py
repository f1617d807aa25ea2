"""The jobs of a round: score, select and train."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from alqa.core.task import EMBEDDINGS
from alqa.loop.picks import read_rows
from alqa.workflow.cache.fingerprint import Keys, digest
from alqa.workflow.cost.estimates import EVIDENCE_IN_MEMORY, Estimate
from alqa.workflow.jobs.job import Job
from alqa.workflow.jobs.preparation import Embed
from alqa.workflow.jobs.runs import RUN, Run
from alqa.workflow.jobs.start import SHARED, SeededJob, Start, Training

PLANE = frozenset({"nll", "embeddings"})
"""The evidence behind an example's uncertainty and diversity."""
PLANE_FUNCTION = "alqa.strategies.machinery.plane:plane"
PLANE_BYTES = 70
CANDIDATES_A_SECOND = 10_000
ROUND = RUN + "/round-{round}"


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

    def readers(self) -> list[Job]:
        later: list[Job] = []
        for number in range(self.round, min(self.round + 1, self.rounds) + 1):
            select = self.in_round(Select, number)
            later += [*select.scores, select, self.in_round(Train, number)]
        own = set(self.temporary_outputs())
        return [job for job in later if own.intersection(job.temporary_inputs())]

    def jobs_in_submission(self, whole_run: bool) -> int:
        passes = self.task.passes_for(self.in_round(Select, self.round).reads)
        return (self.rounds if whole_run else 1) * (len(passes) + 2)


@dataclass(frozen=True)
class Scoring(SeededJob):
    """One pass of the model over a round's candidates; `name` is the pass's."""

    NAME = "score-{name}"
    SCRIPT = "score"
    OUTPUTS = ("evidence-{name}.npz",)
    runs_model = True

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
        own = self.task.passes[self.pass_name]
        unread = {"plane", "encoder", *(() if own.members else ("members",))}
        return own.function, self.draws, Keys(self.experiment.scoring.model_dump(exclude=unread))

    def code(self) -> list[str]:
        return [self.task.learner, self.task.passes[self.pass_name].function]

    def estimate(self) -> Estimate:
        sizes, own = self.split.sizes, self.task.passes[self.pass_name]
        readings = sizes.scored * (self.experiment.scoring.members if own.members else 1)
        memory, evidence = EVIDENCE_IN_MEMORY * sizes.scored, sizes.scored * own.bytes_each
        return self.reading(readings) + Estimate(memory=memory, live=evidence, passes=1)


@dataclass(frozen=True)
class ScoreStart(Scoring):
    """Round 1's scores: those of round 0's model, so every arm shares them."""

    name: str

    FOLDER = SHARED

    @classmethod
    def of(cls, job: SeededJob, name: str) -> "ScoreStart":
        drawn = job.experiment.scoring.candidates or job.experiment.pool_per_seed
        seeded = job.task.passes[name].members or drawn
        return cls(job.workspace, *job.setup, job.seed if seeded else job.start.seed, name)

    @property
    def number(self) -> int:
        return 1

    def sibling(self, name: str) -> Scoring:
        return self.of(self, name)

    def estimate(self) -> Estimate:
        own = super().estimate()
        return replace(own, kept=own.live, live=0)


@dataclass(frozen=True)
class Score(RoundJob, Scoring):
    name: str

    TEMPORARY = Scoring.OUTPUTS

    def sibling(self, name: str) -> Scoring:
        return self.in_round(Score, self.round, name)


@dataclass(frozen=True)
class Select(RoundJob):
    NAME = "select"
    SCRIPT = "select_batch"
    OUTPUTS = ("selected.csv",)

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
        return Embed.of(self.workspace, self.setup) if wanted else None

    def upstream(self) -> list[Job]:
        return [self.last_trained, *self.scores, *([self.embed] if self.embed else [])]

    def temporary_inputs(self) -> list[Path]:
        return [job.evidence for job in self.scores]

    def settings(self) -> Any:
        return self.selection_settings(), self.experiment.budget.size(self.round), self.keeps_plane

    def code(self) -> list[str | Path]:
        return [*self.selection_code(), *([PLANE_FUNCTION] if self.keeps_plane else [])]

    def deliverables(self) -> list[Path]:
        return [self.picks]

    def outcome(self, cause: str, upstream: dict[Job, str]) -> str:
        return digest([read_rows(self.picks).tolist(), upstream[self.last_trained]])

    def estimate(self) -> Estimate:
        sizes = self.split.sizes
        return Estimate(
            sizes.scored * bool(self.needs) / CANDIDATES_A_SECOND,
            memory=EVIDENCE_IN_MEMORY * sizes.scored,
            kept=self.keeps_plane * sizes.scored * PLANE_BYTES,
        )


@dataclass(frozen=True)
class Train(RoundJob, Training):
    SCRIPT = "train"
    OUTPUTS = ("predictions.json", "model/")
    TEMPORARY = ("model/",)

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
        # Batches of 20 and of 21 words can be the same picks, with other numbers of updates.
        updates = [] if self.updates_by_rate is None else [self.updates_by_rate]
        return self.draws, self.round, self.training_settings, *updates

    def temporary_outputs(self) -> list[Path]:
        return [] if self.keeps_checkpoint else [self.checkpoint]

    def estimate(self) -> Estimate:
        size = self.checkpoint_bytes
        # The last round's checkpoint is alive beside this one's.
        return super().estimate() + Estimate(kept=self.keeps_checkpoint * size, live=2 * size)
