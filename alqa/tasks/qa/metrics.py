"""F1 and exact match, as MRQA defines them or, in other scripts than the Latin, as MLQA does.

A question with no answer counts as in SQuAD 2.0.
"""

import re
import string
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa

from alqa.core.metric import Metric, percentage, with_counts
from alqa.core.words import is_latin, pattern, spaced

PUNCTUATION = str.maketrans("", "", string.punctuation)
OTHER_PUNCTUATION = pattern(r"\p{P}")


@lru_cache(maxsize=2**18)
def normalise(text: str) -> tuple[str, ...]:
    """Lower-case words, without punctuation and articles."""
    return tuple(re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(PUNCTUATION)).split())


@lru_cache(maxsize=2**18)
def normalise_as_mlqa(text: str) -> tuple[str, ...]:
    """Without any script's punctuation, and with a word for each letter of an unspaced one."""
    return tuple(spaced(OTHER_PUNCTUATION.sub("", text.lower().translate(PUNCTUATION))).split())


def in_latin(examples: pa.Table) -> list[bool]:
    """Whether each context is in Latin script, even if its answer is, say, a Chinese name."""
    if "context" not in examples.column_names:
        return [is_latin(" ".join(each)) for each in examples["answers"].to_pylist()]
    return list(map(lru_cache(maxsize=1)(is_latin), examples["context"].to_pylist()))


def f1(predicted: Sequence[str], gold: Sequence[str]) -> float:
    shared = (Counter(predicted) & Counter(gold)).total()
    return 2 * shared / (len(predicted) + len(gold)) if shared else 0.0


def exact_match(predicted: Sequence[str], gold: Sequence[str]) -> float:
    return float(predicted == gold)


def best_over_answers(
    compare: Callable[[Sequence[str], Sequence[str]], float],
    examples: pa.Table,
    predictions: list[str],
) -> np.ndarray:
    scores = []
    rows = zip(examples["answers"].to_pylist(), predictions, in_latin(examples), strict=True)
    for answers, prediction, latin in rows:
        words_of = normalise if latin else normalise_as_mlqa
        words = words_of(prediction)
        matches = (compare(words, words_of(answer)) for answer in answers)
        scores.append(max(matches, default=float(not words)))
    return with_counts(scores)


SIGNATURE = "MRQA normalisation, best over the accepted answers"
METRICS = {
    "f1": Metric("F1", partial(best_over_answers, f1), percentage, SIGNATURE),
    "exact_match": Metric(
        "Exact match", partial(best_over_answers, exact_match), percentage, SIGNATURE
    ),
}


def worked_example() -> dict[str, str | float]:
    """The example with which Lin 2024 explains F1, with and without MRQA's normalisation."""
    prediction, answer = "the 14-story Theodore M. Hesburgh Library", "Theodore M. Hesburgh Library"
    return {
        "prediction": prediction,
        "answer": answer,
        "f1": 100 * f1(normalise(prediction), normalise(answer)),
        "f1_unnormalised": 100 * f1(prediction.split(), answer.split()),
    }
