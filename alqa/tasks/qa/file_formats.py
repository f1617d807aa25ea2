"""The file formats of question answering.

SQuAD 1.1 and 2.0 are one JSON object, which annotation tools also export. A file of MRQA 2019 has
a header line, then a context with its questions on each line.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, Field

from alqa.core.items import Issues, Label, RawItem, Unlabelled
from alqa.core.labels import JsonObject
from alqa.core.words import canonical_form
from alqa.tasks.qa.answers import Span, inside_words, label, stated_label, whole_words

SQUAD_LAYOUT = (
    "a SQuAD file is a JSON object with 'data', whose 'paragraphs' each have a 'context' "
    "and its questions in 'qas'"
)
MRQA_LAYOUT = (
    "each line of an MRQA file is a JSON object with a 'context' and its questions in 'qas'"
)
OFF_TARGET = "no span that reads as their answer: check 'char_spans' (inclusive)"


class Answer(JsonObject):
    text: str
    answer_start: int | None = Field(None, validation_alias=AliasChoices("answer_start", "start"))


class SquadQuestion(JsonObject):
    id: str | None = None
    question: str
    answers: list[Answer] | None = None
    is_impossible: bool | None = None


class Paragraph(JsonObject):
    context: str
    qas: list[SquadQuestion]


class Article(JsonObject):
    paragraphs: list[Paragraph]


class SquadFile(JsonObject):
    data: list[Article]


def squad_items(content: Any, path: Path, issues: Issues) -> Iterator[RawItem]:
    questions = (
        (paragraph.context, asked)
        for article in SquadFile.of(content, str(path), SQUAD_LAYOUT).data
        for paragraph in article.paragraphs
        for asked in paragraph.qas
    )
    for position, (context, asked) in enumerate(questions, 1):
        place = f"{path}, question {asked.id or position}"
        inputs = {"question": asked.question, "context": context}
        read_label = partial(squad_label, asked, context, place, issues)
        yield RawItem(place, asked.id, inputs, read_label)


def squad_label(asked: SquadQuestion, context: str, place: str, issues: Issues) -> Label:
    answers = [Answer(text="", answer_start=None)] if asked.answers is None else asked.answers
    marked = [(each.text, each.answer_start) for each in answers]
    return stated_label(marked, asked.is_impossible, context, place, issues)


class DetectedAnswer(JsonObject):
    text: str = ""
    char_spans: list[tuple[int, int]]
    """Both ends are inclusive."""


class MrqaQuestion(JsonObject):
    qid: str | None = Field(None, validation_alias=AliasChoices("qid", "id"))
    question: str
    answers: list[str] | None = None
    detected_answers: list[DetectedAnswer] = Field(default_factory=list)


class MrqaLine(JsonObject):
    context: str
    qas: list[MrqaQuestion]


def mrqa_items(
    lines: Iterable[tuple[str, Any]], issues: Issues, most_spans: int | None = None
) -> Iterator[RawItem]:
    for line, value in lines:
        if isinstance(value, dict) and "header" in value:
            continue
        passage = MrqaLine.of(value, line, MRQA_LAYOUT)
        for position, asked in enumerate(passage.qas, 1):
            place = f"{line}, question {asked.qid or position}"
            inputs = {"question": asked.question, "context": passage.context}
            read_label = partial(mrqa_label, asked, passage.context, place, issues, most_spans)
            yield RawItem(place, asked.qid, inputs, read_label)


def mrqa_label(
    asked: MrqaQuestion, context: str, place: str, issues: Issues, most_spans: int | None
) -> Label:
    if asked.answers is None and not asked.detected_answers:
        return Unlabelled.PENDING
    return label(context, asked.answers or [], spans_of(asked, context, place, issues)[:most_spans])


def spans_of(asked: MrqaQuestion, context: str, place: str, issues: Issues) -> list[Span]:
    """The file's own spans, even where their text differs from the answer's, as it often does."""
    texts = [*(asked.answers or []), *(answer.text for answer in asked.detected_answers)]
    texts = list(filter(None, map(str.strip, texts)))
    spans = [
        (first, last + 1)
        for answer in asked.detected_answers
        for first, last in answer.char_spans
        if 0 <= first <= last < len(context) and context[first : last + 1].strip()
    ]
    if not spans:
        for text in texts:
            spans += whole_words(text, context) or inside_words(text, context)
        if spans:
            what = "no valid span: the answer was found by its text"
            issues.repair(place, what, "answers with no valid span, found by their text")
    elif {unsigned(context[start:end]) for start, end in spans}.isdisjoint(map(unsigned, texts)):
        what = f"its span reads {context[slice(*spans[0])]!r:.60}: check 'char_spans' (inclusive)"
        issues.warn(place, what, f"questions have {OFF_TARGET}")
    return spans


def unsigned(text: str) -> str:
    """MRQA's spans are whole tokens, and that of the year in "1850 -1917" takes the dash along."""
    return canonical_form(text).removeprefix("-")
