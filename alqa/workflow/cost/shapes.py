"""The size of a transformer, from the names and shapes of its weights."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from safetensors import SafetensorError, safe_open

from alqa.tasks.neural.hub import model_files

LAYER = re.compile(r".*?\.\d+\.")


@dataclass(frozen=True)
class Shape:
    bytes: float
    """Of its files."""
    weights: float
    in_layers: float
    """The weights that a token is multiplied by, a decoder's output layer included."""
    layers: int
    hidden: int

    @classmethod
    def of(cls, tensors: Mapping[str, Sequence[int]], bytes: float) -> Self:
        sizes = {name: math.prod(shape) for name, shape in tensors.items()}
        layers = {name: found[0] for name in sizes if (found := LAYER.match(name))}
        vocabulary = max(sizes, key=sizes.__getitem__)
        decodes = any("decoder." in layer for layer in layers.values())
        in_layers = sum(sizes[name] for name in layers) + decodes * sizes[vocabulary]
        count = len(set(layers.values())) or 1
        return cls(bytes, sum(sizes.values()), in_layers, count, min(tensors[vocabulary]))

    def scaled_to(self, bytes: float) -> Self:
        share = bytes / self.bytes
        return replace(
            self, bytes=bytes, weights=share * self.weights, in_layers=share * self.in_layers
        )


BASE = Shape(bytes=500e6, weights=125e6, in_layers=85e6, layers=12, hidden=768)
"""RoBERTa-base's, which stands in for a model that is not at hand."""


def shape_in(folder: Path) -> Shape | None:
    """Only the files' headers are read. A damaged file is for the job that fetches it to report."""
    tensors: dict[str, list[int]] = {}
    try:
        size = sum(path.stat().st_size for path in model_files(folder))
        for path in folder.glob("model*.safetensors"):
            with safe_open(path, "numpy") as file:
                tensors |= {name: file.get_slice(name).get_shape() for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError):
        return None
    if tensors:
        return Shape.of(tensors, size)
    # Weights in torch's own format have no header.
    return BASE.scaled_to(size) if any(folder.glob("pytorch_model*.bin")) else None
