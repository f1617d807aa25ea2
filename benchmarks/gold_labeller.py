"""A labeller who gives the gold labels of development sets to the labelling page's session."""

from collections.abc import Hashable, Iterator
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import yaml

from alqa.core.form import words_of
from alqa.core.items import Issues, Item
from alqa.core.marks import Marks, Span
from alqa.labelling import Project
from alqa.labelling.annotations.near_copies import plain
from alqa.labelling.evaluation.scores import Evaluator
from alqa.labelling.folder.config import create_project
from alqa.labelling.io.forms import form_for
from alqa.labelling.io.sources import LoadedItems, read_items
from alqa.labelling.model.cache import predictions_after
from alqa.labelling.model.training import Trainer
from alqa.labelling.session import Session
from alqa.labelling.session.curve import steps_up_to

BANKING_CLASSES = Path(__file__).parents[1] / "studies" / "classes" / "banking77.yml"
MOST_TESTS = 1_500
LAG, MOST_LAG = 0.1, 50
"""The model takes in the answers whenever they have grown by that share, or by so many."""


class Source(NamedTuple):
    task: str
    folder: str
    pool: int
    """The size of a seeded draw."""
    labels: int
    """Where the labeller stops."""


SOURCES = {
    "buses": Source("fields", "fields/buses", 1_020, 256),
    "weather": Source("fields", "fields/weather", 1_489, 256),
    "banking77": Source("text_classification", "intents/banking77", 4_000, 2_048),
    "hotels": Source("text_classification", "multi_label/hotels", 709, 512),
    "crossner_music": Source("spans", "spans/crossner_music", 480, 192),
}


class Answer(NamedTuple):
    item: Item
    work: int
    """The marks that were made or removed."""


class Curve(NamedTuple):
    """The models of the first so many answers, at the points of the page's learning curve."""

    labels: np.ndarray
    work: np.ndarray
    statistics: np.ndarray
    """(points, test items, K), of the main metric."""


class Game:
    """A data set under the default settings. A seed draws nine tenths of its pool."""

    def __init__(self, source: Source, data: Path) -> None:
        self.source, self.folder = source, data.resolve() / source.folder
        self.settings = scheme_of(source, self.folder)
        project = Project(source.task, **self.settings)
        self.task, self.form = project.task, form_for(project.task)
        test = self.read("test")
        items = self.read("pool", "train", "dev").items()
        self.items = [each for key, each in items if key not in test][: source.pool]
        self.evaluator = Evaluator(self.task, project.ledger().table([*test.values()][:MOST_TESTS]))
        self.metric = self.task.metrics[self.evaluator.main]

    def read(self, *stems: str) -> dict[str, Item]:
        files = sorted(path for path in self.folder.iterdir() if path.stem in stems)
        items = [each for path in files for each in read_items(path, self.task, Issues())]
        order = np.random.default_rng(0).permutation(len(items))
        drawn = (replace(items[at], id=f"{stems[0]}-{at}") for at in order)
        return {plain(each.inputs["text"]): each for each in drawn if each.is_labelled}

    def pool(self, seed: int) -> list[Item]:
        drawn = np.random.default_rng(seed).permutation(len(self.items))
        return [self.items[at] for at in drawn[: len(drawn) * 9 // 10]]

    def gold(self, item: Item) -> Marks:
        assert isinstance(item.label, dict)
        return self.form.marks_of(item.inputs, item.label)

    def from_scratch(self, seed: int) -> list[Answer]:
        items = self.pool(seed)[: self.source.labels]
        return [Answer(each, self.work(each, Marks())) for each in items]

    def on_the_page(self, seed: int) -> list[Answer]:
        pool, answers = {each.id: each for each in self.pool(seed)}, list[Answer]()
        with TemporaryDirectory() as folder, chdir(folder):
            texts = pd.DataFrame({"id": each.id, **each.inputs} for each in pool.values())
            texts.to_csv("pool.csv", index=False)
            keys = {"pool": "pool.csv", "task": self.source.task, "seed": seed, "test_set": False}
            create_project(keys | self.settings)
            with Session(in_process=True) as session:
                for size in bursts(self.source.labels):
                    session.wait()
                    assert session.panel().model.state == "ready"
                    with session.changed:  # Otherwise the lag would depend on the machine's speed.
                        for _ in range(size):
                            question = session.current("gold").question
                            assert question
                            item, shown = pool[question.id], question.suggestion or Marks()
                            session.answer("gold", question.key, self.gold(item))
                            answers.append(Answer(item, self.work(item, shown)))
        return answers

    def work(self, item: Item, shown: Marks) -> int:
        """Each missing mark is made, and each wrong one removed, unless a new one replaces it."""
        gold, text, experiment = self.gold(item), item.inputs["text"], self.task.experiment

        def key(span: Span) -> Hashable:
            """A field's value is right in any place where it occurs."""
            return (span.label, words_of(span, text)) if self.task.questions else span

        def replaces(new: Span, old: Span) -> bool:
            if new.label == old.label and not self.form.takes_several(experiment, new.label):
                return True
            return not self.task.questions and new.start < old.end and old.start < new.end

        if self.form.kind == "classes":
            switched = len({*gold.classes} ^ {*shown.classes})
            return switched if self.form.takes_several(experiment) else min(switched, 1)
        right, marked = ({key(each): each for each in own.spans} for own in (gold, shown))
        missing = [right[each] for each in right.keys() - marked]
        wrong = (marked[each] for each in marked.keys() - right)
        return len(missing) + sum(not any(replaces(new, old) for new in missing) for old in wrong)

    def curve(self, answers: list[Answer], seed: int) -> Curve:
        labels = LoadedItems("answers", [each.item for each in answers])
        pool = LoadedItems("pool", self.pool(seed))
        project = Project(self.source.task, labels=labels, pool=pool, seed=seed, **self.settings)
        runs = [(count, seed) for count in steps_up_to(len(answers))]
        test = self.evaluator.examples
        found = predictions_after(runs, Trainer.of(project, project.ledger()), test)
        counts, work = np.array(runs)[:, 0], np.cumsum([each.work for each in answers])
        statistics = np.array([self.metric.statistics(test, found[run]) for run in runs], float)
        return Curve(counts, work[counts - 1], statistics)


def scheme_of(source: Source, folder: Path) -> dict[str, Any]:
    """The page asks for the fields, types or classes before the first item."""
    if source.task == "fields":
        return {"questions": yaml.safe_load((folder / "questions.yaml").read_text("utf-8"))}
    if source.task == "text_classification":
        is_multi_label = (own := folder / "classes.yaml").exists()
        classes = yaml.safe_load((own if is_multi_label else BANKING_CLASSES).read_text("utf-8"))
        return {"classes": classes, "multi_label": is_multi_label}
    lines = (folder / "train.conll").read_text("utf-8").splitlines()
    tags = (line.split()[-1] for line in lines if line.strip())
    return {"types": sorted({tag[2:] for tag in tags if tag != "O"})}


def bursts(answers: int) -> Iterator[int]:
    """How many are given between two trainings."""
    given = 0
    while given < answers:
        yield (size := min(max(int(LAG * given), 2), MOST_LAG, answers - given))
        given += size
