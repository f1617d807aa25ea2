"""What the loop asks of a learner, and the description by which it is planned for.

A description names code as "module:attribute", so that planning a study imports no torch.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pyarrow as pa

from alqa.core.plugins import Plugin
from alqa.core.settings import UPDATE_KEYS, Experiment

Arrays = dict[str, np.ndarray]


class RestOfPool(Protocol):
    def __call__(self, most: int | None = None) -> pa.Table:
        """The rest of the pool, or a sample of it, without labels. Only a caller pays for that."""


class Learner(Protocol):
    """A model: `base` as it is, or as training left it in `checkpoint`."""

    def __init__(
        self, experiment: Experiment, base: Path | None, checkpoint: Path | None, seed: int
    ) -> None:
        """`seed` draws the weights that `base` lacks, such as a new output layer."""

    def fit(self, examples: pa.Table, training: Any, seed: int) -> None:
        """Train on all labels so far. It gets two more arguments, if it names them.

        `resume` is the path at which a long training saves its state, and goes on from.
        `unlabelled` is a `RestOfPool`.
        """

    def predict(self, examples: pa.Table) -> list[str]: ...

    def save(self, folder: Path) -> None:
        """Write a checkpoint. A learner whose runs are one job needs none."""

    def export(self, folder: Path) -> None:
        """Write a model that needs no other folder. Only labelling projects need it."""


class CachingLearner(Learner, Protocol):
    """One that can store what the layers below `training.top_layers` compute."""

    def write_cache(self, tables: list[pa.Table], folder: Path) -> None:
        """Store what the frozen layers make of these examples."""

    def read_cache(self, folder: Path) -> None:
        """From now on, run only the top layers."""


@runtime_checkable
class AveragingLearner(Learner, Protocol):
    """One that keeps its weights from before and after a `fit` with `training.averaging`."""

    def average(self, share: float) -> None:
        """Move to the weights that lie this share of the way from the first to the second."""


@runtime_checkable
class MemorisingLearner(Learner, Protocol):
    """One that stores labels beside its weights, and answers from them."""

    def remember(self, examples: pa.Table) -> None:
        """Ends a round's training. Pretraining and the guard's trials change only the weights."""

    def forget(self, examples: pa.Table) -> None:
        """Before it is scored on these: copies of them among its labels would flatter it."""


class Coverage(ABC):
    """What a model's tokenizer and settings lose of a table of examples.

    Counting and wording are apart, so that another way of decoding needs no new count.
    """

    def __init__(self, experiment: Any) -> None:
        self.experiment = experiment

    @abstractmethod
    def count(self, encoded: pa.Table, model: Path) -> dict[str, Any]:
        """The losses, as JSON that no key in `LearnerSpec.decoding` changes."""

    @abstractmethod
    def warnings(self, counts: Mapping[str, Any], where: str, trained: bool) -> list[str]:
        """A line for each thing that the model cannot give or, if it is `trained`, learn."""


@dataclass(frozen=True)
class Request:
    """What a pass over the pool works on."""

    unlabelled: pa.Table
    """The candidates, without their label columns."""
    labelled: pa.Table
    earlier: Arrays
    """What the pass that this one follows returned."""
    seed: int


@dataclass(frozen=True)
class Pass:
    """One run of the model over the pool: `function(learner, request)` returns named arrays."""

    function: str
    gives: tuple[str, ...]
    after: str | None = None
    settings: tuple[str, ...] = ()
    """The keys of `scoring` that it reads."""
    bytes_each: int = 100
    """The rough size of its arrays for one example."""

    @property
    def members(self) -> bool:
        """Whether it makes `scoring.members` seeded readings of each example."""
        return "scoring.members" in self.settings


def predictions(learner: Learner, request: Request) -> Arrays:
    """The pass that every learner has."""
    return {"predictions": np.array(learner.predict(request.unlabelled), dtype=str)}


PREDICTIONS = Pass("alqa.core.learner:predictions", ("predictions",))
EMBEDDINGS = ("embeddings", "labelled_embeddings")
FISHER = ("fisher_inputs", "fisher_outputs", "labelled_fisher_inputs", "labelled_fisher_outputs")
MEMBERS = ("scoring.members",)
GRADIENT_DESCENT = tuple(
    f"training.{key}" for key in (*UPDATE_KEYS, "adapter.rank", "adapter.alpha", "top_layers")
)
"""The settings that the transformers' training loop reads."""


@dataclass(frozen=True, kw_only=True)
class LearnerSpec:
    """All that the rest of alqa knows of a learner, whether it is built in or a user's."""

    code: str
    """Its class, which is a `Learner`."""
    passes: dict[str, Pass]
    one_job: bool = False
    """Its rounds are so quick that a run is one job, with no checkpoints."""
    seeded: bool = True
    """Its `fit` depends on the seed. If not, a project's learning curve fits each point once."""
    learns_from_pool: bool = False
    """Its `fit` reads `unlabelled`, so every command of a project gives it the same sample."""
    fits_without_labels: bool = False
    """Its `fit` is called before the first label too, as its evidence depends on the pool."""
    fits_a_second: float = 50
    """Roughly, where a run is one job, for the estimates of a study's time."""
    knows_by_name: bool = False
    """Its saved model answers only for the classes, fields or types that it was trained with."""
    plugin: Plugin | None = None
    """The user's class that it runs."""

    # The settings that it reads. A change to any other reruns none of its jobs.
    settings: tuple[str, ...] = ()
    """Those that shape its inputs and its model."""
    decoding: tuple[str, ...] = ()
    """Those that shape only its outputs, and so neither tokens nor pretraining."""
    training: tuple[str, ...] = ()

    # Its model and its inputs
    uses_model: bool = True
    """`model` is a folder or a name on the hub, which is fetched for it."""
    encoder: str | None = None
    """`encoder(experiment, folder)` is a function that adds the columns which it reads.

    It refuses a model that cannot serve.
    """
    encoder_of: str = ""
    """The built-in learner whose encoder it runs, if that is another."""
    encoder_runs_model: bool = False
    coverage: str | None = None
    """A subclass of `Coverage`, which warns of what its tokens and settings lose."""
    embed: str | None = None
    """`embed(examples, experiment, encoder)` gives embeddings that no training changes."""
    embed_settings: tuple[str, ...] = ()
    can_pretrain: bool = False
    caches_frozen_layers: bool = False
    """It is a `CachingLearner`."""

    # Its outputs
    predictor: str = "alqa.core.predictor:Predictor"
    """A subclass of `Predictor`: what `alqa predict` adds to a table."""
    decoding_passes: int = 1
    """What predicting an example costs, in forward passes."""
    kept_each_round: tuple[str, ...] = ()
    """Its arrays that a run of one job stores."""

    @property
    def evidence(self) -> set[str]:
        given = {name for each in self.passes.values() for name in each.gives}
        return given.union(EMBEDDINGS if self.embed else ())

    def passes_for(self, needs: frozenset[str]) -> list[str]:
        """The passes that give `needs`, each after the one that it follows."""
        wanted = {name for name, each in self.passes.items() if needs & set(each.gives)}
        earlier = {self.passes[name].after for name in wanted}
        return [name for name in self.passes if name in wanted | earlier]
