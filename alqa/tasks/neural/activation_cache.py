"""What frozen layers made of a text, kept on disk from one labelling command to the next.

An array is found by a digest of the weights, the code's version and the tokens that gave it, so
none is ever stale, and any can be deleted at any time.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

import numpy as np


class ArrayStore(Protocol):
    def get(self, key: str) -> np.ndarray | None: ...

    def put(self, key: str, array: np.ndarray) -> None: ...

    def version_of(self, code: Path) -> str:
        """The version of a file and its imports. An upgrade that computes the same keeps it."""


STORE: ContextVar[ArrayStore | None] = ContextVar("store", default=None)
"""A labelling command sets it. A study keeps such arrays among its results."""


class ActivationCache:
    """The outputs of a model's frozen part, which `purpose` tells from its other outputs."""

    def __init__(self, purpose: str, model: Any, trains: Iterable[Any] = ()) -> None:
        self._purpose, self._config = purpose, model.config
        # No output uses the pooler, which a checkpoint that lacks one draws anew at each loading.
        weights = (each for name, each in model.named_parameters() if "pooler" not in name)
        trained = set(trains)
        self._weights = [weight for weight in weights if weight not in trained]

    @cached_property
    def _digest(self) -> str:
        libraries = version("torch"), version("transformers"), self._weights[0].device.type
        digest = hashlib.sha256(repr((self._purpose, libraries)).encode())
        digest.update(self._config.to_json_string().encode())
        for weight in self._weights:
            digest.update(weight.detach().cpu().contiguous().numpy())
        return digest.hexdigest()

    def __call__(
        self,
        tokens: Sequence[np.ndarray],
        precision: str,
        compute: Callable[[list[int]], Iterable[np.ndarray]],
    ) -> list[np.ndarray]:
        """An array for each row of `tokens`. `compute` gives those of the rows not on disk."""
        if not (store := STORE.get()):
            return list(compute(list(range(len(tokens)))))
        code = store.version_of(Path(inspect.getfile(compute)))
        prefix = f"{self._digest} {code} {precision}".encode()
        keys = [
            hashlib.sha256(prefix + row.astype(np.int64).tobytes()).hexdigest()[:32]
            for row in tokens
        ]
        stored = enumerate(map(store.get, keys))
        found = {row: array for row, array in stored if array is not None}
        if missing := [row for row in range(len(keys)) if row not in found]:
            for row, array in zip(missing, compute(missing), strict=True):
                found[row] = array
                store.put(keys[row], array)
        return [found[row] for row in range(len(keys))]
