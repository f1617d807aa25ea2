"""Check a reader, and tokenise questions and contexts once. Windows are slices of those tokens."""

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from transformers import MODEL_FOR_QUESTION_ANSWERING_MAPPING, AutoTokenizer

from alqa.core.errors import InputError
from alqa.core.settings import Experiment
from alqa.tasks.neural.model_checks import inspect_model
from alqa.tasks.qa.settings import QaExperiment

TOKENS = pa.list_(pa.int32())


def load_tokenizer(model: Path) -> Any:
    # A "[SEP]" or "</s>" in a context is text, and must not end it.
    return AutoTokenizer.from_pretrained(model, split_special_tokens=True)


class Encoder:
    """Adds `question_ids`, `context_ids`, and the context tokens' `starts` and `ends`."""

    def __init__(self, experiment: Experiment, model: Path) -> None:
        self.tokenizer = load_tokenizer(model)

    def __call__(self, examples: pa.Table) -> pa.Table:
        options = {"add_special_tokens": False, "verbose": False}
        questions = [question.strip() for question in examples["question"].to_pylist()]
        contexts = pc.unique(examples["context"])
        texts = contexts.to_pylist()
        tokens = self.tokenizer(texts, return_offsets_mapping=True, **options)
        offsets = [
            [trim(text, start, end) for start, end in pairs]
            for text, pairs in zip(texts, tokens["offset_mapping"], strict=True)
        ]
        which = pc.index_in(examples["context"], contexts).combine_chunks()
        for row, context in enumerate(which.to_pylist()):
            if not any(start < end for start, end in offsets[context]):
                raise InputError(
                    f"example '{examples['id'][row]}' has an empty context: fill it in or remove it"
                )
        by_context = {
            "context_ids": tokens["input_ids"],
            "starts": [[start for start, _ in pairs] for pairs in offsets],
            "ends": [[end for _, end in pairs] for pairs in offsets],
        }
        for name, values in by_context.items():
            examples = examples.append_column(name, pa.array(values, TOKENS).take(which))
        question_ids = self.tokenizer(questions, **options)["input_ids"]
        return examples.append_column("question_ids", pa.array(question_ids, TOKENS))


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """Some tokenizers count the space before a word as part of it."""
    while start < end and text[start].isspace():
        start += 1
    return start, end


def check_model(folder: Path, experiment: QaExperiment) -> None:
    """Refuse a model that cannot answer questions as the study asks."""
    name = experiment.model
    kinds = MODEL_FOR_QUESTION_ANSWERING_MAPPING
    tokenizer, longest = inspect_model(folder, name, kinds, "extract answers")
    if not tokenizer.is_fast or tokenizer.cls_token is None:
        raise InputError(
            f"model '{name}' is not an encoder with a fast tokenizer: name one such as RoBERTa"
        )
    if experiment.windows.length > longest:
        raise InputError(
            f"model '{name}' reads {longest} tokens: set windows.length to at most that"
        )
