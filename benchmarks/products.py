"""Training on one thread, as a study's jobs do, with each library's matrix products."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

import torch
from threadpoolctl import threadpool_limits
from torch.nn import functional
from transformers import AutoModelForQuestionAnswering

from alqa.tasks.neural import kernels
from alqa.tasks.neural.kernels import blas_linear, onednn_linear, quickest_linear
from benchmarks import ours, samples
from benchmarks.measuring import header, race, ratio, row

TRAINED, ALLOWANCE = 8, 60
LIBRARIES = {"MKL": functional.linear, "oneDNN": onednn_linear, "OpenBLAS": blas_linear}


def run(options: Namespace) -> None:
    threadpool_limits(1)
    torch.set_num_threads(1)
    model, tokenizer = samples.load(AutoModelForQuestionAnswering, options.reader, options)
    examples = samples.sample(samples.questions(options, "SQuAD"), TRAINED * options.scale)
    network, windows = ours.network(model, tokenizer, "fp32"), ours.windows(tokenizer, examples)

    def train(linear: Callable[..., torch.Tensor]) -> None:
        with patch.dict(kernels.REPLACEMENTS, {functional.linear: linear}):
            ours.train_one_epoch(network, windows)

    found = race({name: partial(train, each) for name, each in LIBRARIES.items()}, ALLOWANCE)
    header("products", f"an epoch on {len(examples)} SQuAD questions", "ratio", "used here")
    for name, each in found.items():
        is_used = LIBRARIES[name] is quickest_linear()
        row(name, each, ratio(found["MKL"].seconds, each.seconds), "yes" if is_used else "")
