"""Tokenising sources and targets once, and warning of the characters that get no token."""

import warnings
from collections import Counter
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from alqa.core.errors import InputError, counted, inflected
from alqa.core.learner import Coverage
from alqa.tasks.neural.tokenizer import MOST_LISTED, TOKEN_IDS, load_tokenizer, printable
from alqa.tasks.translation.languages import prefix_for, set_languages
from alqa.tasks.translation.settings import TranslationExperiment

# Marian's tokenizer asks for it, and then tokenises without it.
warnings.filterwarnings("ignore", "Recommended: pip install sacremoses")


class Encoder:
    """Adds `input_ids` and `label_ids`."""

    def __init__(self, experiment: TranslationExperiment, model: Path) -> None:
        from transformers import MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING as TRANSLATORS

        name = experiment.model
        self.tokenizer, longest = load_tokenizer(model, name, TRANSLATORS, "translate")
        if experiment.generation.max_tokens > longest:
            raise InputError(
                f"model '{name}' reads {longest} tokens: set generation.max_tokens to at most that"
            )
        set_languages(self.tokenizer, experiment)
        self.limit = {"truncation": True, "max_length": experiment.generation.max_tokens}
        self.prefix = prefix_for(self.tokenizer, model, experiment)

    def __call__(self, examples: pa.Table) -> pa.Table:
        sources = [self.prefix + source for source in examples["source"].to_pylist()]
        tokens = self.tokenizer(sources, text_target=examples["target"].to_pylist(), **self.limit)
        examples = examples.append_column("input_ids", pa.array(tokens["input_ids"], TOKEN_IDS))
        return examples.append_column("label_ids", pa.array(tokens["labels"], TOKEN_IDS))


class CharacterCoverage(Coverage):
    def count(self, encoded: pa.Table, model: Path) -> dict[str, Any]:
        tokenizer = Encoder(self.experiment, model).tokenizer
        unknown = tokenizer.unk_token_id

        @cache
        def is_lost(character: str, side: str) -> bool:
            return unknown in tokenizer(**{side: character}, add_special_tokens=False)["input_ids"]

        lost, sentences = Counter[str](), set()
        sides = ("text", "source", "input_ids"), ("text_target", "target", "label_ids")
        for side, texts, tokens in sides if unknown is not None else ():
            is_unknown = pc.equal(pc.list_flatten(encoded[tokens]), unknown)
            for row in pc.list_parent_indices(encoded[tokens]).filter(is_unknown).unique():
                characters = dict.fromkeys(encoded[texts][row.as_py()].as_py())
                if own := [each for each in characters if is_lost(each, side)]:
                    lost.update(own)
                    sentences.add(row.as_py())
        commonest = [character for character, _ in lost.most_common()]
        return {"lost": commonest, "affected": len(sentences), "sentences": len(encoded)}

    def warnings(self, counts: Mapping[str, Any], where: str, trained: bool) -> list[str]:
        if not (lost := counts["lost"]):
            return []
        named, affected = printable(lost[:MOST_LISTED]), counts["affected"]
        more = f" and {len(lost) - MOST_LISTED:,} more" if len(lost) > MOST_LISTED else ""
        return [
            f"{affected:,} of {counted(counts['sentences'], 'sentence')} in {where} "
            f"{inflected(affected, 'holds', 'hold')} characters that model "
            f"'{self.experiment.model}' can neither read nor write ({named}{more}): "
            "if they matter, name a model whose tokenizer has them"
        ]
