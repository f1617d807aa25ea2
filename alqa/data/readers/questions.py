"""What the formats of question answering share: validation, and spans that hold their answer."""

import re
from collections.abc import Iterable
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from alqa.errors import InputError

Span = tuple[int, int]
"""[start, end) in characters of the context."""


class Record(BaseModel):
    """An object of a JSON format. Keys that are not declared are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @classmethod
    def from_json(cls, text: str, place: str, layout: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            key = "".join(f"[{k}]" if isinstance(k, int) else f".{k}" for k in fault["loc"])
            problem = "missing" if fault["type"] == "missing" else fault["msg"]
            if "\n" not in text:  # `place` names the line
                problem = problem.replace("line 1 column", "column")
            parts = (place, key.lstrip("."), problem, layout)
            raise InputError(": ".join(filter(None, parts))) from None


def occurrences(answer: str, context: str) -> list[Span]:
    return [match.span() for match in re.finditer(re.escape(answer), context)]


def trimmed(span: Span, context: str) -> Span:
    text = context[span[0] : span[1]]
    start = span[1] - len(text.lstrip())
    return start, start + len(text.strip())


def example(
    place: str,
    own_id: str | None,
    question: str,
    context: str,
    answers: Iterable[str],
    spans: Iterable[Span],
) -> dict[str, Any]:
    """One row of the task's schema."""
    for name, text in {"question": question, "context": context}.items():
        if not text.strip():
            raise InputError(f"{place}: the {name} is empty: fill it in, or remove the question")
    answers = list(dict.fromkeys(filter(None, map(str.strip, answers))))
    spans = sorted({trimmed(span, context) for span in spans})
    if answers and not spans:
        raise InputError(
            f"{place}: the answer {answers[0]!r:.60} is not in the context: copy it from there"
        )
    return {
        "id": (own_id or "").strip() or None,
        "question": question.strip(),
        "context": context,
        "answers": answers or list(dict.fromkeys(context[start:end] for start, end in spans)),
        "spans": spans,
    }
