"""A labelling project: the labels so far, and the model that learns from them."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from alqa.analysis.baselines import ANSWERABLE, UNANSWERABLE
from alqa.analysis.inference import MIN_SEEDS
from alqa.labelling.annotations.ledger import Ledger
from alqa.labelling.base import BaseProject
from alqa.labelling.evaluation.audit import FOLDS, audit_labels
from alqa.labelling.evaluation.learning_curve import Progress, measure_progress
from alqa.labelling.evaluation.report import Evaluation, evaluate_on
from alqa.labelling.io.sources import DataSource, listed
from alqa.labelling.model.prediction import predict_table
from alqa.labelling.model.training import save_model
from alqa.labelling.query.selection import (
    blank_batch,
    draw_test_set,
    known_labels,
    pick_batch,
    selection_experiment,
)
from alqa.tasks.neural.activation_cache import caching


class Project(BaseProject):
    """`labels`, `pending` and `held_out` are each a path, DataFrame or Dataset, or a list.

    `settings` are keys of a study, such as `model="…"` and `training={"epochs": 5}`. A model that
    `train` saved brings its task and settings.
    """

    @caching()
    def select(
        self,
        pool: DataSource,
        size: int,
        *,
        strategy: str | dict[str, Any] | None = None,
        filter: str = "none",
        candidates: int | None = None,
        unit: str = "examples",
    ) -> pd.DataFrame:
        """The next batch, in pick order, with each item's `score` and the `model_answer`."""
        experiment = selection_experiment(self, size, strategy, filter, candidates, unit)
        return pick_batch(self, experiment, pool)

    def hold_out(self, pool: DataSource, size: int) -> pd.DataFrame:
        """A random batch for testing, of whole groups that no other item belongs to so far."""
        return draw_test_set(self, pool, size)

    def blank_batch(self, batch: pa.Table, ledger: Ledger) -> pd.DataFrame:
        """Any examples as a batch, with empty columns for the labeller."""
        return blank_batch(batch, ledger, known_labels(self, ledger))

    @caching()
    def train(self, folder: str | Path, *, force: bool = False, calibrate: bool = True) -> None:
        """Save the model, trained on the labels, so that plain `transformers` loads it.

        To `calibrate` its confidence and its abstaining takes up to three more trainings.
        """
        save_model(self, Path(folder).expanduser(), force, calibrate)

    @caching()
    def predict(self, data: DataSource, *, accuracy: float | None = None) -> pd.DataFrame:
        """The origin's rows and columns, with the model's answers and confidences.

        With an `accuracy`, `review` marks the rows to check so that the rest reach it. Then `attrs`
        has the `threshold` of confidence (None if nothing is promised), the share of the work that
        is `saved`, and a `report`.
        """
        return predict_table(self, data, accuracy)

    @caching()
    def assess(self, test: Any = None) -> Evaluation:
        """All that `alqa evaluate` finds; by default on the held-out files."""
        return evaluate_on(self, listed(test) or self.held_out)

    def evaluate(self, test: Any = None) -> pd.DataFrame:
        """Each metric, with a 95% interval, of the model once it has trained on any labels."""
        scores = self.assess(test).scores
        return scores[~scores.metric.isin([ANSWERABLE, UNANSWERABLE])]

    @caching()
    def progress(self, seeds: int = MIN_SEEDS) -> Progress:
        """The held-out score after each file of labels, and whether the last one still helped."""
        return measure_progress(self, seeds)

    @caching()
    def audit(self, folds: int = FOLDS) -> pd.DataFrame:
        """The labels, likeliest wrong first, with their `support` by a model of the other folds."""
        return audit_labels(self, folds)
