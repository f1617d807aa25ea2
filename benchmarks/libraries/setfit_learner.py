"""SetFit as a learner of a study. It runs in an environment of its own, when it must predict."""

from pathlib import Path

import pyarrow as pa

from benchmarks.competitors.jobs import Job
from benchmarks.learners import run_rival


class SetFit:
    def __init__(self, model: Path, seed: int) -> None:
        self.model, self.seed = str(Path(model).absolute()), seed

    def fit(self, examples: pa.Table) -> None:
        self.texts, self.labels = examples["text"].to_pylist(), examples["label"].to_pylist()

    def predict(self, examples: pa.Table) -> list[str]:
        classes, test = sorted(set(self.labels)), examples["text"].to_pylist()
        labels = list(map(classes.index, self.labels))
        job = Job(self.model, self.seed, self.texts, labels, test, {})
        warm_up = job._replace(texts=self.texts[:2], labels=[0, 1], test=test[:2])
        ((numbers, _),) = run_rival("setfit", "setfit", [warm_up, job])
        return [classes[each] for each in numbers]
