"""SQuAD 1.1 and 2.0, as annotation tools also export it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from alqa.data.location import Source
from alqa.data.readers import Tally, in_batches
from alqa.data.readers.questions import Record, Span, example, occurrences
from alqa.data.readers.text import lines
from alqa.errors import InputError

LAYOUT = (
    "a SQuAD file is a JSON object with 'data', whose 'paragraphs' each have a 'context' "
    "and its questions in 'qas'"
)


class Answer(Record):
    text: str
    answer_start: int


class Question(Record):
    id: str | None = None
    question: str
    answers: list[Answer] | None = None
    is_impossible: bool | None = None


class Paragraph(Record):
    context: str
    qas: list[Question]


class Article(Record):
    paragraphs: list[Paragraph]


class File(Record):
    data: list[Article]


def read(source: Source, tally: Tally) -> Iterator[pa.Table]:
    return in_batches(examples(source.files[0], tally), "qa")


def examples(path: Path, tally: Tally) -> Iterator[dict[str, Any]]:
    file = File.from_json("".join(lines(path)), str(path), LAYOUT)
    questions = (
        (paragraph.context, asked)
        for article in file.data
        for paragraph in article.paragraphs
        for asked in paragraph.qas
    )
    for position, (context, asked) in enumerate(questions, 1):
        place = f"{path}, question {asked.id or position}"
        if asked.answers is None and not asked.is_impossible:
            raise InputError(f"{place}: no 'answers': add them, or set 'is_impossible'")
        answers = [] if asked.is_impossible else asked.answers or []
        spans = [span for answer in answers if (span := span_of(answer, context, tally))]
        yield example(place, asked.id, asked.question, context, (a.text for a in answers), spans)


def span_of(answer: Answer, context: str, tally: Tally) -> Span | None:
    text, start = answer.text, answer.answer_start
    if not text.strip():
        return None
    if start >= 0 and context.startswith(text, start):
        return start, start + len(text)
    spans = occurrences(text.strip(), context)
    tally.repaired["answers moved to the nearest occurrence of their text"] += bool(spans)
    return min(spans, key=lambda span: abs(span[0] - start), default=None)
