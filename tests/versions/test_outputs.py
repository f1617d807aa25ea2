"""No result, and no fingerprint, changes unless a version is raised."""

import numpy as np
import pytest
import torch

from tests.versions import guard
from tests.versions.planning import planned
from tests.versions.records import Output, Record, is_same, summary


def check(record):
    if refusal := guard.refusal(record):
        pytest.fail(refusal, pytrace=False)
    outdated = record.outdated()
    assert not outdated, f"{record.path.name} is out of date for {outdated}: run `make versions`"


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU draws other dropout: hide it")
def test_every_part_computes_what_was_recorded_under_its_version(tmp_path):
    record = guard.outputs(tmp_path)
    unguarded = record.versions.keys() - {part for part, _ in record.today}
    assert not unguarded, f"give {unguarded} a case in tests/versions/"
    check(record)


def test_every_job_has_the_fingerprint_that_was_recorded(tmp_path):
    check(guard.fingerprints(tmp_path))


def test_no_job_takes_committed_code_for_an_edit(tmp_path):
    with planned(tmp_path) as jobs:
        assert {name for job in jobs for name in job.recipe.edits} == set()


def tiny_record(path, picks="1 2", model="0.5", raised=()):
    """The picks of a strategy, a job that runs it, and the job after that."""
    margin, select = "strategy margin", "stage select"
    outputs = [
        Output(margin, "rows", picks),
        Output(select, "job", picks, frozenset({margin})),
        Output(
            "stage train", "job", model, frozenset({margin, select}), frozenset({(select, "job")})
        ),
    ]
    return Record(path, outputs, {each.part: 1 + (each.part in raised) for each in outputs})


def test_a_changed_output_is_recorded_only_under_a_raised_version(tmp_path):
    path, changed = tmp_path / "outputs.yaml", {"picks": "2 1", "model": "0.7"}
    assert guard.record_again(tiny_record(path)) == ""
    first = path.read_text()
    check(tiny_record(path, model="0.50001"))

    for raised in [(), ["stage train"]]:
        refusal = guard.record_again(tiny_record(path, **changed, raised=raised))
        assert "strategy margin, at version 1" in refusal and "stage" not in refusal
    assert "stage train, at version 1" in guard.record_again(tiny_record(path, model="0.7"))
    assert path.read_text() == first

    with pytest.raises(AssertionError, match=r"strategy margin.*make versions"):
        check(tiny_record(path, raised=["strategy margin"]))
    assert guard.record_again(tiny_record(path, **changed, raised=["strategy margin"])) == ""
    check(tiny_record(path, **changed, raised=["strategy margin"]))


def test_a_summary_shows_one_changed_value_and_hides_rounding():
    array = np.random.default_rng(0).normal(size=(20, 64))
    assert is_same(summary(array), summary(array.astype(np.float32)))
    assert not is_same(summary(array), summary(array[::-1]))
    assert not is_same(summary(array), summary(array + 0.2 * (array == array[3, 3])))
