"""From the windows of N examples to their evidence."""

import numpy as np
import torch

from alqa.tasks.qa.network import Network, Output
from alqa.tasks.qa.windows import Window


def read(network: Network, windows: list[Window], spans: int) -> dict[str, np.ndarray]:
    """Probabilities, embeddings and gradients, from one forward pass."""
    hidden = network.model.config.hidden_size
    first_tokens = np.empty((len(windows), hidden), np.float32)
    # At each window's best span and, where it is allowed, at "no answer".
    outcomes = 1 + network.allow_no_answer
    gradients = np.empty((len(windows), outcomes, 2 * hidden), np.float32)

    def observe(rows: np.ndarray, output: Output, best: torch.Tensor) -> None:
        first_tokens[rows] = output.layers[-2][:, 0].float().cpu().numpy()
        for outcome, tokens in enumerate([best, torch.zeros_like(best)][:outcomes]):
            gradients[rows, outcome] = gradient(output, tokens).cpu().numpy()

    candidates = network.candidates(windows, spans, observe)
    probs = softmax(candidates.logits)
    best_window, best_start, _ = candidates.places[:, 0].T
    return {
        "probs": probs,
        "nll": -np.log(probs[:, 0]),
        "gradients": gradients[best_window, (best_start == 0).astype(int)],
        "embeddings": mean_by_example(first_tokens, windows),
        "places": np.where(np.isfinite(candidates.logits)[..., None], candidates.places, -1),
    }


def reread(
    network: Network, windows: list[Window], places: np.ndarray, members: int, seed: int
) -> np.ndarray:
    """(N, members, spans): the probabilities of the spans that `read` found, under dropout."""
    window, first, last = np.moveaxis(places, -1, 0)
    # A window that holds no candidate need not be read.
    used = np.unique(window[window >= 0])
    logits = np.full((len(window), members, window.shape[1]), -np.inf, np.float32)
    torch.manual_seed(seed)
    network.trainable.train()
    try:
        repeated = [windows[number] for number in used for _ in range(members)]
        for rows, output in network.outputs(repeated, "dropout passes"):
            batch = zip(rows, output.start.cpu().numpy(), output.end.cpu().numpy(), strict=True)
            for row, start, end in batch:
                example = repeated[row].example
                here = window[example] == used[row // members]
                logits[example, row % members, here] = (
                    start[first[example, here]] + end[last[example, here]]
                )
    finally:
        network.trainable.eval()
    return softmax(logits)


def softmax(logits: np.ndarray) -> np.ndarray:
    return torch.from_numpy(logits).softmax(-1).numpy()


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
