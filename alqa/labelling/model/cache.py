"""Results that took a training to get, kept in the user's cache by all that they depend on."""

import hashlib
import json
import os
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from platformdirs import user_cache_path

from alqa.labelling.model.starting_model import Model
from alqa.tasks.neural.activation_cache import STORE
from alqa.tasks.neural.hub import model_files
from alqa.tasks.neural.store import Store

LIMIT = 200_000_000
"""Bytes."""
NOT_OF_THE_MODEL = {"model", "seeds", "strategies", "filters", "budget", "scoring", "reading"}
PACKAGE = Path(__file__).parents[2]


def fingerprint(model: Model, *parts: Any) -> str:
    """Of a starting model with its settings and code, and of tables or plain values."""
    files = {path.name: path.stat() for path in model_files(model.base)}
    tags = {name: (about.st_size, about.st_mtime_ns) for name, about in files.items()}
    settings = model.experiment.model_dump(mode="json", exclude=NOT_OF_THE_MODEL)
    plain = [each.to_pydict() if isinstance(each, pa.Table) else each for each in parts]
    return hashlib.sha256(json.dumps([code(), tags, settings, plain]).encode()).hexdigest()[:32]


@cache
def code() -> str:
    digest = hashlib.sha256(repr([version("torch"), version("transformers")]).encode())
    for part in ("core", "tasks", "loop", "labelling"):
        for path in sorted((PACKAGE / part).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


class Memory:
    """Of JSON values. Its folder is its own, where a large pool's activations push nothing out."""

    def __init__(self) -> None:
        folder = Path(os.environ.get("ALQA_CACHE") or user_cache_path("alqa")).expanduser()
        self._store = Store(folder / "measured", LIMIT) if STORE.get() else None

    def get(self, key: str) -> Any:
        stored = self._store.get(key) if self._store else None
        return None if stored is None else json.loads(stored.tobytes())

    def put(self, key: str, value: Any) -> None:
        if self._store:
            self._store.put(key, np.frombuffer(json.dumps(value).encode(), np.uint8))
