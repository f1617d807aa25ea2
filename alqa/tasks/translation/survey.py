"""The characters that a model's tokenizer has no token for."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from alqa.core.survey import Survey, share
from alqa.tasks.translation.tokens import Encoder

NAMED = 12


class CharacterSurvey(Survey):
    def survey(self, encoded: pa.Table, model: Path) -> dict[str, Any]:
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

    def warnings(self, survey: Mapping[str, Any], where: str, trained: bool) -> list[str]:
        if not (lost := survey["lost"]):
            return []
        named = " ".join(each if each.isprintable() else ascii(each) for each in lost[:NAMED])
        more = f" and {len(lost) - NAMED:,} more" if len(lost) > NAMED else ""
        return [
            f"{share(survey['affected'], survey['sentences'], 'sentences')} in {where} hold "
            f"characters that model '{self.experiment.model}' can neither read nor write "
            f"({named}{more}): if they matter, name a model whose tokenizer has them"
        ]
