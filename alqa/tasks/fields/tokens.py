"""Tokenising each text once, however many questions are asked of it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from alqa.tasks.qa.tokens import AnswerCoverage, Encoder
from alqa.tasks.qa.windows import Tokens


class TextEncoder(Encoder):
    """Adds `context_ids`, and those tokens' `starts` and `ends`."""

    def __call__(self, examples: pa.Table) -> pa.Table:
        return self.with_context_tokens(examples, "text")


class ValueCoverage(AnswerCoverage):
    noun = "value"
    column = "text"

    def answered(self, encoded: pa.Table, tokenizer: Any) -> Iterator[Tokens]:
        questions = {
            field: np.array(tokenizer(question, add_special_tokens=False)["input_ids"])
            for field, question in self.experiment.questions.items()
        }
        columns = (encoded[name] for name in ("values", "context_ids", "starts", "ends"))
        for values, *lists in zip(*columns, strict=True):
            context, starts, ends = (each.values.to_numpy() for each in lists)
            for each in values.as_py():
                yield Tokens(questions[each["field"]], context, starts, ends, each["spans"])
