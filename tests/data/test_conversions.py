import hashlib
import json
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from alqa.data import conversions
from alqa.data.catalogue import catalogue

FIELDS = {"area": "Where?", "visit_date": "When?"}
POOL = "text,area,visit_date\nOslo on May 3,Oslo,May 3\nThanks,NO ANSWER,NO ANSWER\n"
MD5 = hashlib.md5(POOL.encode()).hexdigest()


def turn(text, *spans):
    labels = [
        {"slot": slot, "valueSpan": {"endIndex": end} | ({"startIndex": start} if start else {})}
        for slot, start, end in spans
    ]
    return {"userInput": {"text": text}} | ({"labels": labels} if labels else {})


@pytest.fixture
def homes(tmp_path, monkeypatch):
    """The authors' folder, on a server of our own."""
    folder = tmp_path / "server" / "Homes_1"
    folder.mkdir(parents=True)
    turns = [
        turn("Oslo  on May 3 ", ("area", 0, 4), ("visit_date", 9, 14)),
        turn("Oslo or Bern", ("area", 0, 4), ("area", 8, 12)),
        *map(turn, ["Thanks", "Thanks", "Bye", ""]),
    ]
    (folder / "train_0.json").write_text(json.dumps(turns))
    (folder / "test.json").write_text(json.dumps([turn("Bye")]))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "server")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url, name = f"http://127.0.0.1:{server.server_port}/Homes_1", "fields/homes/pool"
        monkeypatch.setitem(catalogue(), name, replace(catalogue()[name], url=url, md5=MD5))
        yield folder
        server.shutdown()


def test_dialogues_become_a_table_without_repeats_double_values_or_test_texts(
    homes, load, tmp_path
):
    table, facts = load("fields/homes/pool", "fields", questions=FIELDS)
    assert (tmp_path / "fields/homes/pool.csv").read_text() == POOL
    assert (len(table), facts["checksum"]) == (2, MD5)


@pytest.mark.parametrize(
    "content, cause",
    [("<html>Log in</html>", "not the published ones"), ("[]", "its MD5 is"), (None, "404")],
)
def test_other_files_than_the_published_leave_no_table(
    homes, content, cause, load, refusal, tmp_path
):
    (homes / "test.json").write_text(content) if content else (homes / "test.json").unlink()
    message = refusal(partial(load, questions=FIELDS), "fields/homes/pool", "fields")
    assert message.startswith(str(tmp_path / "fields/homes/pool.csv")) and cause in message
    assert not list(tmp_path.glob("fields/homes/[!.]*"))


def test_a_table_that_a_user_made_is_taken_as_it_is(homes, write, load):
    write("fields/homes/pool.csv", "text;area;visit_date\nIn Rome;Rome;-\n")
    assert load("fields/homes/pool", "fields", questions=FIELDS)[0]["text"].to_pylist() == [
        "In Rome"
    ]


def test_case_reports_join_their_events_and_the_two_held_out_splits():
    def line(text, *events):
        return json.dumps({"context": text, "annotations": [{"events": events}]})

    girl = {"Subject": {"Gender": {"text": [["girl"]]}}}
    oral = {"Treatment": {"Route": {"text": [["oral"]]}}}
    files = {"dev.json": line("A girl on oral iron", girl, oral, girl), "test.json": line("Rash")}
    rows = conversions.converted("case_reports", ("sex", "route"), "test", files.get)
    assert rows[1:] == [["A girl on oral iron", "girl", "oral"], ["Rash", "NO ANSWER", "NO ANSWER"]]


def test_intents_leave_out_what_is_out_of_scope():
    splits = json.dumps({"train": [["hi", "greeting"]], "oos_train": [["why", "oos"]]})
    rows = conversions.converted("clinc_intents", (), "pool", lambda name: splits)
    assert rows == [["text", "intent"], ["hi", "greeting"]]
