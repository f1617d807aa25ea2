"""The oracle's labels, and no others, reach the learner and the strategies."""

import re

import numpy as np
import pytest

from alqa.core import examples
from alqa.core.errors import InputError
from alqa.data.loading import store
from alqa.loop.oracles import oracle_of
from alqa.loop.round import NO_ROWS, Round
from alqa.loop.training import StartingModel, training_examples
from alqa.workflow.execution import messages
from tests.labelling.support import write_csv
from tests.support import pairs, task
from tests.tasks.text_classification.support import GOLD
from tests.workflow.in_process import opened, run_study
from tests.workflow.plugins import labels_in, scores, stages, write_examples_of

RECALL = """
import json

class Recall:
    one_job = ONE_JOB

    def fit(self, examples):
        self.seen = examples["label"].to_pylist()

    def predict(self, examples):
        return [max(self.seen, key=self.seen.count)] * len(examples)

    def save(self, folder):
        (folder / "seen").write_text(json.dumps(self.seen))

    def load(self, folder):
        self.seen = json.loads((folder / "seen").read_text())
"""
SEES_NO_GOLD = """
def pick(evidence):
    assert set(evidence.labelled_labels) == {"crowd"}
    assert len(evidence.labelled_labels) == len(evidence.labelled_texts)
    return evidence.words
"""
COUNTING = """
from pathlib import Path

async def label(example):
    assert set(example) == {"id", "text"}
    with Path(__file__).with_name("asked.txt").open("a") as file:
        print(example["id"], file=file)
    return None if "lamp" in example["text"] else "Crowd"
"""


@pytest.fixture(params=[True, False], ids=["one job", "a job a step"])
def study(tmp_path, request):
    study = write_examples_of("oracles-and-metrics.md", tmp_path)
    (tmp_path / "recall.py").write_text(RECALL.replace("ONE_JOB", str(request.param)))
    (tmp_path / "pick.py").write_text(SEES_NO_GOLD)
    own = {"learner": "./recall.py:Recall", "strategies": ["random", "longest", "full"]}
    return study | own | {"seeds": [0], "metric": None, "oracle": "gold"}


def pool_of(workspace):
    return {
        row["id"]: row
        for row in examples.read(workspace.results / "mine/_data/pool.arrow").to_pylist()
    }


def test_gold_labels_are_a_file_too(tmp_path, study):
    workspace = run_study(tmp_path, study | {"strategies": ["random"]})[0]
    given, pool = labels_in(workspace.results), pool_of(workspace)
    assert len(given) == 30
    assert all(label == {"label": pool[own_id]["label"]} for own_id, label in given.items())


def test_a_function_is_asked_once_and_may_skip(tmp_path, study):
    (tmp_path / "count.py").write_text(COUNTING)
    study |= {"oracle": {"use": "./count.py:label"}, "seeds": [0, 1]}
    study["strategies"].append({"name": "mine", "use": "./pick.py:pick"})
    workspace = run_study(tmp_path, study)[0]
    pool = pool_of(workspace)
    asked = (tmp_path / "asked.txt").read_text().split()
    assert sorted(asked) == sorted(pool)
    expected = {
        id: None if "lamp" in row["text"] else {"label": "Crowd"} for id, row in pool.items()
    }
    assert labels_in(workspace.results) == expected
    # The test labels are gold, so "Crowd" is never right.
    assert set(scores(workspace).value) == {0}
    assert set(scores(workspace).query("strategy == 'longest'").labelled) == {10, 20, 30}
    assert "no usable label" in messages.read(workspace, messages.WARNINGS)[0]
    run_study(tmp_path, study | {"budget": {"initial": 5, "batch": 5, "rounds": 1}})
    assert (tmp_path / "asked.txt").read_text().split() == asked
    # Another spelling of its path, and a new first row, which changes every generated id.
    write_csv(tmp_path / "more.csv", [("text", "label"), ("hello", "Refund"), *GOLD.items()])
    more = {"split": {"source": "more.csv", "skip": 1, "test": 40}}
    run_study(tmp_path, study | {"oracle": {"use": "count.py:label"}, "datasets": {"more": more}})
    assert (tmp_path / "asked.txt").read_text().split() == asked
    (tmp_path / "count.py").write_text(f'"""A new prompt."""{COUNTING}')
    run_study(tmp_path, study)
    assert len((tmp_path / "asked.txt").read_text().split()) == 2 * len(asked)


def test_a_column_gives_its_labels_and_a_blank_cell_skips(tmp_path, study):
    crowd = {text: "" if "lamp" in text else f"by {text[0]}" for text in GOLD}
    rows = [(text, label, crowd[text]) for text, label in GOLD.items()]
    write_csv(tmp_path / "labelled.csv", [("text", "label", "Crowd label"), *rows])
    before = run_study(tmp_path, study)[0]
    test = (before.results / "mine/_data/test.arrow").read_bytes()
    workspace, worked = run_study(tmp_path, study | {"oracle": {"column": "crowd_label"}})
    assert "split" not in stages(worked)
    assert (workspace.results / "mine/_data/test.arrow").read_bytes() == test
    texts = {own_id: row["text"] for own_id, row in pool_of(workspace).items()}
    expected = {id: {"label": crowd[text]} if crowd[text] else None for id, text in texts.items()}
    assert labels_in(workspace.results) == expected
    with pytest.raises(SystemExit, match=r"no column 'crwd': correct oracle.column"):
        run_study(tmp_path, study | {"oracle": {"column": "crwd"}})


def test_the_oracles_column_is_no_feature_and_twins_keep_their_own_labels(tmp_path):
    rows = [(x % 20, int(x % 20 > 9), 2 + x // 20) for x in range(40)]
    write_csv(tmp_path / "points.csv", [("x", "label", "crowd"), *rows])
    study = {
        **{"task": "classification", "model": "linear_svm", "seeds": [0]},
        **{"strategies": ["vote_entropy", "full"], "budget": {"batch": 2, "rounds": 3}},
        "oracle": {"column": "crowd"},
        "datasets": {"mine": {"split": {"source": "points.csv", "test": 10}}},
    }
    workspace = run_study(tmp_path, study)[0]
    assert {len(row["features"]) for row in pool_of(workspace).values()} == {1}
    given = labels_in(workspace.results)
    assert given == {id: {"label": str(rows[int(id.split("-")[1]) - 1][2])} for id in given}


def test_an_answer_in_another_column_does_not_take_the_gold_offset(tmp_path):
    rows = [(f"Q{n}?", f"{n}: red or blue", "red", len(str(n)) + 2, "blue") for n in range(12)]
    write_csv(tmp_path / "qa.csv", [("question", "context", "answer", "answer_start", "b"), *rows])
    (tmp_path / "none.py").write_text(
        "class A:\n def fit(self, e): pass\n def predict(self, e): return [''] * len(e)\n"
    )
    study = {
        **{"task": "qa", "learner": "./none.py:A", "seeds": [0], "strategies": ["random"]},
        **{"budget": {"batch": 4, "rounds": 1}, "oracle": {"column": "b"}},
        "datasets": {"mine": {"split": {"source": "qa.csv", "test": 2}}},
    }
    workspace = run_study(tmp_path, study)[0]
    pool, given = pool_of(workspace), labels_in(workspace.results)
    marked = [pool[id]["context"][slice(*label["spans"][0])] for id, label in given.items()]
    assert marked == ["blue"] * 4


@pytest.mark.parametrize(
    "name, source, keys",
    [
        ("qa", "demo/qa", {}),
        ("translation", "demo/translation", {"languages": ["en", "de"]}),
        ("fields", "demo/fields", {"questions": {"day": "When?", "product": "What?"}}),
        ("classification", "digits/all", {"model": "linear_svm"}),
    ],
)
def test_noise_is_wrong_for_its_share_whatever_the_order(tmp_path, name, source, keys):
    study = {"task": name, "model": "m", "seeds": 0, "strategies": "random", **keys}
    study |= {"budget": {"batch": 1, "rounds": 1}, "oracle": {"noise": 0.25}}
    workspace = opened(
        tmp_path, study | {"datasets": {"a": {"split": {"source": source, "test": 1}}}}
    )
    (own,) = workspace.tasks.values()
    store(workspace.source(source, own), tmp_path / "pool.arrow")
    pool, rows = examples.read(tmp_path / "pool.arrow")[:100], np.arange(100)

    def labels(seed, number, rows):
        return oracle_of(own)(Round(own.experiment, pool, NO_ROWS, seed, number), rows)

    noisy, gold = labels(0, 1, rows), pool.to_pylist()
    wrong = {row for row in rows if not own.labels.agree(noisy[row], gold[row])}
    assert len(wrong) == 25
    assert labels(0, 2, rows[::-2]).items() <= noisy.items()
    assert labels(1, 1, rows) != noisy
    for row in wrong if name == "qa" else ():
        ((start, end),) = noisy[row]["spans"]
        assert [gold[row]["context"][start:end]] == noisy[row]["answers"]


def test_a_translator_trains_on_the_tokens_of_the_oracles_labels(t5):
    own = task("translation", oracle={"noise": 1})
    encode = own.load_encoder(t5)
    pool = encode(pairs(("One.", "Eins."), ("Two.", "Zwei.")))
    this = Round(own.experiment, pool, NO_ROWS, 0, 1)
    this = this.with_labels(oracle_of(own)(this, np.arange(2)))
    assert "label_ids" not in this.labelled_examples.column_names
    swapped = encode(pairs(("One.", "Zwei."), ("Two.", "Eins.")))
    assert training_examples(this, StartingModel(own, t5, 0)).equals(swapped)


@pytest.mark.parametrize(
    "oracle, message",
    [
        ({"noise": 20}, "oracle.noise: should be less than or equal to 1"),
        ({"nois": 0.2}, "unknown key 'nois': did you mean 'noise'?"),
        ({"noise": 0.2, "column": "a"}, "give one of"),
        ("crowd", "should hold keys and values"),
        ({"use": "./ask.py:labl"}, "did you mean 'label'?"),
        ({"use": "./ask.py:label", "otherwize": 1}, "did you mean 'otherwise'?"),
        ({"column": {"text": "a"}}, "as in {label: …}"),
    ],
)
def test_a_faulty_oracle_is_refused(tmp_path, oracle, message):
    study = write_examples_of("oracles-and-metrics.md", tmp_path)
    with pytest.raises(InputError, match=f"tiny.yaml.*{re.escape(message)}"):
        opened(tmp_path, study | {"oracle": oracle})
