"""What the models of ever more labels predict, each computed once."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import pyarrow as pa

from alqa.labelling.annotations.ledger import log
from alqa.labelling.base import BaseProject
from alqa.labelling.model.cache import Memory, fingerprint
from alqa.labelling.model.forecast import forecast
from alqa.labelling.model.starting_model import Model
from alqa.labelling.model.training import Trainer

Run = tuple[int, int]
"""So many of the first labels, and a seed."""


@dataclass(frozen=True, eq=False)
class Retraining:
    project: BaseProject
    model: Model
    labels: pa.Table
    examples: pa.Table
    chooses_threshold: bool = True
    """Of abstaining: once for a number of labels, on the folds of the project's own seed."""
    memory: Memory = field(default_factory=Memory)

    def predictions(self, runs: Iterable[Run]) -> dict[Run, list[str]]:
        inputs = self.examples.select(list(self.model.task.columns.inputs))
        shared = fingerprint(self.model, inputs, self.chooses_threshold, self.project.seed)
        keys = {
            (count, seed): fingerprint(self.model, shared, self.labels[:count], seed)
            for count, seed in sorted(runs, key=lambda run: -run[0])
        }
        found = {run: self.memory.get(key) for run, key in keys.items()}
        new = [run for run, predictions in found.items() if predictions is None]
        if not new:
            return found
        calibrates = self.chooses_threshold and self.model.task.predictor.may_abstain
        fittings = {
            n: Trainer(self.project, self.model, self.labels[:n], calibrates) for n, _ in new
        }
        sizes = [count for count, _ in new] + [n for f in fittings.values() for n in f.fold_sizes]
        # With frozen layers or a frozen encoder, a second reading costs a fraction of the first.
        is_cached = (
            self.model.experiment.training.top_layers or self.model.task.learner.encoder_runs_model
        )
        times = 1 if is_cached else len(new)
        with forecast(self.model, new[0][1], self.labels, sizes, self.examples, times):
            for count, trainer in fittings.items():
                log.info("measuring the model of %s labels", f"{count:,}" if count else "no")
                threshold = None
                for seed in (seed for own, seed in new if own == count):
                    learner = self.model.trained(trainer.labels, seed)
                    if threshold is None:
                        calibration = trainer.calibration() if calibrates else None
                        threshold = calibration.threshold if calibration else 0
                    found[count, seed] = self.model.predictions(learner, self.examples, threshold)
                    self.memory.put(keys[count, seed], found[count, seed])
        return found
