"""`python record.py N` has the release of format N write format-N.tar.xz.

Its models are tiny and random, and its data are the demo's.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
import pandas as pd
import torch
import yaml
from transformers import (
    BartConfig,
    BartForConditionalGeneration,
    BertConfig,
    BertModel,
    BertTokenizer,
)

RELEASES = {"1": "a75ea9a", "2": "1e6dae8"}
HERE = Path(__file__).parent
MINE = """\
from alqa.strategies.geometry import lengths


def longest(evidence):
    return lengths(evidence.words[:, None])


def unsure(evidence):
    return -evidence.probs[:, 0]
"""
QUESTIONS = {"source": "questions.json", "test": 12, "pool": 24}
STUDY = {
    "task": "qa",
    "model": "reader",
    "languages": ["en", "de"],
    "seeds": [0],
    "budget": {"initial": 0, "batch": 4, "rounds": 1},
    "training": {"epochs": 2, "learning_rate": 3e-3},
    "windows": {"length": 64, "overlap": 16},
    "datasets": {
        "regular": {
            "strategies": ["random", "recommended", "full"],
            "budget": {"initial": 4, "rounds": 2},
            "split": QUESTIONS,
        },
        "adapted": {
            "strategies": ["bald"],
            "filters": ["unique_context"],
            "pretraining": {"data": {"source": "demo/qa", "first": 8}},
            "training": {"adapter": {}},
            "split": QUESTIONS,
        },
        "top": {
            "strategies": [{"name": "mine", "use": "./mine.py:longest"}],
            "training": {"top_layers": 1},
            "reading": {"no_answer": "none"},
            "pool": {"source": "questions.json", "first": 20},
            "test": {"source": "questions.json", "skip": 20, "first": 10},
        },
        "sentences": {
            "task": "translation",
            "model": "translator",
            "strategies": ["recommended", {"name": "huds", "weight": 0.25}],
            "budget": {"batch": 30, "unit": "words"},
            "scoring": {"encoder": "reader"},
            "generation": {"max_tokens": 16},
            "split": {"source": "demo/translation", "test": 6, "pool": 20},
        },
        "blobs": {
            "task": "classification",
            "model": "linear_svm",
            "seeds": [0, 1, 2],
            "strategies": ["random", "vote_entropy", "full"],
            "budget": {"initial": 2, "batch": 1, "rounds": 3},
            "split": {"source": "blobs", "test": 50, "pool": 50},
        },
    },
}
OURS = """\
from pathlib import Path

import helper
from alqa.strategies.uncertainty import entropy


def longest(evidence, *, sign: str = "sign.txt"):
    return float(Path(sign).read_text()) * helper.scaled(evidence.words)


def unsure(evidence):
    return entropy(evidence) - evidence.probs[:, 0]


def wavering(evidence):
    return evidence.member_probs.std(axis=1).sum(axis=1)
"""
HELPER = """\
def scaled(values):
    assert len(values), f"{'no'} values"
    return values / values.max()
"""
FIELDS = {"product": "Which baked goods are ordered?", "day": "On which day is the delivery?"}
UNSURE = {"name": "unsure", "use": "./ours.py:unsure"}
SECOND_STUDY = STUDY | {
    "datasets": {
        "regular": STUDY["datasets"]["regular"] | {"strategies": ["recommended", UNSURE, "full"]},
        "adapted": STUDY["datasets"]["adapted"],
        "top": STUDY["datasets"]["top"]
        | {"strategies": [{"name": "mine", "use": "./ours.py:longest", "sign": "sign.txt"}]},
        "sentences": STUDY["datasets"]["sentences"]
        | {
            "strategies": ["huds"],
            "training": {"restart": True, "updates_per_word": 0.1, "averaging": {"folds": 2}},
        },
        "blobs": STUDY["datasets"]["blobs"]
        | {"seeds": [0, 1], "strategies": ["vote_entropy", UNSURE, "full"]},
        "orders": {
            "task": "fields",
            "questions": FIELDS,
            "strategies": ["margin"],
            "pool_per_seed": 12,
            "split": {"source": "orders.csv", "test": 8, "pool": 16},
        },
        "days": {
            "task": "text_classification",
            "strategies": ["badge"],
            "budget": {"initial": 6, "batch": [3, 2]},
            "learners": [
                {"name": "frozen", "training": {"fine_tune": False}},
                {"name": "tuned", "training": {"fine_tune": True}},
            ],
            "split": {"source": "days.csv", "test": 10, "pool": 24},
        },
    }
}


def write_models(folder, text):
    words = sorted(set(re.findall("[a-z]+", text.lower())))[::2]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    tokenizer = BertTokenizer({token: n for n, token in enumerate(tokens)}, eos_token="[SEP]")
    torch.manual_seed(0)
    both = {"vocab_size": len(tokens), "max_position_embeddings": 64}
    reader = BertConfig(
        hidden_size=8, intermediate_size=8, num_hidden_layers=2, num_attention_heads=2, **both
    )
    sides = {"layers": 1, "ffn_dim": 8, "attention_heads": 2}
    sizes = {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sides.items()}
    special = {"pad_token_id": 0, "eos_token_id": 3, "decoder_start_token_id": 3}
    translator = BartForConditionalGeneration(BartConfig(d_model=8, **sizes, **special, **both))
    for name, model in {"reader": BertModel(reader), "translator": translator}.items():
        model.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)


def alqa(release, *arguments, **options):
    environment = os.environ | {"PYTHONPATH": str(release)}
    command = [sys.executable, "-m", "alqa", *arguments]
    subprocess.run(command, env=environment, check=True, **options)


def record_first(alqa, folder):
    (folder / "mine.py").write_text(MINE)
    (folder / "tiny.yaml").write_text(yaml.safe_dump(STUDY, sort_keys=False))
    alqa("run", "tiny.yaml", "--", "--config", "threads=1")
    model = ["--model", "reader", "--set", "windows={length: 64, overlap: 16}"]
    for batch in ("batch.xlsx", "batch.csv", "batch.json"):
        alqa("select", "questions.json", "--size", "3", "--out", batch, *model)
    alqa("train", "questions.json", "--out", "trained", *model)


def record_second(alqa, folder):
    orders = pd.read_csv(folder / "orders.csv")
    days = orders[["text"]].assign(label=np.where(orders.day == "NO ANSWER", "no day", "a day"))
    days.to_csv(folder / "days.csv", index=False)
    for name, text in {"ours.py": OURS, "helper.py": HELPER, "sign.txt": "1"}.items():
        (folder / name).write_text(text)

    questions = ["--questions", json.dumps(FIELDS), "--set", "windows={length: 64, overlap: 16}"]
    questions += ["--set", "training={top_layers: 1, min_updates: 8}"]
    record_project(alqa, folder / "fields", orders[["text", *FIELDS]], questions, "xlsx")
    record_project(alqa, folder / "classes", days, ["--task", "text_classification"], "csv")

    study = folder / "tiny.yaml"
    study.write_text(yaml.safe_dump(SECOND_STUDY, sort_keys=False))
    alqa("run", "tiny.yaml", "--", "--config", "threads=1")
    # A run that stops after it has picked its second batch.
    only = {"regular": SECOND_STUDY["datasets"]["regular"] | {"strategies": ["margin"]}}
    (folder / "cut.yaml").write_text(yaml.safe_dump(STUDY | {"datasets": only}, sort_keys=False))
    batch = "results/cut/regular/margin/none/seed-0/round-2/select.json"
    alqa("run", "cut.yaml", "--", batch, "--notemp", "--config", "threads=1")

    # The results of format 1, as this release took them over.
    with tarfile.open(HERE / "format-1.tar.xz") as archive:
        archive.extractall(folder / "taken-over", filter="data")
    alqa("run", "tiny.yaml", "--", "--dry-run", cwd=folder / "taken-over")
    for name in ("figures", "trained"):
        shutil.rmtree(folder / "taken-over" / name)


def record_project(alqa, folder, gold, options, suffix):
    """A test set, a batch that two people have shared, a saved model, and a batch still out."""
    folder.mkdir()
    gold[["text"]][:40].to_csv(folder / "pool.csv", index=False)
    alqa = partial(alqa, cwd=folder)
    alqa("init", "pool.csv", "--model", "../reader", "--format", suffix, *options)
    for team in ([], ["--annotators", "ann,bob", "--overlap", "0.25"]):
        before = set(folder.glob("batches/*"))
        alqa("next", "--size", "8", *team)
        for batch in set(folder.glob("batches/*")) - before:
            fill_in(batch, gold.drop_duplicates("text").set_index("text"))
    alqa("train")
    alqa("predict", "--out", f"../{folder.name}-predictions.csv")
    alqa("next", "--size", "4")
    with (folder.parent / f"{folder.name}-status.txt").open("w") as file:
        alqa("status", stdout=file)


def fill_in(batch, gold):
    if batch.suffix == ".csv":
        table = pd.read_csv(batch, dtype=str, keep_default_na=False)
        table[gold.columns] = gold.loc[table.text].to_numpy()
        return table.to_csv(batch, index=False)
    book = openpyxl.load_workbook(batch)
    header, *rows = book.worksheets[0].rows
    for row in rows:
        cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
        for field, value in gold.loc[cells["text"].value].items():
            cells[field].value = value
    return book.save(batch)


def kept(member):
    """Logs hold the machine's paths, and pictures are drawn again."""
    path = Path(member.name)
    drawn = path.suffix in (".png", ".pdf", ".html") or "tables" in path.parts
    is_noise = path.suffix == ".log" or {".snakemake", "__pycache__"} & {*path.parts}
    return None if drawn or is_noise else member


if __name__ == "__main__":
    number = sys.argv[1]
    with TemporaryDirectory() as scratch:
        release, folder = Path(scratch, "release"), Path(scratch, "stored")
        subprocess.run(["git", "clone", "-qsn", HERE.parents[3], release], check=True)
        subprocess.run(["git", "checkout", "-q", RELEASES[number]], cwd=release, check=True)
        folder.mkdir()
        shutil.copy(release / "alqa/data/demo/qa.json", folder / "questions.json")
        write_models(folder, (folder / "questions.json").read_text("utf-8"))
        if number == "2":
            shutil.copy(release / "alqa/data/demo/fields.csv", folder / "orders.csv")
        record = record_first if number == "1" else record_second
        record(partial(alqa, release, cwd=folder), folder)
        with tarfile.open(HERE / f"format-{number}.tar.xz", "w:xz") as archive:
            archive.add(folder, ".", filter=kept)
