"""Has the release of format 1 write format-1.tar.xz.

Its models are tiny and random, and its data are the demo's.
"""

import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
import yaml
from transformers import (
    BartConfig,
    BartForConditionalGeneration,
    BertConfig,
    BertModel,
    BertTokenizer,
)

RELEASE = "a75ea9a"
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


def record(release, folder):
    def alqa(*arguments):
        program = f"import sys; sys.path.insert(0, {str(release)!r}); import alqa.__main__"
        subprocess.run([sys.executable, "-c", program, *arguments], cwd=folder, check=True)

    shutil.copy(release / "alqa/data/demo/qa.json", folder / "questions.json")
    write_models(folder, (folder / "questions.json").read_text("utf-8"))
    (folder / "mine.py").write_text(MINE)
    (folder / "tiny.yaml").write_text(yaml.safe_dump(STUDY, sort_keys=False))
    alqa("run", "tiny.yaml", "--", "--config", "threads=1")
    model = ["--model", "reader", "--set", "windows={length: 64, overlap: 16}"]
    for batch in ("batch.xlsx", "batch.csv", "batch.json"):
        alqa("select", "questions.json", "--size", "3", "--out", batch, *model)
    alqa("train", "questions.json", "--out", "trained", *model)


def is_kept(path):
    """Logs hold the machine's paths, and pictures are drawn again."""
    drawn = path.suffix in (".png", ".pdf", ".html") or "tables" in path.parts
    return not (drawn or path.suffix == ".log" or {".snakemake", "__pycache__"} & {*path.parts})


if __name__ == "__main__":
    with TemporaryDirectory() as release, TemporaryDirectory() as folder:
        source = subprocess.check_output(["git", "archive", RELEASE], cwd=HERE.parents[1])
        subprocess.run(["tar", "-x", "-C", release], input=source, check=True)
        record(Path(release), Path(folder))
        with tarfile.open(HERE / "format-1.tar.xz", "w:xz") as archive:
            archive.add(folder, ".", filter=lambda each: each if is_kept(Path(each.name)) else None)
