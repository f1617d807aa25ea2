"""A user's own code. An edit to it changes the recorded fingerprints."""

import zlib

import numpy as np

from alqa import needs


def shortness(example, prediction):
    return 1 / (1 + len(prediction) + len(example["id"]))


def ask(example, word: int = 0):
    return "SKIP" if "rye" in example["text"] else example["text"].split()[word]


def fill_in(example):
    return {"day": "Monday" if "Monday" in example["text"] else None}


def at_random(*evidence):
    """Any change to the evidence gives other scores."""
    seed = zlib.crc32(repr([np.asarray(each).tolist() for each in evidence]).encode())
    return np.random.default_rng(seed).random(len(evidence[0]))


@needs(
    *("ids", "round", "texts", "words", "labelled_texts", "labelled_labels"),
    *("probs", "member_probs", "embeddings", "labelled_embeddings"),
)
def reads_much(e):
    described = e.ids, e.round, e.texts, e.words, e.labelled_texts, e.labelled_labels
    return at_random(*described, e.probs, e.member_probs, e.embeddings, e.labelled_embeddings)


@needs("contexts", "labelled_contexts", "probs")
def reads_contexts(e):
    return at_random(e.contexts, e.labelled_contexts, e.probs)


class Nearest:
    """Predicts the class of the nearest labelled text, by the counts of some letters."""

    one_job = False

    def __init__(self, seed, letters: str = "ae"):
        self.seed, self.letters = seed, letters

    def encode(self, examples):
        texts = examples["text"].to_pylist()
        return {"counts": [[text.count(each) for each in self.letters] for text in texts]}

    def fit(self, examples, seed, unlabelled):
        points = self.embeddings(examples)
        rng = np.random.default_rng([self.seed, seed, len(unlabelled())])
        self.points = points + rng.normal(size=points.shape)
        self.labels = np.array(examples["label"].to_pylist())

    def embeddings(self, examples):
        return np.array(examples["counts"].to_pylist(), float)

    def probs(self, examples):
        nearness = 1 / ((self.embeddings(examples)[:, None] - self.points) ** 2).sum(axis=-1)
        return nearness / nearness.sum(axis=1, keepdims=True)

    def predict(self, examples):
        return self.labels[self.probs(examples).argmax(axis=1)]

    def save(self, folder):
        np.savez(folder / "state.npz", points=self.points, labels=self.labels)

    def load(self, folder):
        with np.load(folder / "state.npz") as state:
            self.points, self.labels = state["points"], state["labels"]
