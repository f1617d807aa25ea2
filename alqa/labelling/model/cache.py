"""The user's cache of what took long to compute, and the fingerprints that it is found by."""

import io
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import diskcache
import numpy as np
import pyarrow as pa
from platformdirs import user_cache_path

from alqa.core.errors import InputError
from alqa.core.files import md5
from alqa.core.plugins import named_files
from alqa.labelling.model.metadata import own_settings
from alqa.labelling.model.starting_model import Model
from alqa.tasks.neural.activation_cache import STORE
from alqa.tasks.neural.hub import model_files
from alqa.versions import parts
from alqa.versions.code import digest
from alqa.versions.table import Part, code_of

GIGABYTES = 5
ENTRY_BYTES = 1_024
"""Roughly, what the database adds to an array."""
FAILURES = (OSError, ValueError, EOFError, sqlite3.Error, diskcache.Timeout)
"""Of a disk that is full or read-only, or of a damaged cache. Each is a miss."""
TRAINING = (
    "alqa.loop.training",
    "alqa.labelling.model.training",
    "alqa.labelling.model.calibration",
)


class BytesOnly(diskcache.Disk):
    def fetch(self, mode: int, *entry: Any) -> bytes | None:
        """diskcache would unpickle what another program had stored as an object."""
        return None if mode == diskcache.core.MODE_PICKLE else super().fetch(mode, *entry)


class Store:
    """Arrays by key. The least recently used make way, but never one that this command has used.

    Otherwise a pool that does not fit would push out its own start, and nothing would be found.
    """

    def __init__(self, name: str, limit: int) -> None:
        self.folder = Path(os.environ.get("ALQA_CACHE") or user_cache_path("alqa"), name)
        self.limit = self.room = limit
        self.used: set[str] = set()

    @cached_property
    def cache(self) -> diskcache.Cache:
        (folder := self.folder.expanduser()).mkdir(mode=0o700, parents=True, exist_ok=True)
        policy = {"size_limit": self.limit, "eviction_policy": "least-recently-used"}
        return diskcache.Cache(folder, disk=BytesOnly, cull_limit=1, **policy)

    def get(self, key: str) -> np.ndarray | None:
        with suppress(*FAILURES):
            if stored := self.cache.get(key):
                array = np.load(io.BytesIO(stored))
                self.use(key, array)
                return array
        return None

    def put(self, key: str, array: np.ndarray) -> None:
        self.use(key, array)
        if self.room >= 0:
            np.save(file := io.BytesIO(), array, allow_pickle=False)
            with suppress(*FAILURES):
                self.cache.set(key, file.getvalue())
                if self.cache.volume() > self.limit:  # The one that made way was smaller.
                    self.cache.cull()

    def use(self, key: str, array: np.ndarray) -> None:
        self.room -= 0 if key in self.used else array.nbytes + ENTRY_BYTES
        self.used.add(key)


@contextmanager
def caching() -> Iterator[None]:
    """Around a labelling command: frozen layers keep their outputs in the user's cache."""
    given = os.environ.get("ALQA_CACHE_GB") or GIGABYTES
    try:
        limit = int(float(given) * 1e9)
    except (ValueError, OverflowError):
        raise InputError(f"ALQA_CACHE_GB is '{given}': set it to a number, such as 5") from None
    earlier = STORE.set(STORE.get() or (Store("frozen", limit) if limit > 0 else None))
    try:
        yield
    finally:
        STORE.reset(earlier)


def fingerprint(model: Model, *inputs: Any) -> str:
    """Of all that decides a trained model's answers, with further tables or plain values."""
    task, experiment, learner = model.task, model.experiment, model.task.learner
    used = [
        parts.learner(task, learner.code, learner.encoder, learner.predictor),
        Part("stage", "train", TRAINING),
        # The main metric chooses the threshold of abstaining, and nothing else.
        *([parts.metrics(task)] if task.predictor.may_abstain else []),
    ]
    keys = ("task", "learner", "training", "precision", *learner.decoding)
    keys += ("metric",) if task.predictor.may_abstain else ()
    settings = own_settings(experiment) | experiment.values_of(*keys)
    # These are read anew each time, as a notebook outlives an edit to them.
    own = [file for part in used for file in part.code if isinstance(file, Path)]
    options = experiment.learner.options if experiment.learner else {}
    files = [*map(md5, own), named_files(options, [Path(), *(file.parent for file in own[:1])])]
    stats = {path.name: path.stat() for path in model_files(model.base)} if model.base else {}
    weights = {name: (about.st_size, about.st_mtime_ns) for name, about in stats.items()}
    plain = [each.to_pydict() if isinstance(each, pa.Table) else each for each in inputs]
    _, versions, edits = code_of(tuple(used))
    return digest([versions, edits, files, weights, settings, plain])
