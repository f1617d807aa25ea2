"""How a model is trained, and how it scores the pool."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from alqa.core.settings.data import Slice
from alqa.core.settings.sections import OneOrMore, Section, Share

UPDATE_KEYS = (
    *("epochs", "min_updates", "updates_per_example", "updates_per_word", "learning_rate"),
    *("warmup", "batch_size", "weight_decay", "max_grad_norm"),
)
"""The keys of `training` that say how many updates gradient descent makes, and how."""


class Adapter(Section):
    """LoRA on every linear layer of a frozen backbone."""

    rank: PositiveInt = 8
    alpha: PositiveFloat = 16.0


class Averaging(Section):
    """Take only a share of the way from the starting weights to the trained ones."""

    shares: OneOrMore[Share] = (0.0, 0.25, 0.5, 0.75, 1.0)
    """If there are several, the one that scores best on held-out folds of the labels is taken."""
    folds: Annotated[int, Field(ge=2)] = 3
    margin: float | None = None
    """By how many standard errors a share must beat the smallest, or if negative may lose."""

    @property
    def likely_folds(self) -> int:
        """How many are trained, as a rule. Where training may well lose, the first decides."""
        if len(set(self.shares)) == 1:
            return 0
        return 1 if (self.margin or 0) <= -1 else self.folds


class Training(Section):
    epochs: PositiveInt = 3
    """Over all labels so far, in every round."""
    min_updates: NonNegativeInt = 0
    """With few labels, go on beyond `epochs` until there are so many updates."""
    updates_per_example: PositiveFloat | None = None
    """In place of `epochs`: so many updates for each label of the budget so far."""
    updates_per_word: PositiveFloat | None = None
    """In place of `epochs`, where the budget counts words: so many updates for each word."""
    learning_rate: PositiveFloat = 3e-5
    """Of AdamW, at its peak. From there it decays linearly to zero."""
    warmup: Share | None = None
    """The share of the updates in which the rate first rises linearly from zero."""
    batch_size: PositiveInt = 8
    weight_decay: NonNegativeFloat = 0.01
    max_grad_norm: PositiveFloat = 1.0
    adapter: Adapter | None = None
    top_layers: PositiveInt | None = None
    """Train only so many of an encoder's layers, and cache what those below them compute."""
    restart: bool = False
    """Train each round from the starting model, and not from the last round's."""
    occurrences: Literal["first", "all"] = "first"
    """Which occurrences to train on, of an answer that its context holds several times."""
    averaging: Averaging | None = None

    @model_validator(mode="after")
    def one_method(self) -> Self:
        rivals = [
            ("adapter", "top_layers"),
            ("updates_per_example", "updates_per_word"),
        ]
        for one, other in rivals:
            if getattr(self, one) and getattr(self, other):
                raise ValueError(f"'{one}' and '{other}' exclude each other: set one to null")
        if self.averaging and not self.restart:
            raise ValueError("'averaging' is with the starting model: set 'restart' to true")
        return self


class Pretraining(Section):
    data: Slice
    training: Training = Training()
    seed: NonNegativeInt = 0

    @model_validator(mode="after")
    def trains_all_weights(self) -> Self:
        for key in ("adapter", "top_layers"):
            if getattr(self.training, key):
                raise ValueError(f"pretraining trains all weights: remove its '{key}'")
        for key in ("updates_per_example", "updates_per_word", "averaging"):
            if getattr(self.training, key):
                raise ValueError(f"'{key}' is for the rounds, and not for pretraining: remove it")
        return self


class Scoring(Section):
    candidates: PositiveInt | None = None
    """Score only a seeded draw of this many unlabelled examples each round."""
    spans: Annotated[int, Field(ge=2)] = 20
    """The candidate answers of a question."""
    members: Annotated[int, Field(ge=2)] = 10
    """Dropout passes, or the SVMs of a committee."""
    encoder: str = "google-bert/bert-base-uncased"
    """The frozen model that embeds sentences for translation."""
    plane: bool | None = None
    """Keep each scored example's uncertainty and diversity; by default for translation only."""
