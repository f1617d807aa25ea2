"""The two passes over a pool of questions."""

import numpy as np
import torch
from scipy.special import softmax

from alqa.tasks.protocol import Arrays, Request
from alqa.tasks.qa.learner import Output, Reader
from alqa.tasks.qa.windows import Window


def plain(reader: Reader, request: Request) -> Arrays:
    """Probabilities, embeddings and gradients, from one forward pass."""
    windows = reader.windows(request.unlabelled)
    hidden = reader.model.config.hidden_size
    first_tokens = np.empty((len(windows), hidden), np.float32)
    # At each window's best span and, where it is allowed, at "no answer".
    outcomes = 1 + reader.experiment.allow_no_answer
    gradients = np.empty((len(windows), outcomes, 2 * hidden), np.float32)

    def observe(rows: np.ndarray, output: Output, best: torch.Tensor) -> None:
        first_tokens[rows] = first_token(output)
        for outcome, tokens in enumerate([best, torch.zeros_like(best)][:outcomes]):
            gradients[rows, outcome] = gradient(output, tokens).cpu().numpy()

    candidates = reader.candidates(windows, reader.experiment.scoring.spans, observe)
    probs = softmax(candidates.logits, axis=-1)
    best_window, best_start, _ = candidates.places[:, 0].T

    labelled = reader.windows(request.labelled)
    labelled_first_tokens = np.empty((len(labelled), hidden), np.float32)
    for rows, output in reader.outputs(labelled, "embedding", layers=True):
        labelled_first_tokens[rows] = first_token(output)
    return {
        "probs": probs,
        "nll": -np.log(probs[:, 0]),
        "gradients": gradients[best_window, (best_start == 0).astype(int)],
        "embeddings": mean_by_example(first_tokens, windows),
        "labelled_embeddings": mean_by_example(labelled_first_tokens, labelled),
        # The dropout passes score these same spans again.
        "places": np.where(np.isfinite(candidates.logits)[..., None], candidates.places, -1),
    }


def dropout(reader: Reader, request: Request) -> Arrays:
    """The probabilities of the plain pass's spans, under several draws of dropout."""
    windows = reader.windows(request.unlabelled)
    window, first, last = np.moveaxis(request.earlier["places"], -1, 0)
    # A window that holds no candidate need not be read.
    used = np.unique(window[window >= 0])
    members = reader.experiment.scoring.members
    logits = np.full((len(window), members, window.shape[1]), -np.inf, np.float32)
    torch.manual_seed(request.seed)
    reader.model.train()
    try:
        repeated = [windows[number] for number in used for _ in range(members)]
        for rows, output in reader.outputs(repeated, "dropout passes"):
            batch = zip(rows, output.start.cpu().numpy(), output.end.cpu().numpy(), strict=True)
            for row, start, end in batch:
                example = repeated[row].example
                here = window[example] == used[row // members]
                logits[example, row % members, here] = (
                    start[first[example, here]] + end[last[example, here]]
                )
    finally:
        reader.model.eval()
    return {"member_probs": softmax(logits, axis=-1)}


def first_token(output: Output) -> np.ndarray:
    return output.layers[-2][:, 0].float().cpu().numpy()


def gradient(output: Output, tokens: torch.Tensor) -> torch.Tensor:
    """(B, 2 × hidden): the loss's gradient for the output layer, if `tokens` were the answer.

    For the start and the end alike it is half of: the expected hidden state − the target's.
    """
    errors = torch.stack([output.start, output.end], dim=1).softmax(-1)
    errors = errors - torch.nn.functional.one_hot(tokens, errors.shape[-1])
    with torch.autocast(errors.device.type, enabled=False):
        return (errors @ output.layers[-1].float()).flatten(1) / 2


def mean_by_example(values: np.ndarray, windows: list[Window]) -> np.ndarray:
    _, firsts, counts = np.unique(
        [window.example for window in windows], return_index=True, return_counts=True
    )
    return np.add.reduceat(values, firsts) / counts[:, None].astype(np.float32)
