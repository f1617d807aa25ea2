"""The texts that a model cannot read, and the gold answers that it cannot give as marked."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from alqa.core.survey import Survey, share
from alqa.tasks.qa.windows import Tokens, cut, gold_tokens, tokens_of, trainable_windows

TEXTS_CHECKED, NAMED = 1_000, 12
MOST_UNKNOWN = 0.05
"""Of the tokens. Any text has a few, and an answer is copied from it with them."""


class AnswerSurvey(Survey):
    noun = "answers"
    column = "context"

    def answered(self, encoded: pa.Table, tokenizer: Any) -> Iterator[Tokens]:
        """Each question that has an answer."""
        return (each for each in tokens_of(encoded, answers=None) if each.spans)

    def survey(self, encoded: pa.Table, model: Path) -> dict[str, Any]:
        """An answer with several accepted forms is as good as the best."""
        from alqa.tasks.qa.tokens import load_tokenizer  # Wording the warnings needs no torch.

        tokenizer, settings = load_tokenizer(model), self.experiment.windows
        lengths, unheld, inexact = Counter[int](), 0, 0
        for each in self.answered(encoded, tokenizer):
            gold = gold_tokens(each.spans, each.starts, each.ends)
            sizes = gold[:, 1] - gold[:, 0] + 1
            lengths[int(sizes.min()) if len(sizes) else 0] += 1
            inexact += not any([each.starts[a], each.ends[b]] in each.spans for a, b in gold)
            # What is no longer than the overlap lies whole in some window.
            if not len(sizes) or sizes.max() > settings.overlap:
                first = [each._replace(spans=each.spans[:1])]
                unheld += not trainable_windows(cut(first, tokenizer, settings), first)
        by_length = [list(each) for each in sorted(lengths.items())]
        counts = {"lengths": by_length, "unheld": unheld, "inexact": inexact}
        return counts | self.unreadable(encoded[:TEXTS_CHECKED], tokenizer)

    def unreadable(self, encoded: pa.Table, tokenizer: Any) -> dict[str, Any]:
        """The share of unknown tokens and their commonest characters, if it is high."""
        ids = pc.list_flatten(encoded["context_ids"]).to_numpy()
        share = float((ids == tokenizer.unk_token_id).sum() / max(len(ids), 1))
        if share <= MOST_UNKNOWN:
            return {}
        characters = Counter("".join(encoded[self.column].unique().to_pylist()))
        lost = (
            character
            for character, _ in characters.most_common()
            if tokenizer.unk_token in tokenizer.tokenize(character)
        )
        return {"unknown": share, "lost": list(islice(lost, NAMED))}

    def warnings(self, survey: Mapping[str, Any], where: str, trained: bool) -> list[str]:
        windows, lengths = self.experiment.windows, dict(survey["lengths"])
        longest, lines = max(lengths, default=0), []
        among = partial(share, total=sum(lengths.values()), things=f"{self.noun} in {where}")
        if unknown := survey.get("unknown"):
            named = " ".join(each if each.isprintable() else ascii(each) for each in survey["lost"])
            lines.append(
                f"model '{self.experiment.model}' cannot read {unknown:.0%} of the tokens in "
                f"{where}{named and f' ({named})'}: name a model made for the language"
            )
        if long := sum(count for length, count in lengths.items() if length > windows.answer):
            lines.append(
                f"{among(long)} are longer than windows.answer ({windows.answer} tokens), so "
                f"the model cannot give them whole: raise it (the longest has {longest:,})"
            )
        if trained and survey["unheld"]:
            lines.append(
                f"{among(survey['unheld'])} lie whole in no window, and are not trained on: "
                f"raise windows.overlap ({windows.overlap} tokens) to their length, and "
                f"windows.length ({windows.length}) if need be, or mark shorter ones"
            )
        if survey["inexact"]:
            lines.append(
                f"{among(survey['inexact'])} start or end inside one of the model's tokens, "
                "which it can only give whole: if that is many, try a model made for the language"
            )
        return lines
