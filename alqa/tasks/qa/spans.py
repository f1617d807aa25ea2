"""From start and end logits to an example's best answers."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch
from torch.nn.functional import pad

from alqa.tasks.qa.windows import Window


@dataclass(frozen=True)
class Candidates:
    """The best answers of N examples, best first. Unused places have a logit of -inf."""

    logits: np.ndarray
    """(N, candidates): start logit + end logit."""
    places: np.ndarray
    """(N, candidates, 3): the window, and the first and last token in it; token 0 is no answer."""

    def offsets(self, windows: list[Window]) -> np.ndarray:
        """(N, candidates, 2), in characters of the context. No answer is (0, 0)."""
        offsets = [
            (windows[number].starts[first], windows[number].ends[last]) if first else (0, 0)
            for number, first, last in self.places.reshape(-1, 3).tolist()
        ]
        return np.reshape(offsets, (*self.logits.shape, 2))


def best_spans(
    start: torch.Tensor, end: torch.Tensor, count: int, longest: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """The logits (B, count) and tokens (B, count, 2) of each window's best spans."""
    # Padding keeps every span inside the tensor, and `count` spans at hand in a tiny window.
    start = pad(start, (0, count), value=-torch.inf)
    end = pad(end, (0, count + longest - 1), value=-torch.inf)
    by_start_and_length = start[:, :, None] + end.unfold(1, longest, 1)
    logits, flat = by_start_and_length.flatten(1).topk(count)
    first = flat // longest
    return logits, torch.stack([first, first + flat % longest], dim=-1)


def merge(
    windows: list[Window], logits: np.ndarray, tokens: np.ndarray, no_answer: np.ndarray | None
) -> Candidates:
    """Join the windows of each example; a span in two windows counts once, at its higher logit.

    As in SQuAD 2.0, "no answer" takes its logit from the window where that is lowest.
    """
    count = logits.shape[1]
    shape = (windows[-1].example + 1, count + (no_answer is not None))
    merged = Candidates(np.full(shape, -np.inf, np.float32), np.zeros((*shape, 3), np.int32))
    for example, group in groupby(range(len(windows)), lambda number: windows[number].example):
        numbers = list(group)
        found = [
            (logit, number, first, last)
            for number in numbers
            for logit, (first, last) in zip(
                logits[number].tolist(), tokens[number].tolist(), strict=True
            )
            if logit > -np.inf
        ]
        distinct: dict[tuple[int, int], tuple[float, int, int, int]] = {}
        for span in sorted(found, reverse=True):
            window = windows[span[1]]
            distinct.setdefault((window.starts[span[2]], window.ends[span[3]]), span)
        best = list(distinct.values())[:count]
        if no_answer is not None:
            number = min(numbers, key=no_answer.__getitem__)
            best = sorted([*best, (float(no_answer[number]), number, 0, 0)], reverse=True)
        for rank, (logit, *place) in enumerate(best):
            merged.logits[example, rank], merged.places[example, rank] = logit, place
    return merged
