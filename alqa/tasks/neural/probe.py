"""A program that prints, as JSON, this machine's working GPU and its quickest precision."""

import json

import torch

from alqa.tasks.neural.hardware import DEVICE
from alqa.tasks.neural.precision import quickest

IS_GPU = DEVICE.type == "cuda"


def working_gpu() -> str | None:
    """Its name. torch also finds a card for which this build has no kernels."""
    try:
        return torch.cuda.get_device_name() if IS_GPU and torch.ones(1, device=DEVICE) else None
    except RuntimeError:
        return None


if __name__ == "__main__":
    print(json.dumps({"quickest": quickest(), "gpu": working_gpu()}))
