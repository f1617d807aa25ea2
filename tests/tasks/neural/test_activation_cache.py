import os

import numpy as np
import pytest
from transformers import AutoModel

from alqa.core.errors import InputError
from alqa.tasks.neural.activation_cache import ActivationCache, caching
from alqa.tasks.neural.store import BLOCK, Store

ARRAY = np.arange(10, dtype=np.float32)
TOKENS = [np.array([5, 6]), np.array([7])]


def kept(folder):
    return sorted(path.stem for path in folder.iterdir())


def test_the_least_recently_used_make_way_but_never_those_of_this_command(tmp_path):
    store = Store(tmp_path, 3 * BLOCK)
    for key in "abcd":
        store.put(key, ARRAY)
    assert kept(tmp_path) == ["a", "b", "c"]
    for seconds, key in enumerate("bac"):
        os.utime(tmp_path / f"{key}.npy", (seconds, seconds))
    store = Store(tmp_path, 3 * BLOCK)
    assert np.array_equal(store.get("b"), ARRAY)
    store.put("e", ARRAY)
    assert kept(tmp_path) == ["b", "c", "e"]


def test_a_damaged_file_and_a_folder_that_cannot_be_made_are_misses(tmp_path):
    store = Store(tmp_path, BLOCK)
    store.put("a", ARRAY)
    whole = (tmp_path / "a.npy").read_bytes()
    for size in (0, 20, len(whole) - 1):
        (tmp_path / "a.npy").write_bytes(whole[:size])
        assert store.get("a") is None
    store = Store(tmp_path / "a.npy/below", BLOCK)
    store.put("b", ARRAY)
    assert store.get("b") is None


@pytest.fixture
def computed(bert, tmp_path, monkeypatch):
    """The rows that one command has to compute."""
    monkeypatch.setenv("ALQA_CACHE", str(tmp_path))

    def command(tokens=TOKENS, precision="fp32", changed=None):
        model, asked = AutoModel.from_pretrained(bert), []
        if changed is not None:
            model.encoder.layer[changed].output.dense.bias.data[0] += 1

        def compute(rows):
            asked.extend(rows)
            return [tokens[row] / 2 for row in rows]

        with caching():
            cached = ActivationCache("halves", model, model.encoder.layer[-1].parameters())
            found = cached(tokens, precision, compute)
        assert [each.tolist() for each in found] == [(each / 2).tolist() for each in tokens]
        return asked

    return command


def test_only_what_frozen_weights_have_not_read_is_computed(computed):
    assert computed() == [0, 1]
    assert computed() == computed(changed=-1) == []
    assert computed([TOKENS[1], np.array([5]), TOKENS[0]]) == [1]
    assert computed(precision="int8") == computed(changed=0) == [0, 1]


def test_the_limit_is_the_users(computed, tmp_path, monkeypatch):
    monkeypatch.setenv("ALQA_CACHE_GB", "0")
    assert computed() == computed() == [0, 1] and kept(tmp_path) == []
    monkeypatch.setenv("ALQA_CACHE_GB", "5 GB")
    with pytest.raises(InputError, match="ALQA_CACHE_GB is '5 GB'"):
        computed()
