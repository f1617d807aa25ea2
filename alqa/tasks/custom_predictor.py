"""The answers and confidences of a user's learner, as a labelling project needs them."""

from pkgutil import resolve_name

import numpy as np
import pyarrow as pa

from alqa.core.predictor import Outputs, Predictor
from alqa.core.settings import Experiment
from alqa.tasks.catalogue import task_of
from alqa.tasks.custom_learner import CustomLearner


class CustomPredictor(Predictor):
    """Its confidence is its likeliest output's probability. The task's own predictor judges it."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.task = task_of(experiment)
        usual = resolve_name(next(iter(self.task.learners.values())).predictor)(experiment)
        vars(self).update(credit=usual.credit, predictions=usual.predictions, flaws=usual.flaws)
        if "probs" in self.task.learner.passes:
            vars(self).update(judges=usual.judges, meaning=usual.meaning)

    def outputs(self, learner: CustomLearner, examples: pa.Table) -> Outputs:
        columns = self.task.model_columns(learner.predict(examples))
        values = np.array(list(columns.values()), object).T
        top = learner.evidence("probs", examples).max(axis=1) if self.meaning else np.nan
        return Outputs(values, np.ones(values.shape) * np.reshape(top, (-1, 1)) * learner.is_ready)
