"""Linear layers in fp32 for AMD's processors, where MKL, PyTorch's choice, is not the quickest."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from alqa.tasks.neural.precision import PROCESSOR

FEWEST_ROWS = 128
"""For fewer, the detour costs more than it saves."""


def quickest_linear() -> Callable[..., Tensor]:
    if "AMD" not in PROCESSOR.get("cpu_name", ""):
        return functional.linear
    return onednn_linear if PROCESSOR.get("avx512_f") else blas_linear


def is_worth_a_detour(rows: Tensor) -> bool:
    is_fp32 = rows.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    return is_fp32 and len(rows) >= FEWEST_ROWS


def onednn_linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Where two `QuickKernels` are entered, the inner one has converted `input`."""
    rows = input.reshape(-1, input.shape[-1])
    if rows.is_mkldnn or not is_worth_a_detour(rows):
        return functional.linear(input, weight, bias)
    product = functional.linear(rows.to_mkldnn(), weight, bias).to_dense()
    return product.unflatten(0, input.shape[:-1])


def blas_linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Through NumPy's OpenBLAS, on one thread only: more would compete with PyTorch's own."""
    rows = input.reshape(-1, input.shape[-1])
    if torch.get_num_threads() > 1 or not is_worth_a_detour(rows):
        return functional.linear(input, weight, bias)
    product = BlasProduct.apply(rows.contiguous(), weight)
    return (product if bias is None else product.add_(bias)).unflatten(0, input.shape[:-1])


class BlasProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor) -> Tensor:
        rows_train, weight_trains = context.needs_input_grad
        context.save_for_backward(rows if weight_trains else None, weight if rows_train else None)
        return multiplied(rows, weight.T)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor | None]:
        rows, weight = context.saved_tensors
        gradient = gradient.contiguous()
        return (
            None if weight is None else multiplied(gradient, weight),
            None if rows is None else multiplied(gradient.T, rows),
        )


def multiplied(left: Tensor, right: Tensor) -> Tensor:
    product = left.new_empty(len(left), right.shape[1])
    with np.errstate(all="ignore"):  # The training loop reports a divergence, in its own words.
        np.matmul(left.detach().numpy(), right.detach().numpy(), out=product.numpy())
    return product
