"""A learner whose every output is drawn from a checksum of all that it has been given.

It computes the same on any machine, and shows any change in what a stage hands to a learner.
"""

import zlib
from dataclasses import replace

import numpy as np
import pyarrow as pa

from alqa.core.learner import EMBEDDINGS, MEMBERS, PREDICTIONS, LearnerSpec, Pass
from alqa.tasks.catalogue import task_of
from tests.versions.inputs import DAYS, GOODS, VERBS

PROBE = LearnerSpec(
    code=f"{__name__}:Probe",
    passes={
        "plain": Pass(f"{__name__}:plain", ("probs", "nll")),
        "members": Pass(f"{__name__}:members", ("member_probs",), "plain", MEMBERS),
        "predictions": PREDICTIONS,
    },
    encoder=f"{__name__}:encoder",
    embed=f"{__name__}:embed",
    can_pretrain=True,
    caches_frozen_layers=True,
)
PROBE_IN_ONE_JOB = replace(
    PROBE,
    passes=PROBE.passes | {"plain": Pass(f"{__name__}:plain", ("probs", "nll", *EMBEDDINGS))},
    embed=None,
    one_job=True,
)
STATE = "state.txt"
TRAININGS = set()
"""Their checksums, as those on folds are never saved."""


def checksum(*values):
    plain = [each.to_pylist() if isinstance(each, pa.Table) else each for each in values]
    return zlib.crc32(ascii(plain).encode())


class Probe:
    def __init__(self, experiment, base, checkpoint, seed):
        self.task = task_of(experiment)
        saved = [each / STATE for each in (base, checkpoint) if each and (each / STATE).exists()]
        self.state = checksum(seed, *(path.read_text() for path in saved))

    def fit(self, examples, training, seed, resume=None, unlabelled=None):
        rest, updates = unlabelled and unlabelled(), (training.epochs, training.min_updates)
        self.state = self.trained = checksum(self.state, examples, rest, updates, seed)
        TRAININGS.add(self.state)

    def average(self, share):
        self.state = checksum(self.trained, share)

    def write_cache(self, tables, folder):
        self.state = checksum(self.state, *tables)
        self.save(folder)

    def read_cache(self, folder):
        self.state = checksum(self.state, (folder / STATE).read_text())

    def save(self, folder):
        folder.mkdir(exist_ok=True)
        (folder / STATE).write_text(str(self.state))

    export = save

    def predict(self, examples):
        """Right now and then, so that the arms have scores to compare."""
        rng, found = np.random.default_rng(self.state), []
        for row in examples.to_pylist():
            text = row[list(self.task.columns.inputs)[-1]]
            named = [each for each in (*GOODS, *DAYS) if each in text]
            guess = {
                "qa": rng.choice(named),
                "fields": {"product": rng.choice(named)},
                "translation": " ".join([*text.split()[:3:2], GOODS[named[0]], "am"])
                + f" {rng.choice(list(DAYS.values()))}",
                "text_classification": rng.choice([VERBS[text.split()[1]], "order"]),
            }
            found.append(self.task.as_prediction(guess[self.task.experiment.task]))
        return found


def encoder(experiment, folder):
    """One column is made from the labels, as a translator's is."""

    def encode(examples):
        labels = examples.select(list(task_of(experiment).columns.labels)).to_pylist()
        tokens = examples.append_column("tokens", [list(map(checksum, examples["id"].to_pylist()))])
        return tokens.append_column("label_tokens", [list(map(checksum, labels))])

    return encode


def embed(examples, experiment, encoder):
    return np.random.default_rng(checksum(examples)).random((len(examples), 3), np.float32)


def plain(probe, request):
    seed = checksum(probe.state, request.unlabelled, request.labelled)
    chance = np.random.default_rng(seed).random(len(request.unlabelled))
    found = {"probs": np.c_[chance, 1 - chance], "nll": chance}
    tables = zip(EMBEDDINGS, (request.unlabelled, request.labelled), strict=True)
    return found | {
        name: embed(table, None, None) for name, table in tables if probe.task.learner.one_job
    }


def members(probe, request):
    rng = np.random.default_rng(checksum(request.seed, request.earlier["nll"].tolist()))
    chance = rng.random((len(request.unlabelled), probe.task.experiment.scoring.members))
    return {"member_probs": np.stack([chance, 1 - chance], axis=-1)}
