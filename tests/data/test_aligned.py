import gzip

import pytest

from alqa.data.catalogue import locate
from alqa.data.loading import store
from alqa.data.readers import records
from alqa.tasks.catalogue import task_of


@pytest.fixture
def read(write, load):
    def read_pair(english, german, stem="own.v1"):
        write(f"{stem}.en", english)
        write(f"{stem}.de", german)
        return load(stem, "translation")

    return read_pair


@pytest.mark.parametrize("inside", ["\r", "\u2028", "\x85", "\x0c"])
def test_only_a_line_feed_ends_a_line(inside, read):
    table, _ = read(f"one{inside}more\ntwo\n", "eins\nzwei\n")
    assert table["source"].to_pylist() == [f"one{inside}more", "two"]
    assert table["target"].to_pylist() == ["eins", "zwei"]


def test_a_blank_side_drops_the_pair_and_shifts_nothing(read, monkeypatch):
    monkeypatch.setattr(records, "BATCH_ROWS", 2)
    table, facts = read("one\n \nthree\nfour\n", "\nzwei\ndrei\nvier\n")
    assert table["source"].to_pylist() == ["three", "four"]
    assert table["target"].to_pylist() == ["drei", "vier"]
    assert [id.split("-")[1] for id in table["id"].to_pylist()] == ["3", "4"]
    assert (facts["examples"], facts["dropped"]) == (2, {"pairs with a blank side": 2})


def test_different_lengths_give_both_counts_and_leave_no_file(
    write, experiment, refusal, tmp_path, monkeypatch
):
    monkeypatch.setattr(records, "BATCH_ROWS", 1)
    write("own.en", "a\nb\nc\nd\n")
    write("own.de", "a\nb\n")
    source = locate("own", task_of(experiment("translation")), tmp_path, tmp_path)
    message = refusal(store, source, tmp_path / "out/examples.arrow")
    assert "own.en has 4 lines" in message and "own.de has 2" in message
    assert not list(tmp_path.glob("out/*"))


def test_files_saved_another_way_give_the_same_examples_and_ids(read, write, load):
    clean, _ = read("one\ntwo\n", "eins\nzwei\n")
    assert read("\ufeffone\r\ntwo", "eins \nzwei\n\n\n", "windows")[0] == clean
    write("packed.en.gz", gzip.compress(b"one\ntwo\n"))
    write("packed.de.gz", gzip.compress(b"eins\nzwei\n"))
    assert load("packed", "translation")[0] == clean


def test_ids_tell_files_apart_but_reveal_no_label(read):
    ids = read("one\ntwo\n", "eins\nzwei\n", "a/train")[0]["id"]
    assert read("one\ntwo\n", "x\ny\n", "b/train")[0]["id"] == ids
    assert not set(read("one\nsix\n", "eins\nsechs\n", "c/train")[0]["id"]) & set(ids)


@pytest.mark.parametrize(
    ("german", "message"),
    [
        ("eins\nfünf\n".encode("cp1252"), "own.v1.de, line 2: not text in UTF-8"),
        ("eins\rfünf\r", "own.v1.de: its lines end in CR alone"),
        ("\n\n", "holds no examples"),
    ],
)
def test_bad_input_names_its_cause(german, message, read, refusal):
    assert message in refusal(read, "one\nfive\n", german)
