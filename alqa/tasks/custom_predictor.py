"""The answers and confidences of a user's learner, as a labelling project needs them."""

from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pyarrow as pa

from alqa.core.predictor import Outputs, Predictor
from alqa.core.settings import Experiment
from alqa.tasks.catalogue import task_of
from alqa.tasks.custom_learner import SAVED, CustomLearner


class CustomPredictor(Predictor):
    """Its confidence is its likeliest output's probability. The task's own predictor judges it."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.task = task_of(experiment)
        self.usual = resolve_name(next(iter(self.task.learners.values())).predictor)(experiment)
        if "probs" in self.task.learner.passes:
            self.judges, self.meaning = self.usual.judges, self.usual.meaning

    def outputs(self, learner: CustomLearner, examples: pa.Table) -> Outputs:
        columns = self.task.model_columns(learner.predict(examples))
        values = np.array(list(columns.values()), object).T
        top = learner.evidence("probs", examples).max(axis=1) if self.meaning else np.nan
        # The probability is the whole row's, which is the product of its fields'.
        each = np.reshape(top, (-1, 1)) ** (1 / len(columns)) * learner.is_ready
        return Outputs(values, np.ones(values.shape) * each)

    def predictions(self, values: np.ndarray) -> list[str]:
        return self.usual.predictions(values)

    def credit(self, examples: pa.Table, values: np.ndarray) -> np.ndarray:
        return self.usual.credit(examples, values)

    def support(self, learner: CustomLearner, examples: pa.Table) -> tuple[Outputs, np.ndarray]:
        """The label's probability if it is the output, and otherwise the most that it can have."""
        outputs, credit = super().support(learner, examples)
        top = outputs.likelihoods
        return outputs, np.where(credit, top, np.minimum(top, 1 - top)) if self.judges else credit

    def flaws(self, examples: pa.Table, values: np.ndarray) -> dict[str, np.ndarray]:
        return self.usual.flaws(examples, values)

    def lacks_output_layer(self, folder: Path | None) -> bool:
        kind = self.task.learner.plugin and self.task.learner.plugin.value
        is_saved = folder and (folder / SAVED).is_dir()
        return not (is_saved or getattr(kind, "works_untrained", False))
