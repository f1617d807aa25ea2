import gzip
import hashlib
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from alqa.data import catalogue
from alqa.tasks.catalogue import task_of

BODY = gzip.compress(
    b'{"context": "Red.", "qas": [{"qid": "a", "question": "Which?", "answers": ["Red"]},'
    b'{"qid": "b", "question": "Which?", "answers": ["Blue"]}]}\n',
    mtime=0,  # The checksum is part of a test's id, on which parallel workers must agree.
)
MD5 = hashlib.md5(BODY).hexdigest()
NAME = "mrqa/dev/DROP"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        behaviour = self.path.split("/")[1]
        if behaviour == "rest":
            return self.send_the_rest(int(self.headers["Range"].removeprefix("bytes=")[:-1]))
        body = {"good": BODY, "short": BODY[:20], "wrong": BODY[::-1]}.get(behaviour)
        if body is None or not self.path.endswith("/dev/DROP.jsonl.gz"):
            return self.send_error(404)
        return self.send(200, len(BODY), body)

    def send_the_rest(self, held):
        if held >= len(BODY):
            return self.send_error(416)
        return self.send(206, len(BODY) - held, BODY[held:])

    def send(self, status, promised, body):
        self.send_response(status)
        self.send_header("Content-Length", str(promised))
        if status == 206:
            last = len(BODY) - 1
            self.send_header("Content-Range", f"bytes {len(BODY) - promised}-{last}/{len(BODY)}")
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # between retries
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def point_at(behaviour):
            url = f"http://127.0.0.1:{server.server_port}/{behaviour}/dev/DROP.jsonl.gz"
            entries = catalogue.catalogue()
            monkeypatch.setitem(entries, NAME, replace(entries[NAME], url=url, md5=MD5, size=2))

        point_at("nothing")
        yield point_at
        server.shutdown()


def test_a_download_is_kept_and_changes_no_fingerprint(serve, load, experiment, tmp_path):
    serve("good")
    source = catalogue.locate(NAME, task_of(experiment("qa")), tmp_path, tmp_path)
    assert (source.present, source.fingerprint()) == (False, MD5)
    table, facts = load(NAME, "qa")
    assert (source.present, source.fingerprint(), facts["checksum"]) == (True, MD5, MD5)
    assert [path.read_bytes() for path in tmp_path.glob("mrqa/dev/[!.]*")] == [BODY]
    serve("absent")
    assert load(NAME, "qa")[0] == table


def test_a_faulty_question_does_not_block_a_published_file(serve, load):
    serve("good")
    table, facts = load(NAME, "qa")
    assert table["id"].to_pylist() == ["a"]
    assert list(facts["dropped"].values()) == [1]


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [("short", "received 20 bytes"), ("wrong", f"not the published {MD5}"), ("absent", "404")],
)
def test_a_bad_download_names_the_file_and_puts_nothing_in_its_place(
    behaviour, cause, serve, load, refusal, tmp_path
):
    serve(behaviour)
    message = refusal(load, NAME, "qa")
    assert message.startswith(str(tmp_path / "mrqa/dev/DROP.jsonl.gz"))
    assert cause in message
    assert not list(tmp_path.glob("mrqa/dev/[!.]*"))


@pytest.mark.parametrize("server", ["rest", "good"])
def test_a_download_that_was_cut_short_goes_on_or_starts_again(
    server, serve, write, load, tmp_path
):
    write("mrqa/dev/.DROP.jsonl.gz.partial", BODY[:20])
    serve(server)
    assert load(NAME, "qa")[1]["checksum"] == MD5
    assert not list(tmp_path.rglob("*.partial"))


@pytest.mark.parametrize("held", [b"other", BODY + b"more"], ids=["shorter", "longer"])
def test_a_damaged_beginning_is_given_up(held, serve, write, load, refusal):
    partial = write("mrqa/dev/.DROP.jsonl.gz.partial", held)
    serve("rest")
    assert "not the published" in refusal(load, NAME, "qa")
    assert not partial.exists()


def test_a_file_already_there_is_checked_and_left_alone(write, load, refusal):
    path = write("mrqa/dev/DROP.jsonl.gz", BODY)
    assert "not the published 070eb2ac92d2b2fc1b99abeda97ac37a" in refusal(load, NAME, "qa")
    assert path.read_bytes() == BODY
