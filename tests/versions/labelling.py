"""What a labelling project makes of its labels: folds, a calibration, and the model's outputs."""

import numpy as np

from alqa.core.predictor import Outputs
from alqa.labelling import Project
from alqa.labelling.model.calibration import Calibration
from alqa.labelling.model.training import Trainer
from tests.versions.inputs import MINE, examples, task_with, write_files
from tests.versions.records import Output, summary

PART = "labelling model"


def fitted(calibration):
    lines = calibration.values, calibration.blanks
    numbers = [calibration.threshold, *(n for each in lines for n in (each.slope, each.intercept))]
    return " ".join(f"{number:.5f}" for number in numbers)


def outputs(folder):
    write_files(folder, 40)
    labels = folder / "text_classification.csv"
    project = Project("text_classification", labels=labels, learner=f"{MINE}:Nearest", seed=3)
    trainer = Trainer.of(project, project.ledger(), calibrates=True)
    trained = trainer.train()
    found = trained.outputs(examples("text_classification", 50)[40:])
    uses = frozenset({"learner custom", "labels text_classification", "stage train"})
    yield Output(PART, "folds", summary([fold.tolist() for fold in trainer.folds]), uses)
    yield Output(PART, "calibration", fitted(trained.calibration), uses)
    yield Output(PART, "answers", summary(found.values), uses)
    yield Output(PART, "confidences", summary(found.likelihoods), uses)

    # A model that is right on three of four questions, and too ready to say "no answer".
    table, rng = examples("qa", 24), np.random.default_rng(0)
    values = [each[0] if n % 4 else "no" for n, each in enumerate(table["answers"].to_pylist())]
    no_answer = rng.uniform(0.1, 0.9, (24, 1))
    timid = Outputs(np.array(values, object)[:, None], 1 - no_answer, no_answer=no_answer)
    calibration = Calibration.fit(task_with("qa", allow_no_answer=True), table, timid)
    yield Output(PART, "no answer", fitted(calibration), frozenset({"learner qa.reader"}))
