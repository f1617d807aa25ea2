"""The MRQA 2019 format: a header line, then a context with its questions on each line."""

import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pydantic import AliasChoices, Field

from alqa.data.location import Source
from alqa.data.readers import Tally, in_batches
from alqa.data.readers.questions import Record, Span, example, occurrences
from alqa.data.readers.text import lines
from alqa.errors import InputError

LAYOUT = "each line of an MRQA file is a JSON object with a 'context' and its questions in 'qas'"
OFF_TARGET = "questions have no span that reads as their answer: check 'char_spans' (inclusive)"


class DetectedAnswer(Record):
    text: str = ""
    char_spans: list[tuple[int, int]]
    """Both ends are inclusive."""


class Question(Record):
    qid: str | None = Field(None, validation_alias=AliasChoices("qid", "id"))
    question: str
    answers: list[str]
    detected_answers: list[DetectedAnswer] = Field(default_factory=list)


class Passage(Record):
    context: str
    qas: list[Question]


class Line(Record):
    header: Any = None


def read(source: Source, tally: Tally) -> Iterator[pa.Table]:
    return in_batches(examples(source, tally), "qa")


def examples(source: Source, tally: Tally) -> Iterator[dict[str, Any]]:
    (path,) = source.files
    for number, line in enumerate(lines(path), 1):
        place = f"{path}, line {number}"
        line = line.rstrip()
        if not line or is_header(line, place):
            continue
        passage = Passage.from_json(line, place, LAYOUT)
        for position, asked in enumerate(passage.qas, 1):
            where = f"{place}, question {asked.qid or position}"
            spans = spans_of(asked, passage.context, tally)
            try:
                yield example(
                    where, asked.qid, asked.question, passage.context, asked.answers, spans
                )
            except InputError:
                if not source.download:
                    raise
                # The user cannot mend a published file: its checksum would change.
                tally.dropped["questions that are empty or lack their answer's place"] += 1


def is_header(line: str, place: str) -> bool:
    return '"header"' in line and Line.from_json(line, place, LAYOUT).header is not None


def spans_of(asked: Question, context: str, tally: Tally) -> list[Span]:
    """The file's own spans, even where their text differs from the answer's, as it often does."""
    texts = [*asked.answers, *(answer.text for answer in asked.detected_answers)]
    texts = list(filter(None, map(str.strip, texts)))
    spans = [
        (first, last + 1)
        for answer in asked.detected_answers
        for first, last in answer.char_spans
        if 0 <= first <= last < len(context) and context[first : last + 1].strip()
    ]
    if not spans:
        spans = [span for text in texts for span in word_occurrences(text, context)]
        tally.repaired["answers with no valid span, found by their text"] += bool(spans)
    elif {gist(context[start:end]) for start, end in spans}.isdisjoint(map(gist, texts)):
        tally.doubted[OFF_TARGET] += 1
    return spans


def word_occurrences(answer: str, context: str) -> list[Span]:
    """Where `answer` stands as whole words, or failing that anywhere."""
    whole = re.finditer(rf"(?<!\w){re.escape(answer)}(?!\w)", context)
    return [match.span() for match in whole] or occurrences(answer, context)


def gist(text: str) -> str:
    """Without the case, articles and punctuation that MRQA ignored when it detected answers."""
    return re.sub(r"\b(an?|the)\b|\W", "", text.casefold())
