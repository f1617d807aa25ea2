"""What the thesis's error in an answer's end would cost on SQuAD, if a model learned it fully.

It scores the predictions of `lin2024-squad` as they are, and again as the thesis's code would label
them. Nothing is trained.
"""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np
from pyarrow import feather
from transformers import AutoTokenizer

from alqa.tasks.qa.metrics import METRICS
from alqa.workflow.config.files import find_study
from alqa.workflow.config.study import load_study
from benchmarks.measuring import header, row

STUDY = "lin2024-squad"


def with_thesis_end(tokenizer: Any, answer: str) -> str:
    """Without its last character, if that is a token of its own and no word by itself."""
    text = f" {answer}"  # As in its context, where a word's first token includes the space.
    offsets = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True).offset_mapping
    return answer[:-1] if len(offsets) > 1 and offsets[-2][1] == len(text) - 1 else answer


def predictions(folder: Path, seed_folder: str) -> list[dict[str, str]]:
    """For each round, by the question's id."""
    later = sorted(folder.glob(f"random/none/{seed_folder}/round-*/predictions.json"))
    paths = [folder / f"_shared/{seed_folder}/predictions.json", *later]
    return [json.loads(path.read_bytes()) for path in paths]


def run(options: Namespace) -> None:
    folder = options.results_dir / STUDY / "squad"
    finished = sorted(path.parent.name for path in folder.glob("random/none/*/publish.json"))
    if not finished:
        sys.exit(f"{folder} has no finished run: first run `alqa run --fresh {STUDY}`")
    experiment = load_study(find_study(STUDY)).datasets["squad"]
    tokenizer = AutoTokenizer.from_pretrained(experiment.model)
    test, metric = feather.read_table(folder / "_data/test.arrow"), METRICS["f1"]
    ids = test["id"].to_pylist()

    def area(rounds: list[list[str]]) -> str:
        sums = np.array([metric.statistics(test, answers).sum(axis=0) for answers in rounds])
        return f"{np.trapezoid(metric.score(sums)) / (len(rounds) - 1):.2f}"

    header("run", "area", "with the thesis's ends", "answers changed")
    for seed_folder in finished:
        own = [[by_id[each] for each in ids] for by_id in predictions(folder, seed_folder)]
        cut = [[with_thesis_end(tokenizer, answer) for answer in answers] for answers in own]
        row(seed_folder, area(own), area(cut), f"{np.not_equal(own, cut).mean():.1%}")
