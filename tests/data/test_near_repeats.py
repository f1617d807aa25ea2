"""Test examples that nearly repeat one of the pool."""

import numpy as np
import pytest
from sklearn.metrics import pairwise_distances

from alqa.core.errors import InputError
from alqa.data import splits
from alqa.data.splits import pool_and_test
from tests.data.test_splits import sentences, table_of
from tests.support import COLUMNS, task

POOL = ["could not open file %s: %m", "无法打开文件", "out of memory"]
TEST = ["Could not open the file %s: %m", "无法打开此文件", "out of disk", "could not fork"]


def kept(share, test=TEST):
    apart = {"pool": {"source": "a"}, "test": {"source": "b", "drop_near_repeats": share}}
    tables = [sentences(POOL, "p"), sentences(test, "t")]
    _, found, facts = pool_and_test(task("translation", split=None, **apart), tables)
    return found["source"].to_pylist(), facts


@pytest.mark.parametrize("share, first", [(None, 0), (0.9, 0), (0.8, 2), (0.5, 3)])
def test_they_are_dropped_and_counted(share, first):
    # The overlaps are 6/7, 6/7, 2/4 and 2/7.
    found, facts = kept(share)
    assert (found, facts["test"]) == (TEST[first:], 4 - first)
    assert sum(facts["dropped"].values()) == first


def test_the_overlap_is_jaccards_in_parts_of_any_size(monkeypatch):
    holds = np.random.default_rng(0).random((30, 12)) < 0.4
    table = sentences(" ".join(f"w{at} w{at}" for at in np.flatnonzero(row)) for row in holds)
    monkeypatch.setattr(splits, "PAIRS_AT_ONCE", 80)
    found = splits.overlaps(table[:10], table[10:], COLUMNS["translation"])
    expected = 1 - pairwise_distances(holds[:10], holds[10:], metric="jaccard").min(axis=1)
    np.testing.assert_allclose(found, expected)


def test_what_cannot_be_done_is_refused():
    with pytest.raises(InputError, match="leaves none of 4 test examples: raise it"):
        kept(0.1)
    split = {"source": "a", "test": 2, "drop_near_repeats": 0.5}
    points = table_of("classification", [([n], str(n % 2)) for n in range(8)])
    with pytest.raises(InputError, match="has no words to compare"):
        pool_and_test(task("classification", model="linear_svm", split=split), [points])
