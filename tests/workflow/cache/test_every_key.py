"""Every key of a study, changed and changed back, gives the results of clean runs."""

import json
import random
import shutil
import tarfile
from typing import get_args

import pytest

from alqa.core.settings import Section, override
from alqa.tasks.catalogue import TASKS, task_class
from alqa.workflow.config.study import Header
from alqa.workflow.jobs import report
from tests.labelling.support import DEMO, gold_of, write_csv
from tests.support import ROOT
from tests.workflow.in_process import run_study

PLAIN = {"datasets": {"one": None}, "training": {"preset": "plain"}}
COMMON = {"seeds": [0], "budget": {"initial": 0, "batch": 3, "rounds": 2}}
TRAINED = {"training": {"epochs": 1, "learning_rate": 1e-2, "batch_size": 2}}
APART = {"pool": {"source": "a.csv", "first": 16}, "test": {"source": "b.csv", "first": 8}}
QA = COMMON | TRAINED | APART | {"task": "qa", "model": "reader", "strategies": ["margin"]}
QA |= {"windows": {"length": 64, "overlap": 16}}
DIVIDED = {"pool": None, "test": None, "split": {"source": "a.csv", "test": 8}}
TEXTS = COMMON | {"task": "text_classification", "model": "reader", "strategies": ["margin"]}
TEXTS |= {"split": {"source": "texts.csv", "test": 10}}
SPANS = TEXTS | {"task": "spans", "split": {"source": "demo/spans", "test": 20, "pool": 20}}
TYPES = {"person": "a name", "place": "a city", "date": "a day"}
TENTHS = [tenth / 10 for tenth in range(1, 11)]
BASES = {
    "qa": QA,
    "dropout": QA | {"strategies": ["bald"], "scoring": {"members": 2}},
    "initial": override(QA, {"seeds": [1], "budget": {"initial": 3}}),
    "adapter": override(QA, {"training": {"adapter": {}}}),
    "top": override(QA, {"training": {"top_layers": 1}}),
    "by word": override(QA, {"budget": {"batch": 60, "unit": "words"}}),
    "averaged": override(QA, {"training": {"restart": True, "averaging": {"shares": TENTHS}}}),
    "pretrained": QA | {"pretraining": {"data": {"source": "a.csv", "first": 6}, **TRAINED}},
    "sampled": QA
    | {part: {**keys, "sample": 7} for part, keys in APART.items()}
    | {"pretraining": {"data": {"source": "a.csv", "sample": 6}, **TRAINED}},
    "divided": QA | DIVIDED,
    "repeated": QA | {"test": {"source": "a.csv", "skip": 22}},
    "repeats kept": QA | {"pool_repeats": "keep"},
    "odd": QA | {"pool": {"source": "odd.csv"}, "allow_no_answer": True},
    "listed": QA | {"pool": {"source": "listed.jsonl"}},
    "translation": {
        **(COMMON | TRAINED),
        **{"task": "translation", "model": "translator", "languages": ["en", "de"]},
        **{"strategies": ["huds"], "generation": {"max_tokens": 12}},
        "scoring": {"encoder": "reader"},
        "split": {"source": "demo/translation", "test": 4, "pool": 16},
    },
    "fields": QA | {"task": "fields", "questions": {"answer": "Where?", "other": "What?"}},
    "spans": SPANS,
    "typed": SPANS | {"types": TYPES},
    "texts": TEXTS,
    "named": TEXTS | {"classes": {"0": "the city", "1": "a day", "2": "bread"}},
    "tuned": TEXTS | {"training": TRAINED["training"] | {"fine_tune": True}},
    "tuned twice": TEXTS
    | {
        "training": TRAINED["training"] | {"fine_tune": True},
        "pretraining": {"data": {"source": "texts.csv", "first": 6}, **TRAINED},
    },
    "classification": {
        **COMMON,
        **{"task": "classification", "model": "linear_svm", "strategies": ["margin"]},
        "split": {"source": "points.csv", "test": 10},
    },
}
SLICE = {"source": "c.csv", "skip": 1, "first": 5, "sample": 4, "seed": 1}
TRAINING = {"epochs": 2, "min_updates": 20, "learning_rate": 3e-2, "warmup": 0.5, "batch_size": 3}
TRAINING |= {"weight_decay": 0.5, "max_grad_norm": 1e-9, "restart": True, "occurrences": "all"}
CHANGES = {
    "description": ("classification", "other"),
    "int8_form": ("classification", "avx2"),
    "reference": ("classification", "margin"),
    "figures": ("classification", {"main": {}}),
    "names": ("classification", {"margin": "Margin"}),
    "pooled": ("classification", {"all": ["one"]}),
    # Neither is the study as it was, whose published runs would spare it its own files.
    "conditions": ("classification", [{"name": "a", "batch": 1}, {"name": "b", "batch": 2}]),
    "budget.cost": ("classification", "minutes"),
    "reading.ignore": ("classification", "x"),
    "paper": ("classification", "gissin"),
    "datasets": ("classification", {"more": None}),
    "extends": ("classification", "base.yaml"),
    "learners": ("top", [{"name": f"e{n}", "training": {"epochs": n}} for n in (2, 3)]),
    "learner": ("texts", {"classifier": "sklearn.naive_bayes.GaussianNB"}),
    "oracle": ("initial", {"noise": 0.5}),
    "metric": ("averaged", "exact_match"),
    "task": ("translation", "qa"),
    "model": ("qa", "trained"),
    "seeds": ("qa", [1]),
    "strategies": ("qa", [{"name": "margin", "use": "entropy", "noise": "rank"}]),
    "filters": ("qa", ["unique_context"]),
    "precision": ("top", "bf16"),
    "keep_last_checkpoint": ("qa", False),
    "pool_repeats": ("repeated", "keep"),
    "pool_per_seed": ("qa", 7),
    "output_layer_per_seed": ("qa", True),
    "group_by": ("divided", "question"),
    "allow_no_answer": ("qa", True),
    "questions": ("fields", {"answer": "Where?", "other": "Which word is the last?"}),
    "lists": ("fields", ["answer"]),
    "rename": ("spans", {"place": "person"}),
    "types": ("typed", TYPES | {"person": "bread"}),
    "training.type_names": ("typed", False),
    "languages": ("translation", ["de", "en"]),
    "label_column": ("classification", "other"),
    "classes": ("named", {"0": "bread", "1": "the city", "2": "a day"}),
    "semi_supervised": ("texts", False),
    "multi_label": ("texts", True),
    "training.class_names": ("named", False),
    "training.unlabelled_texts": ("texts", 0),
    "fine_tune": ("fields", False),
    "max_tokens": ("texts", 8),
    "own_pooling": ("texts", False),
    "training.fine_tune": ("texts", True),
    "training.inverse_regularisation": ("tuned", 1e4),
    "pretraining.training.inverse_regularisation": ("tuned twice", 1e4),
    "budget.initial": ("qa", 2),
    "budget.batch": ("qa", [3, 5]),
    "budget.rounds": ("qa", 3),
    "budget.unit": ("qa", "words"),
    "budget.same_initial": ("initial", True),
    **{f"{part}.{key}": ("qa", value) for part in APART for key, value in SLICE.items()},
    "pool.first": ("qa", 12),
    "pool.sample": ("qa", 12),
    **{f"split.{key}": ("divided", value) for key, value in SLICE.items()},
    "split.first": ("divided", 22),
    "split.sample": ("divided", 22),
    "split.drop_near_repeats": ("divided", 0.15),
    "test.drop_near_repeats": ("repeats kept", 0.95),
    "split.test": ("divided", 4),
    "split.pool": ("divided", 8),
    "split.group_by": ("divided", "question"),
    **{f"training.{key}": ("qa", value) for key, value in TRAINING.items()},
    "training.top_layers": ("qa", 1),
    "training.preset": ("qa", "labelling"),
    "training.updates_per_example": ("qa", 3),
    "training.updates_per_word": ("by word", 0.2),
    "training.averaging.shares": ("averaged", [0.05]),
    "training.averaging.folds": ("averaged", 2),
    "training.averaging.margin": ("averaged", 100),
    "training.adapter.rank": ("adapter", 2),
    "training.adapter.alpha": ("adapter", 64),
    **{f"pretraining.data.{key}": ("pretrained", value) for key, value in SLICE.items()},
    **{f"pretraining.training.{key}": ("pretrained", value) for key, value in TRAINING.items()},
    **{f"{part}.seed": ("sampled", 1) for part in (*APART, "pretraining.data")},
    "pretraining.seed": ("pretrained", 1),
    "scoring.candidates": ("qa", 5),
    "scoring.spans": ("qa", 2),
    "scoring.members": ("dropout", 3),
    "scoring.encoder": ("translation", "trained"),
    "scoring.plane": ("qa", True),
    "windows.length": ("top", 40),
    "windows.overlap": ("top", 32),
    "windows.question": ("top", 2),
    "windows.answer": ("top", 1),
    "generation.prefix": ("translation", "the "),
    "generation.max_tokens": ("translation", 6),
    "generation.by_sentence": ("translation", False),
    "generation.add_characters": ("translation", False),
    "generation.reuse": ("translation", False),
    "generation.beams": ("translation", 2),
    "reading.columns": ("qa", {"answer": "other"}),
    "reading.no_answer": ("odd", "the"),
    "reading.skip_unusable": ("qa", True),
    "reading.first_listed_span": ("listed", True),
}
"""By key: the study that it is changed in, and its other value."""
BESIDE = {
    "task": {"model": "reader", "windows": QA["windows"], **DIVIDED, "strategies": ["random"]},
    "output_layer_per_seed": {"seeds": [0, 1]},
}
"""What has to change with a key."""
NEUTRAL = {"description", "paper", "scoring.plane", "reading.skip_unusable"}
NEUTRAL |= {"pretraining.training.restart", "int8_form", "own_pooling"}
NEUTRAL |= {"generation.add_characters", "generation.reuse", "figures", "names", "pooled"}
"""Any other change must show in the results, or it would prove nothing."""
REFUSED = tuple(
    f"pretraining.training.{key}" for key in ("adapter", "top_layers", "updates_per", "averaging")
)
QUICK = ["reading.columns", "label_column", *random.Random(0).sample(sorted(CHANGES), 3)]


def keys_of(section, prefix=""):
    for name, field in section.model_fields.items():
        kinds = (field.annotation, *get_args(field.annotation))
        inner = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Section)]
        yield from keys_of(inner[0], f"{prefix}{name}.") if inner else [f"{prefix}{name}"]


def test_no_key_is_left_out():
    sections = [Header, *(task_class(name).Settings for name in TASKS)]
    keys = {key for each in sections for key in keys_of(each) if not key.startswith(REFUSED)}
    whole = {"reference", "figures"}
    keys = {key for key in keys if key.partition(".")[0] not in whole} | whole
    assert keys | {"extends", "learners", "conditions", "training.preset"} == set(CHANGES)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    with tarfile.open(ROOT / "tests/workflow/results/migration/format-1.tar.xz") as archive:
        models = [each for each in archive if each.name.startswith(("./reader", "./tra"))]
        archive.extractall(folder, models, filter="data")
    rows = [
        (question, f"{context} {context}", answer, context.split()[-1])
        for (question, context), answer in gold_of(DEMO / "qa.json").items()
    ]
    random.Random(0).shuffle(rows)
    header = ("question", "context", "answer", "other")
    for number, name in enumerate("abc"):
        write_csv(folder / f"{name}.csv", [header, *rows[30 * number :][:30]])
    write_csv(
        folder / "odd.csv", [header, *((q, f"{c} the end", "the") for q, c, *_ in rows[100:112])]
    )
    with (folder / "listed.jsonl").open("w") as file:
        for question, context, answer, _ in rows[112:124]:
            starts = context.rindex(answer), context.index(answer)
            spans = [(start, start + len(answer) - 1) for start in starts]
            asked = {"question": question, "detected_answers": [{"char_spans": spans}]}
            print(json.dumps({"context": context, "qas": [asked]}), file=file)
    texts = [
        (f"{context} {question}", len(answer) % 3) for question, context, answer, _ in rows[:30]
    ]
    write_csv(folder / "texts.csv", [("text", "label"), *texts])
    points = [(x, x * 7 % 5, int(x > 20), x % 2, 1 + x % 3 / 2) for x in range(40)]
    write_csv(folder / "points.csv", [("x", "z", "label", "other", "minutes"), *points])
    (folder / "base.yaml").write_text("budget: {initial: 4}\nscoring: {candidates: 5}\n")
    return folder


def run(folder, study):
    """Return the files that the study, as it now is, has among its results and figures."""
    workspace, _ = run_study(folder, override(PLAIN, study))
    jobs = report.jobs(workspace)[:-1]
    files = [each for job in jobs for each in job.deliverables()]
    files += [
        each
        for job in jobs[::-1]
        if job.NAME == "train"
        for each in job.folder.glob("model/*.safetensors")
    ]
    files += [workspace.figures / f"{name}.csv" for name in ("metrics", "labels", "comparison")]
    found = {str(each.relative_to(folder)): each.read_bytes() for each in files}
    return found | {"about": json.loads((workspace.figures / "study.json").read_text())["datasets"]}


def changed(study, key, value):
    if key == "datasets":
        return study | {"datasets": {"one": None} | value}
    study = json.loads(json.dumps(study | BESIDE.get(key, {})))
    *sections, last = key.split(".")
    section = study
    for name in sections:
        section = section.setdefault(name, {})
    section[last] = value
    return study


@pytest.fixture(scope="module")
def finished_base(inputs, tmp_path_factory):
    made = {}

    def base(name):
        if name not in made:
            folder = shutil.copytree(inputs, tmp_path_factory.mktemp(name) / "project")
            made[name] = folder, run(folder, BASES[name])
        return made[name]

    return base


@pytest.mark.parametrize(
    "key", [pytest.param(key, marks=() if key in QUICK else pytest.mark.slow) for key in CHANGES]
)
def test_changed_and_changed_back(key, inputs, finished_base, tmp_path):
    name, value = CHANGES[key]
    base, before = finished_base(name)
    project, clean = (
        shutil.copytree(a, tmp_path / b) for a, b in [(base, "edited"), (inputs, "clean")]
    )
    other = changed(BASES[name], key, value)
    found, expected = run(project, other), run(clean, other)
    # A checkpoint that is no longer the last, or was not, may be there or not.
    common = found.keys() & expected.keys()
    assert {path for path in found.keys() ^ expected.keys() if "/model/" not in path} == set()
    assert [path for path in common if found[path] != expected[path]] == []
    assert (expected | {"about": None} == before | {"about": None}) == (key in NEUTRAL)
    again = run(project, BASES[name])
    assert [path for path in before if again.get(path, before[path]) != before[path]] == []
