"""Scoring and training, against the usual recipe."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForQuestionAnswering, AutoModelForSeq2SeqLM

from alqa import Evidence, select
from alqa.tasks.neural.batches import lengths_of
from alqa.tasks.neural.hardware import DEVICE
from alqa.tasks.neural.kernels import multiplied, onednn_linear
from alqa.tasks.qa import passes
from alqa.tasks.translation.decoding import Decoder
from benchmarks import baseline, ours, samples
from benchmarks.measuring import Measured, header, overlap, race, ratio, row

SCORED, TRAINED, TRANSLATED = 64, 24, 48
PRODUCT_SIDE = 8192 if DEVICE.type == "cuda" else 4096


def run(options: Namespace) -> None:
    header("work", "precision", "baseline", "alqa", "ratio", "same picks")
    translation(options)
    model, tokenizer = samples.load(AutoModelForQuestionAnswering, options.reader, options)
    squad = samples.questions(options, "SQuAD")
    rate = scoring(model, tokenizer, samples.sample(squad, SCORED * options.scale))
    training(model, tokenizer, samples.sample(squad, TRAINED * options.scale))
    matrix = torch.randn(PRODUCT_SIDE, PRODUCT_SIDE, device=DEVICE)
    products = {"usual": lambda: matrix @ matrix}
    if DEVICE.type == "cpu":
        products["oneDNN"] = lambda: onednn_linear(matrix, matrix)
        products["OpenBLAS"] = lambda: multiplied(matrix, matrix)
    peak = 2 * PRODUCT_SIDE**3 / min(each.seconds for each in race(products).values())
    print(
        f"\nScoring in fp32 does {rate / 1e9:.0f} GFLOP/s on unpadded tokens: "
        f"{rate / peak:.0%} of the quickest large matrix product's {peak / 1e9:.0f}."
    )


def compare(
    work: str,
    theirs: Callable[[], Any],
    own: Callable[[str], Any],
    picks: Callable[[Any], np.ndarray] | None = None,
) -> Measured:
    """Print a row for each precision, and return alqa's measurement in fp32."""
    sides = {each: partial(own, each) for each in samples.precisions()}
    found = race({"baseline": theirs, **sides})
    usual = found.pop("baseline")
    for precision, each in found.items():
        same = overlap(picks(usual.result), picks(each.result)) if picks else ""
        row(work, precision, usual, each, ratio(usual.seconds, each.seconds), same)
    return found["fp32"]


def scoring(model: Any, tokenizer: Any, examples: list[samples.Question]) -> float:
    """Returns alqa's floating-point operations a second."""
    features, windows = baseline.encode(tokenizer, examples), ours.windows(tokenizer, examples)

    def probs(precision: str) -> np.ndarray:
        network = ours.network(model, tokenizer, precision)
        return passes.read(network, windows, baseline.SPANS)["probs"]

    measured = compare(
        f"scoring {len(examples)} SQuAD questions",
        lambda: baseline.span_probs(model, features),
        probs,
        lambda probs: select("margin", Evidence(probs=probs), len(probs) // 4 + 1),
    )
    layers = (each for each in model.modules() if isinstance(each, torch.nn.Linear))
    weights = sum(each.weight.numel() for each in layers)
    attention = 2 * model.config.num_hidden_layers * model.config.hidden_size
    tokens = lengths_of(windows)
    return 2 * (weights * tokens.sum() + attention * (tokens**2).sum()) / measured.seconds


def training(model: Any, tokenizer: Any, examples: list[samples.Question]) -> None:
    features, windows = baseline.encode(tokenizer, examples), ours.windows(tokenizer, examples)
    compare(
        f"an epoch on {len(examples)} SQuAD questions",
        lambda: baseline.train(model, features, epochs=1),
        lambda precision: ours.train_one_epoch(ours.network(model, tokenizer, precision), windows),
    )


def translation(options: Namespace) -> None:
    model, tokenizer = samples.load(AutoModelForSeq2SeqLM, options.translator, options)
    medical = samples.sentences(options)
    rows = samples.spread([len(each) for each in medical], TRANSLATED * options.scale)
    sources = [f"translate English to German: {medical[row]}" for row in rows]
    ids = [np.array(each) for each in tokenizer(sources)["input_ids"]]
    compare(
        f"likelihoods of {len(sources)} medical sentences",
        lambda: baseline.likelihoods(model, tokenizer, sources),
        lambda precision: Decoder(model, tokenizer, precision, 512).greedy(ids)[1],
        lambda nll: select("nsp", Evidence(nll=nll), len(nll) // 4 + 1),
    )
