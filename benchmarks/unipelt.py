"""The thesis's learner, on the model, test set and labels of a published `random` or `full` run.

What differs from that run is then the learner: a UniPELT adapter at 3e-5, in random batches, with
no clipping, and with each answer's end where the thesis's code puts it.
"""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoTokenizer, logging

from alqa.tasks.neural.batches import progress_bar
from alqa.tasks.neural.hardware import DEVICE
from alqa.tasks.neural.kernels import computing
from alqa.tasks.qa.network import Network
from alqa.tasks.qa.windows import Window
from benchmarks import ours
from benchmarks.baseline import BATCH
from benchmarks.measuring import header, row
from benchmarks.samples import Question
from benchmarks.starts import FILES, STAND_IN, TEST_SIZE, read, score

EPOCHS, LEARNING_RATE = 3, 3e-5


def picks(dataset: str, seed: int) -> list[list[str]]:
    """The ids that each round after round 0 labelled."""
    folder = Path(f"figures/lin2024-{dataset}/runs/{dataset}/random/none")
    if not (path := next(folder.glob(f"seed-{seed}-*.npz"), None)):
        sys.exit(f"{folder} has no run of seed {seed}: first run the study lin2024-{dataset}")
    return [each["picks"] for each in json.loads(np.load(path)["about.json"])["rounds"][1:]]


def with_thesis_ends(tokenizer: Any, questions: list[Question]) -> list[Window]:
    """Its code ends an answer at the first token that reaches the start of its last character."""
    windows = []
    for window in ours.windows(tokenizer, questions):
        targets = window.targets.copy()
        targets[:, 1] -= window.ends[targets[:, 1] - 1] == questions[window.example].end - 1
        windows.append(replace(window, targets=targets))
    return windows


def train(network: Network, windows: list[Window]) -> None:
    """A window at a time: a batch's gradient is the same, and nothing is padded."""
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(windows)).split(BATCH)]
    optimizer = torch.optim.AdamW(network.model.parameters(), LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    network.model.train()
    with progress_bar(desc="training", total=len(batches), unit="step") as bar:
        for rows in batches:
            for number in rows:
                with computing(network.precision):
                    loss = network.loss([windows[number]]) / len(rows)
                loss.backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            bar.update()


def run(options: argparse.Namespace) -> None:
    from adapters import AutoAdapterModel, UniPELTConfig

    answered = read(options, options.dataset)
    pool = list(answered)[TEST_SIZE:]
    rounds = [pool] if options.whole_pool else picks(options.dataset, options.seed)
    logging.set_verbosity_error()
    model = AutoAdapterModel.from_pretrained(STAND_IN).to(DEVICE)
    network = ours.network(model, AutoTokenizer.from_pretrained(STAND_IN), "fp32")
    header(f"{options.dataset}, seed {options.seed}", "F1")
    row("no adapter", f"{score(network, answered):.2f}")

    torch.manual_seed(options.seed)
    model.add_adapter("unipelt", UniPELTConfig())
    model.to(DEVICE).train_adapter("unipelt")
    labelled: list[Question] = []
    curve = []
    for ids in [[], *rounds]:
        labelled += [answered[each][0] for each in ids]
        if labelled:
            train(network, with_thesis_ends(network.tokenizer, labelled))
        curve.append(score(network, answered))
        row(f"{len(labelled)} labels", f"{curve[-1]:.2f}")
    row("area", f"{np.trapezoid(curve) / len(rounds):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.unipelt", description=__doc__)
    parser.add_argument("dataset", choices=FILES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--whole-pool", action="store_true", help="label it all, as `full` does")
    parser.add_argument("--data-dir", type=Path, default=Path("data"))
    run(parser.parse_args())
