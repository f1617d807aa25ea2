"""Real text and models, read with nothing but torch, transformers and numpy."""

import gzip
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoConfig, AutoTokenizer, logging

from alqa.tasks.neural.hardware import DEVICE, has_bf16


class Question(NamedTuple):
    text: str
    context: str
    start: int
    end: int


def data_file(options: Namespace, name: str) -> Path:
    if not (path := options.data_dir / name).is_file():
        sys.exit(f"{path} is missing: docs/data.md says where to get it; or give --data-dir")
    return path


def mrqa(options: Namespace, name: str) -> Iterator[tuple[Question, dict[str, Any]]]:
    """Each question with its first listed span, and its record in the file."""
    with gzip.open(data_file(options, name)) as lines:
        for passage in map(json.loads, lines):
            for each in passage.get("qas", []):
                start, last = each["detected_answers"][0]["char_spans"][0]
                yield Question(each["question"].strip(), passage["context"], start, last + 1), each


def questions(options: Namespace, name: str) -> list[Question]:
    return [question for question, _ in mrqa(options, f"mrqa/dev/{name}.jsonl.gz")]


def sentences(options: Namespace, language: str = "en") -> list[str]:
    path = data_file(options, f"multi_domain/medical/dev.{language}")
    return path.read_text("utf-8").rstrip("\n").split("\n")


def spread(lengths: list[int], size: float) -> list[int]:
    """Rows at even quantiles of length, in file order: a small sample with the whole's lengths."""
    count = min(max(round(size), 2), len(lengths))
    quantiles = ((np.arange(count) + 0.5) / count * len(lengths)).astype(int)
    return sorted(np.argsort(lengths, kind="stable")[quantiles])


def sample(examples: list[Question], size: float) -> list[Question]:
    return [examples[row] for row in spread([len(each.context) for each in examples], size)]


def load(auto_model: Any, name: str, options: Namespace) -> tuple[Any, Any]:
    """A model and its tokenizer."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.manual_seed(0)
    if options.random_weights:
        model = auto_model.from_config(AutoConfig.from_pretrained(name))
    else:
        model = auto_model.from_pretrained(name, dtype=torch.float32)
    return model.to(DEVICE).eval(), AutoTokenizer.from_pretrained(name)


def precisions() -> list[str]:
    """bf16 only where the hardware has it: emulated, it is slower than fp32."""
    return ["fp32", "bf16"] if has_bf16() else ["fp32"]
