"""Checks on a fetched model that every task with a transformer makes."""

from collections.abc import Container
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoTokenizer

from alqa.core.errors import InputError


def inspect_model(folder: Path, name: str, kinds: Container[type], purpose: str) -> tuple[Any, int]:
    """The tokenizer and the longest input of a model whose architecture is among `kinds`."""
    try:
        config = AutoConfig.from_pretrained(folder)
        tokenizer = AutoTokenizer.from_pretrained(folder)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0].replace(str(folder), name)
        raise InputError(f"model '{name}' does not load ({cause}): name another") from None
    if type(config) not in kinds:
        raise InputError(
            f"model '{name}' ({config.model_type}) cannot {purpose}: name one that can"
        )
    # With no tokenizer files, transformers builds one that knows the special tokens alone.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"model '{name}' has no tokenizer: save one into its folder")
    positions = getattr(config, "max_position_embeddings", None) or tokenizer.model_max_length
    return tokenizer, min(positions, tokenizer.model_max_length)
