"""Cover the phrases that are frequent in the pool and that the labels lack."""

from typing import Annotated

import numpy as np
from pydantic import Field, PositiveInt
from scipy.sparse import csr_array

from alqa.core.words import words
from alqa.strategies.machinery.picker import Picker
from alqa.strategies.machinery.requirements import CheckedEvidence, needs


@needs("texts", "labelled_texts", "words")
def ngram_coverage(
    evidence: CheckedEvidence,
    picker: Picker,
    longest: PositiveInt = 3,
    decay: Annotated[float, Field(ge=0, le=1)] = 0.5,
) -> None:
    """Greedily, the text whose n-grams are worth most for each word of its cost.

    An n-gram is worth the number of other texts that hold it, times `decay` for each labelled or
    picked text that does.
    """
    pool = len(evidence.texts)
    holds = ngrams([*evidence.texts, *evidence.labelled_texts], longest)
    worth = (holds.sum(axis=0) - 1) * decay ** holds[pool:].sum(axis=0)
    holds, costs = holds[:pool], np.maximum(evidence.words, 1)
    while not picker.full:
        row = picker.pick_best(holds @ worth / costs)
        worth[holds[[row]].indices] *= decay


def ngrams(texts: list[str], longest: int) -> csr_array:
    """(texts, n-grams): 1 where a text holds an n-gram that another holds too, else 0."""
    numbers: dict[str, int] = {}
    coded = [[numbers.setdefault(word, len(numbers)) for word in words(text)] for text in texts]
    flat = np.array([word for each in coded for word in each], dtype=np.int64)
    owners = np.repeat(np.arange(len(texts)), [len(each) for each in coded])
    # An n-gram is numbered by the pair of its first n - 1 words' number and its last word's.
    starts, grams = np.arange(len(flat)), flat
    rows, columns, width = [owners], [flat], len(numbers)
    for last in range(1, longest):
        fits = np.r_[owners, np.full(last, -1)][starts + last] == owners[starts]
        starts = starts[fits]
        pairs = grams[fits] * len(numbers) + flat[starts + last]
        distinct, grams = np.unique(pairs, return_inverse=True)
        rows.append(owners[starts])
        columns.append(width + grams)
        width += len(distinct)
    places = np.concatenate(rows), np.concatenate(columns)
    holds = csr_array((np.ones(len(places[0])), places), shape=(len(texts), width)).sign()
    return holds[:, holds.sum(axis=0) > 1]
