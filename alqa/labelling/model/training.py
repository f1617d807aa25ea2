"""The model as it is put to use: trained on all labels, and calibrated on folds of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa

from alqa.core.errors import InputError
from alqa.core.examples import group_numbers
from alqa.core.learner import Learner
from alqa.core.predictor import Outputs
from alqa.labelling.annotations.ledger import log
from alqa.labelling.base import FEW_GROUPS, BaseProject, training_labels
from alqa.labelling.io.ids import hash_of
from alqa.labelling.model.cache import fingerprint
from alqa.labelling.model.calibration import Calibration
from alqa.labelling.model.card import card, card_path
from alqa.labelling.model.forecast import forecast
from alqa.labelling.model.metadata import (
    METADATA_FILE,
    ModelMetadata,
    settings_to_keep,
    start_as_seen_from,
)
from alqa.labelling.model.starting_model import Model

FOLDS = 3
ENOUGH_EXAMPLES = 500
"""A few numbers need no more, so further folds are left out."""
TOO_FEW = f"confidences are not calibrated, which takes labels from {FEW_GROUPS} distinct texts"


@dataclass(frozen=True, eq=False)
class TrainedModel:
    model: Model
    learner: Learner
    calibration: Calibration | None

    def outputs(self, examples: pa.Table) -> Outputs:
        outputs = self.model.outputs(self.learner, examples)
        return self.calibration(outputs) if self.calibration else outputs.abstaining(0)

    def predictions(self, examples: pa.Table) -> list[str]:
        threshold = self.calibration.threshold if self.calibration else 0
        return self.model.predictions(self.learner, examples, threshold)


@dataclass(frozen=True, eq=False)
class Trainer:
    """The trainings that make a model of some labels."""

    project: BaseProject
    model: Model
    labels: pa.Table
    calibrates: bool = True

    @cached_property
    def folds(self) -> list[np.ndarray]:
        """None with too few labels, where a fit would be mostly noise."""
        task = self.model.task
        if not (self.calibrates and task.predictor.meaning and len(self.labels)):
            return []
        learnt = self.learnt_before(self.labels)
        folds = folds_of(self.labels, task.grouping, FOLDS, self.project.seed, learnt)
        if len(set(group_numbers(self.labels, task.grouping)[np.concatenate(folds)])) < FEW_GROUPS:
            return []
        before = np.cumsum([0, *map(len, folds[:-1])])
        return [fold for fold, count in zip(folds, before, strict=True) if count < ENOUGH_EXAMPLES]

    @property
    def fold_sizes(self) -> list[int]:
        """The number of labels that each trains on."""
        return [len(self.labels) - len(fold) for fold in self.folds]

    def keys_of(self, examples: pa.Table) -> list[str]:
        inputs = examples.select(list(self.model.task.columns.inputs)).to_pylist()
        return [hash_of(*row.values()) for row in inputs]

    def learnt_before(self, examples: pa.Table) -> np.ndarray:
        """(N,): whether the starting model was trained on each."""
        known = set(self.project.saved.trained_on)
        return np.array([key in known for key in self.keys_of(examples)], bool)

    def calibration(self) -> Calibration | None:
        """With no labels, it is the one that the starting model was saved with."""
        if not len(self.labels):
            return self.project.saved.calibration_for(self.model.task)
        if not self.folds:
            return None
        learners = cross_validation(self.folds, self.model, self.labels, self.project.seed)
        outputs = Outputs.joined([self.model.outputs(*each) for each in learners], self.folds)
        left_out = self.labels.take(np.sort(np.concatenate(self.folds)))
        return Calibration.fit(self.model.task, left_out, outputs)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.model, self.labels, self.project.seed)

    def fitted(self, to_read: pa.Table | None = None, times: float = 1) -> TrainedModel:
        """It says how long that will take, with so many readings of the examples `to_read`."""
        seed, folder = self.project.seed, self.project.kept_model
        if folder and (kept := ModelMetadata.of(folder)).fingerprint == self.fingerprint:
            log.info("%s is the model of these labels, so nothing is trained", folder)
            model = self.model.starting_from(folder)
            with forecast(model, seed, self.labels[:0], [], to_read, times):
                return TrainedModel(model, model.trained(self.labels[:0], seed), kept.calibration)
        sizes = [len(self.labels), *self.fold_sizes]
        with forecast(self.model, seed, self.labels, sizes, to_read, times):
            return TrainedModel(
                self.model, self.model.trained(self.labels, seed), self.calibration()
            )

    def save(self, folder: Path) -> None:
        project, experiment, fitted = self.project, self.model.experiment, self.fitted()
        if self.calibrates and not fitted.calibration:
            log.warning("warning: %s", TOO_FEW)
        saved = ModelMetadata(
            task=experiment.task,
            settings=settings_to_keep(experiment, project.settings),
            calibration=fitted.calibration,
            started_from=start_as_seen_from(folder, experiment.model),
            fingerprint=self.fingerprint if self.calibrates else None,
            trained_on=sorted({*project.saved.trained_on, *self.keys_of(self.labels)}),
        )
        about = card(self.model.task, len(self.labels), project.seed, fitted.calibration)
        folder.mkdir(parents=True, exist_ok=True)
        # File by file, so that whatever else is in the folder stays.
        with TemporaryDirectory(dir=folder, prefix=".partial-") as scratch:
            fitted.learner.export(Path(scratch))
            saved.write(Path(scratch))
            Path(scratch, card_path(folder).name).write_text(about, "utf-8")
            # What describes the weights comes after them, and never outlasts them.
            (folder / METADATA_FILE).unlink(missing_ok=True)
            for file in sorted(
                Path(scratch).iterdir(), key=lambda file: file.name == METADATA_FILE
            ):
                file.replace(folder / file.name)


def save_model(project: BaseProject, folder: Path, force: bool, calibrate: bool) -> None:
    experiment = project.experiment()
    check_model_folder(folder, Path(experiment.model).expanduser(), force)
    ledger = project.ledger(experiment)
    ledger.report_problems()
    if not len(labels := training_labels(ledger)):
        raise InputError("no labels to train on: give a file with some filled in")
    Trainer(project, Model.for_labels(experiment, labels), labels, calibrate).save(folder)


def check_model_folder(folder: Path, start: Path, force: bool) -> None:
    if folder.is_file():
        raise InputError(f"{folder}: is a file: name a folder for the model")
    if folder.is_dir() and start.is_dir() and folder.samefile(start):
        raise InputError(f"{folder}: is the starting model, which is never changed: name another")
    if folder.is_dir() and any(folder.iterdir()) and not force:
        raise InputError(f"{folder}: exists: name another, or add --force to replace its model")


def folds_of(
    labels: pa.Table, grouping: str, count: int, seed: int, learnt: np.ndarray | None = None
) -> list[np.ndarray]:
    """For each training, the rows that it leaves out, which are whole groups.

    The starting model has already `learnt` some labels, which can therefore test nothing.
    """
    groups = group_numbers(labels, grouping)
    fresh = np.setdiff1d(groups, [] if learnt is None else groups[learnt])
    shuffled = np.random.default_rng(seed).permutation(fresh)
    return [np.flatnonzero(np.isin(groups, shuffled[at::count])) for at in range(count)]


def cross_validation(
    folds: list[np.ndarray], model: Model, labels: pa.Table, seed: int
) -> Iterator[tuple[Learner, pa.Table]]:
    """For each fold, a learner that was trained on all other labels, and the fold's own."""
    for rows in folds:
        others = np.delete(np.arange(len(labels)), rows)
        yield model.trained(labels.take(others), seed), labels.take(rows)
