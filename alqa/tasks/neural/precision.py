"""Which number formats this machine has in its hardware."""

import torch

PROCESSOR = torch.cpu.get_capabilities()


def has_bf16() -> bool:
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return any(PROCESSOR.get(name) for name in ("amx_bf16", "avx512_bf16"))


def has_int8() -> bool:
    """On a GPU, and on other processors, int8 computes in fp32."""
    return not torch.cuda.is_available() and bool(PROCESSOR.get("avx2"))


def quickest() -> str:
    """What `auto` stands for. bf16 comes first, because it speeds up training too."""
    return "bf16" if has_bf16() else "int8" if has_int8() else "fp32"


def in_effect(precision: str) -> str:
    """What a model computes in, here, when it is asked for `precision`."""
    if precision == "auto":
        return quickest()
    return "fp32" if precision == "int8" and not has_int8() else precision


def precision_warning(precision: str) -> str | None:
    """A warning, if this machine lacks the format."""
    if precision == "bf16" and not has_bf16():
        return "this machine only emulates bf16, which is slower than fp32: set precision to auto"
    if precision == "int8" and not has_int8():
        return "this machine has no int8 products, so it computes in fp32: set precision to auto"
    return None
