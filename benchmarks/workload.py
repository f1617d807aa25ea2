"""How much of each kind of step one seed of a study is."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

QUANTITIES = {
    "random": set(),
    **{name: {"probs"} for name in ("margin", "least_confidence", "entropy")},
    **{f"{name}_dropout": {"members"} for name in ("margin", "least_confidence", "entropy")},
    **{name: {"members"} for name in ("mean_std", "bald", "batch_bald")},
    **{name: {"embeddings"} for name in ("kmeans", "kcenter")},
    "badge": {"gradients"},
}
FILTERS = {"none": set(), "unique_context": set(), "unique_embedding": {"embeddings"}}
EPOCHS, MEMBERS = 3, 10


class Steps(NamedTuple):
    """Either how many there are of each, or the seconds that one takes."""

    read: float = 0
    """An example, once."""
    reread: float = 0
    """The same with dropout."""
    trained: float = 0
    """An example, for one epoch."""
    cached: float = 0
    model_jobs: float = 0
    select_jobs: float = 0

    def times(self, other: "Steps") -> float:
        return sum(first * second for first, second in zip(self, other, strict=True))


@dataclass(frozen=True)
class Design:
    """By default, the thesis's study of BioASQ."""

    strategies: tuple[str, ...] = tuple(QUANTITIES)
    filters: tuple[str, ...] = tuple(FILTERS)
    pool: int = 1354
    test: int = 150
    batch: int = 50
    rounds: int = 4

    @property
    def arms(self) -> list[set[str]]:
        """The quantities that each arm selects by."""
        pairs = product(self.strategies, self.filters)
        return [QUANTITIES[strategy] | FILTERS[filter] for strategy, filter in pairs]

    @property
    def unlabelled(self) -> list[int]:
        """At the start of each round."""
        return [self.pool - done * self.batch for done in range(self.rounds)]

    @property
    def trained(self) -> int:
        return len(self.arms) * EPOCHS * self.batch * sum(range(1, self.rounds + 1))

    def by_baseline(self) -> Steps:
        """A process for each arm, and a pass for each quantity."""
        arms, scored = self.arms, sum(self.unlabelled)
        passes = sum(len(arm - {"members"}) for arm in arms)
        return Steps(
            read=passes * scored + len(arms) * (1 + self.rounds) * self.test,
            reread=sum("members" in arm for arm in arms) * MEMBERS * scored,
            trained=self.trained,
            model_jobs=len(arms),
        )

    def by_alqa(self, cached: bool = False) -> Steps:
        """Round 0 and its scores are shared. The plain pass also embeds the labelled examples."""
        scoring, dropout = sum(map(bool, self.arms)), sum("members" in arm for arm in self.arms)
        plain_jobs = bool(scoring) + scoring * (self.rounds - 1)
        dropout_jobs = bool(dropout) + dropout * (self.rounds - 1)
        selections = len(self.arms) * self.rounds
        return Steps(
            read=plain_jobs * self.pool + (1 + selections) * self.test,
            reread=MEMBERS * (bool(dropout) * self.pool + dropout * sum(self.unlabelled[1:])),
            trained=self.trained,
            cached=cached * (self.pool + self.test),
            model_jobs=cached + 1 + plain_jobs + dropout_jobs + selections,
            select_jobs=selections,
        )
