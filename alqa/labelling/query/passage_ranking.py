"""Selecting among long documents, each of which is represented by its likeliest passage."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from alqa.core.examples import take
from alqa.core.learner import Learner
from alqa.labelling.annotations.ledger import Ledger
from alqa.labelling.io.sources import key_of
from alqa.labelling.query.passages import SplitDocument
from alqa.loop.round import Round
from alqa.loop.rounds import next_batch
from alqa.loop.selection import Selector
from alqa.strategies.machinery.picker import Selection

CHARACTERS_AT_ONCE = 100_000


def pick_passages(
    this: Round, learner: Learner, selector: Selector, ledger: Ledger
) -> tuple[Round, Selection]:
    """The picks, and the round whose pool holds the passages that they mean."""
    if selector.needs(this.task) - {"ids"}:
        this = with_best_passages(this, this.candidates, learner, ledger)
        return this, next_batch(this, learner, selector)
    # Picks that depend on no text spare the model all other documents.
    picks = next_batch(this, learner, selector)
    return with_best_passages(this, picks.rows, learner, ledger), picks


def with_best_passages(this: Round, rows: np.ndarray, learner: Learner, ledger: Ledger) -> Round:
    ids = take(this.pool.select(["id"]), rows)["id"].to_pylist()
    found = zip(rows, map(ledger.passage_index.divided_for, ids), strict=True)
    if not (texts := {row: divided for row, divided in found if divided}):
        return this
    chances = chances_of(list(texts.values()), this, learner, ledger)
    chosen, keys = [], set()
    for divided in texts.values():
        own = np.array(list(islice(chances, len(divided.open))))
        # The number of missing values that a passage is expected to hold.
        expected = (own if divided.missing is None else own[:, divided.missing]).sum(axis=1)
        ranked = [divided.open[at] for at in np.argsort(-expected, kind="stable")]
        # Documents can share a passage, which one batch should hold once.
        fresh = (at for at in ranked if key_of(divided.passage(at)) not in keys)
        chosen.append(divided.passage(next(fresh, ranked[0])))
        keys.add(key_of(chosen[-1]))
    order = np.arange(len(this.pool))
    order[list(texts)] = len(order) + np.arange(len(chosen))
    return replace(this, pool=take(pa.concat_tables([this.pool, ledger.table(chosen)]), order))


def chances_of(
    texts: list[SplitDocument], this: Round, learner: Learner, ledger: Ledger
) -> Iterator[np.ndarray]:
    """(V,) for each open passage in turn, with few passages' tokens in memory at once."""
    total = sum(len(each.open) for each in texts)
    assert this.encode
    passages = (each.passage(at) for each in texts for at in each.open)
    size = max(1, CHARACTERS_AT_ONCE // ledger.passage_index.length)
    with tqdm(desc="reading documents", total=total, unit="passage", mininterval=1) as bar:
        while len(part := ledger.table(islice(passages, size))):
            encoded = this.encode(this.task.without_labels(part))
            chances = this.task.predictor.answer_probs(learner, encoded)
            bar.update(len(part))
            yield from chances
