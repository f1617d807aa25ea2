"""Check a translator, and tokenise sources and targets once."""

import warnings
from pathlib import Path

import pyarrow as pa
from transformers import MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING, AutoTokenizer

from alqa.core.errors import InputError
from alqa.tasks.neural.model_checks import inspect_model
from alqa.tasks.translation.languages import prefix_for, set_languages
from alqa.tasks.translation.settings import TranslationExperiment

TOKENS = pa.list_(pa.int32())

# Marian's tokenizer asks for it, and then tokenises without it.
warnings.filterwarnings("ignore", "Recommended: pip install sacremoses")


class Encoder:
    """Adds `input_ids` and `label_ids`."""

    def __init__(self, experiment: TranslationExperiment, model: Path) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(model, split_special_tokens=True)
        set_languages(self.tokenizer, experiment)
        self.limit = {"truncation": True, "max_length": experiment.generation.max_tokens}
        self.prefix = prefix_for(self.tokenizer, model, experiment)

    def __call__(self, examples: pa.Table) -> pa.Table:
        sources = [self.prefix + source for source in examples["source"].to_pylist()]
        tokens = self.tokenizer(sources, text_target=examples["target"].to_pylist(), **self.limit)
        examples = examples.append_column("input_ids", pa.array(tokens["input_ids"], TOKENS))
        return examples.append_column("label_ids", pa.array(tokens["labels"], TOKENS))


def check_model(folder: Path, experiment: TranslationExperiment) -> None:
    name = experiment.model
    _, longest = inspect_model(folder, name, MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING, "translate")
    if experiment.generation.max_tokens > longest:
        raise InputError(
            f"model '{name}' reads {longest} tokens: set generation.max_tokens to at most that"
        )
