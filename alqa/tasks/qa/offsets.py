"""The texts and offsets of answers, in whatever shape a tool has stored them."""

from ast import literal_eval
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from alqa.core.errors import InputError
from alqa.core.items import FormattedNumber, Issues, check_text, text, typed_label
from alqa.core.labels import ResultValue
from alqa.core.words import splits_word
from alqa.tasks.qa.answers import whole_words

SPAN_KEYS = (("start", "end"), ("start_offset", "end_offset"))


def unpacked(cell: Any, context: str) -> Any:
    """What a table's cell stands for, unless it can be found in the context as it is."""
    if isinstance(cell, FormattedNumber) and not whole_words(text(cell), context):
        return float(cell)
    is_packed = isinstance(cell, str) and cell.lstrip().startswith(("[", "{"))
    if is_packed and not whole_words(cell.strip(), context):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            value = literal_eval(cell.strip())
            return value if isinstance(value, list | dict) else cell
    return cell


def resolved_spans(answer: Any, context: str, place: str, issues: Issues) -> Any:
    """The answer, with each object that has a start and an end read as a span of Label Studio."""
    if isinstance(answer, list):
        return [resolved_spans(each, context, place, issues) for each in answer]
    for start, end in SPAN_KEYS if isinstance(answer, dict) else ():
        if isinstance(answer.get(start), int) and isinstance(answer.get(end), int):
            span = ResultValue(start=answer[start], end=answer[end], text=text(answer.get("text")))
            found, at = text_and_start(span, context, place, issues)
            return {"text": found, "start": at}
    return answer


def texts_and_starts(answer: Any, start: Any) -> list[tuple[str, int | None]]:
    """Texts and starts, from a text, a list, or the hub's {text: […], answer_start: […]}."""
    if isinstance(answer, dict) and "text" in answer:
        own = (answer.get(key) for key in ("answer_start", "start", "start_offset"))
        return texts_and_starts(answer["text"], next((at for at in own if at is not None), start))
    starts = start if isinstance(start, list) else [start]
    if isinstance(answer, list):
        pairs = zip_longest(answer, starts[: len(answer)])
        return [pair for each, at in pairs for pair in texts_and_starts(each, at)]
    if (typed := typed_label(answer)).strip():
        check_text("answer", typed)
    return [(typed, offset(at)) for at in starts or [None]]


def offset(cell: Any) -> int | None:
    try:
        return int(float(cell)) if text(cell).strip() else None
    except (ValueError, OverflowError, TypeError):
        raise InputError(f"the offset {cell!r:.40} is not a number: correct or clear it") from None


def in_code_points(span: ResultValue, context: str, place: str, issues: Issues) -> ResultValue:
    """Offsets may count UTF-16 units. With no text to tell by, they should cut no word."""
    own = span.start or 0, span.end or 0
    other = from_units(own, context)
    if other == own or (isinstance(span.text, str) and span.text.strip()):
        return span

    def flaws(start: int, end: int) -> int:
        piece = context[start:end]
        is_off = end > len(context) or not piece or piece != piece.strip()
        return is_off + splits_word(context, start) + splits_word(context, end)

    if flaws(*own) < flaws(*other):
        return span
    start, end = other if flaws(*other) < flaws(*own) else own
    what = (
        f"a span with no text is taken to be {context[start:end]!r:.60}, as tools count an emoji "
        "as one character or as two: export the spans with their text"
    )
    issues.warn(place, what, "spans after an emoji have no text to check them by")
    return span.model_copy(update={"start": start, "end": end})


def from_units(offsets: tuple[int, int], context: str) -> tuple[int, int]:
    """From UTF-16 units to code points. What lies outside the context stays."""
    units = context.encode("utf-16-le")
    if not all(0 <= 2 * at <= len(units) for at in offsets):
        return offsets
    start, end = (len(units[: 2 * at].decode("utf-16-le", "ignore")) for at in offsets)
    return start, end


def text_and_start(span: ResultValue, context: str, place: str, issues: Issues) -> tuple[str, int]:
    """The span's text and start, by whichever way of counting gives its `text`."""
    span = in_code_points(span, context, place, issues)
    start, end = span.start or 0, span.end or 0
    if not isinstance(span.text, str) or not span.text.strip():
        if not 0 <= start < end <= len(context) or not context[start:end].strip():
            raise InputError(f"the span from {start} to {end} holds no text: mark it again")
        return context[start:end], start
    for first, last in ((start, end), from_units((start, end), context)):
        if squeezed(context[first:last]) == squeezed(span.text):
            return context[first:last], first
    return span.text.replace("\\n", "\n"), start


def squeezed(text: str) -> str:
    """Label Studio writes a line break in a span as a backslash and an n."""
    return "".join(text.replace("\\n", "").split())
