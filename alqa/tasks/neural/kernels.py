"""Quicker forms of the operations on which a processor spends most of a transformer's time."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from alqa.tasks.neural.matmul import quickest_linear

WEIGHTS_IN_CACHE = 2**18
"""Of attention, at a time."""

Replacements = Mapping[Callable[..., Any], Callable[..., Any]]


class Replacing(TorchFunctionMode):
    """While this is entered, any model's own code calls the replacements of PyTorch's functions."""

    def __init__(self, replacements: Replacements) -> None:
        super().__init__()
        self.replacements = replacements

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        return self.replacements.get(func, func)(*args, **(kwargs or {}))


class QuickKernels(Replacing):
    def __init__(self, more: Replacements | None = None) -> None:
        super().__init__({**REPLACEMENTS, **(more or {})})


def kept(like: Tensor, p: float) -> Tensor:
    """Ones, and zeros with a probability within 2⁻¹⁷ of `p`. It follows `torch.manual_seed`.

    PyTorch draws a whole random number for each element, where 16 bits will do.
    """
    generator = np.random.SFC64(int(torch.randint(2**62, ())))
    draws = generator.random_raw(like.numel() // 4 + 1).view(np.uint16)[: like.numel()]
    mask = (draws >= round(p * 2**16)).view(np.uint8)
    return torch.from_numpy(mask).view(like.shape).to(like.dtype)


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    if inplace or not (training and 0 < p < 1):
        return functional.dropout(input, p, training, inplace)
    return input * kept(input, p) / (1 - p)


def attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """PyTorch's fused attention has no dropout on a processor, and its fallback is slow.

    A few sequences at a time, their (heads, T, T) weights stay in the processor's cache.
    """
    if not 0 < dropout_p < 1 or is_causal or enable_gqa or query.ndim != 4:
        return functional.scaled_dot_product_attention(
            query, key, value, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa
        )
    query = query * (query.shape[-1] ** -0.5 if scale is None else scale)
    if attn_mask is None:
        attn_mask = query.new_zeros(())
    elif attn_mask.dtype == torch.bool:
        attn_mask = torch.where(attn_mask, 0.0, torch.finfo(query.dtype).min).to(query.dtype)
    biases = attn_mask.expand(*query.shape[:-1], key.shape[-2])
    outputs = []
    at_once = max(WEIGHTS_IN_CACHE // biases[0].numel(), 1)
    parts = (each.split(at_once) for each in (query, key, value, biases))
    for queries, keys, values, bias in zip(*parts, strict=True):
        weights = (queries @ keys.mT).add_(bias).softmax(-1)
        outputs.append((weights * kept(weights, dropout_p)) @ values)
    return torch.cat(outputs) / (1 - dropout_p)


REPLACEMENTS: Replacements = {
    functional.dropout: dropout,
    functional.scaled_dot_product_attention: attention,
    functional.linear: quickest_linear(),
}
