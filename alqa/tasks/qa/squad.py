"""SQuAD 1.1 and 2.0, as annotation tools also export it."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, Field

from alqa.core.items import Issues, Label, RawItem
from alqa.core.labels import JsonObject
from alqa.tasks.qa.answers import stated_label

LAYOUT = (
    "a SQuAD file is a JSON object with 'data', whose 'paragraphs' each have a 'context' "
    "and its questions in 'qas'"
)


class Answer(JsonObject):
    text: str
    answer_start: int | None = Field(
        default=None, validation_alias=AliasChoices("answer_start", "start")
    )


class Question(JsonObject):
    id: str | None = None
    question: str
    answers: list[Answer] | None = None
    is_impossible: bool | None = None


class Paragraph(JsonObject):
    context: str
    qas: list[Question]


class Article(JsonObject):
    paragraphs: list[Paragraph]


class File(JsonObject):
    data: list[Article]


def entries(content: Any, path: Path, issues: Issues) -> Iterator[RawItem]:
    questions = (
        (paragraph.context, asked)
        for article in File.of(content, str(path), LAYOUT).data
        for paragraph in article.paragraphs
        for asked in paragraph.qas
    )
    for position, (context, asked) in enumerate(questions, 1):
        place = f"{path}, question {asked.id or position}"
        inputs = {"question": asked.question, "context": context}
        read_label = partial(label_of, asked, context, place, issues)
        yield RawItem(place, asked.id, inputs, read_label)


def label_of(asked: Question, context: str, place: str, issues: Issues) -> Label:
    answers = [Answer(text="")] if asked.answers is None else asked.answers
    marked = [(each.text, each.answer_start) for each in answers]
    return stated_label(marked, asked.is_impossible, context, place, issues)
