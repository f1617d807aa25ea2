"""Where, and in which precision, models run."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import torch
from torch.nn import functional

from alqa.tasks.neural.allocator import keep_few_kernels, keep_freed_memory
from alqa.tasks.neural.int8 import Int8Linear
from alqa.tasks.neural.kernels import QuickKernels
from alqa.tasks.neural.precision import in_effect

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
BATCH_TOKENS = 32_768 if DEVICE.type == "cuda" else 2_048
"""Tokens to a batch at inference. A processor is quickest on what fits its caches."""
TRAINING_STATES = math.inf if DEVICE.type == "cuda" else 8 * 512 * 6 * 768
"""Tokens × layers × hidden size, in one backward pass: some 5 GB.

A GPU says when its memory runs out. On a processor, the system ends the process.
"""

# Some CUDA kernels sum in whatever order their threads finish, unless told otherwise.
# With `warn_only`, the backward pass of attention would still do so.
if DEVICE.type == "cuda":
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    torch.use_deterministic_algorithms(True)
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
else:
    keep_freed_memory()
    keep_few_kernels()


@contextmanager
def computing(precision: str) -> Iterator[None]:
    """Around a model's forward pass. With gradients, int8 is fp32."""
    precision = in_effect(precision)
    in_int8 = precision == "int8" and not torch.is_grad_enabled()
    products = {functional.linear: Int8Linear()} if in_int8 else None
    with (
        torch.autocast(DEVICE.type, torch.bfloat16, enabled=precision == "bf16"),
        QuickKernels(products) if DEVICE.type == "cpu" else nullcontext(),
    ):
        yield
