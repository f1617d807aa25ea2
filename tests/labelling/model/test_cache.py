import diskcache
import numpy as np
import pytest

from alqa.labelling import Project
from alqa.labelling.model.cache import Store, fingerprint
from alqa.labelling.model.starting_model import Model
from alqa.versions import table

ARRAY = np.arange(250_000, dtype=np.float32)
"""A megabyte."""


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("ALQA_CACHE", str(tmp_path))


def kept(folder):
    with diskcache.Cache(folder) as cache:
        return sorted(cache)


def test_the_least_recently_used_make_way_but_never_those_of_this_command(tmp_path):
    store = Store("arrays", 3_500_000)
    for key in "abcd":
        store.put(key, ARRAY)
    assert kept(tmp_path / "arrays") == ["a", "b", "c"]
    store = Store("arrays", 3_500_000)
    assert np.array_equal(store.get("a"), ARRAY)
    store.put("e", ARRAY)
    assert kept(tmp_path / "arrays") == ["a", "c", "e"]
    assert (tmp_path / "arrays").stat().st_mode & 0o777 == 0o700


def test_a_damaged_cache_and_a_folder_that_cannot_be_made_are_misses(tmp_path):
    store = Store("arrays", 10**7)
    store.put("a", ARRAY)
    (file,) = tmp_path.rglob("*.val")
    whole = file.read_bytes()
    for size in (0, 20, len(whole) - 1):
        file.write_bytes(whole[:size])
        assert store.get("a") is None
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged/cache.db").write_text("no database " * 100)
    for name in ("damaged", "damaged/cache.db/below"):
        (store := Store(name, 10**7)).put("b", ARRAY)
        assert store.get("b") is None


def test_an_object_that_another_program_stored_is_never_unpickled(tmp_path, monkeypatch):
    with diskcache.Cache(tmp_path / "arrays") as cache:
        cache["a"] = {"an": "object"}
    monkeypatch.setattr("pickle.load", lambda file: pytest.fail("unpickled"))
    assert Store("arrays", 10**7).get("a") is None


def test_a_fingerprint_follows_the_learners_version_and_what_it_reads(monkeypatch):
    def current(**settings):
        table.code_of.cache_clear()
        return fingerprint(Model(Project("text_classification", **settings).experiment()))

    first = current()
    assert current(metric="macro_f1") == current(scoring={"candidates": 5}) == first
    assert current(max_tokens=64) != first
    versions = table.declared_versions()
    monkeypatch.setitem(versions["strategy"], "margin", 99)
    assert current() == first
    monkeypatch.setitem(versions["learner"], "text_classification.frozen", 99)
    assert (second := current()) != first
    monkeypatch.setitem(versions["labelling"], "model", 99)
    assert (third := current()) != second
    monkeypatch.setitem(table.committed_hashes(), "alqa/labelling/model/calibration.py", "edited")
    assert current() != third
    table.code_of.cache_clear()


def test_no_committed_code_of_a_projects_model_counts_as_an_edit():
    """Or an upgrade that computes the same would train it again."""
    part = table.Part("labelling", "model", ("alqa.labelling.model.training",))
    assert table.code_of((part,))[2] == {}
