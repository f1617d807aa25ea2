"""`alqa fetch` gets what it can, verifies it, and lists the rest."""

import hashlib
import shutil
from unittest.mock import Mock

import pytest
import yaml

from alqa.cli import main
from alqa.core.errors import InputError
from alqa.workflow.execution import prefetch
from alqa.workflow.execution.prefetch import check_blob
from tests.data.test_download import NAME, serve  # noqa: F401
from tests.workflow.project import TINY


@pytest.fixture
def fetch(tmp_path, monkeypatch, capsys, bert):
    """Of one study for each source: the exit status, and the lines printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "*")
    (tmp_path / "model").symlink_to(bert)

    def run(*sources):
        names = [f"study-{number}.yaml" for number in range(len(sources))]
        for name, source in zip(names, sources, strict=True):
            one = {"strategies": ["random"], "split": {"source": source, "test": 1}}
            keys = {"model": "model", "budget": {"batch": 1, "rounds": 1}, "datasets": {"one": one}}
            (tmp_path / name).write_text(yaml.safe_dump(TINY | keys))
        try:
            main(["fetch", *names])
        except SystemExit as end:
            return end.code, capsys.readouterr().out.splitlines()
        return 0, capsys.readouterr().out.splitlines()

    return run


def test_what_cannot_be_had_is_listed_and_stops_nothing(fetch, serve):  # noqa: F811
    serve("short")
    status, lines = fetch("mrqa/early/DROP", NAME, "demo/qa")
    assert status and [line.partition(":")[0] for line in lines] == [
        "BY HAND mrqa/early/DROP",
        "ok      model",
        f"FAILED  {NAME}",
        "ok      demo/qa",
    ]
    assert "save it as" in lines[0] and lines[-1].endswith("205 examples")


def test_a_second_call_mends_a_failure_and_a_third_only_verifies(fetch, serve, tmp_path):  # noqa: F811
    for server, succeeds in [("short", False), ("good", True), ("absent", True)]:
        serve(server)
        assert (not fetch(NAME)[0]) == succeeds
    assert not (tmp_path / "results").exists()
    (tmp_path / f"data/{NAME}.jsonl.gz").write_text("damaged")
    assert "not the published" in fetch(NAME)[1][0]


def test_ctrl_c_ends_it_without_a_traceback(fetch, monkeypatch):
    monkeypatch.setattr(prefetch, "fetched", Mock(side_effect=KeyboardInterrupt))
    assert fetch("demo/qa") == (130, [])


def test_a_model_that_is_cut_short_fails(fetch, bert, tmp_path):
    (tmp_path / "model").unlink()
    shutil.copytree(bert, tmp_path / "model")
    (tmp_path / "model/model.safetensors").write_bytes(b"cut")
    assert fetch("demo/qa")[1][1].startswith("FAILED  model")


def test_a_flipped_byte_in_the_hubs_cache_is_found(tmp_path):
    blob = tmp_path / hashlib.sha256(b"weights").hexdigest()
    blob.write_bytes(b"weights")
    check_blob(blob)
    blob.write_bytes(b"weighus")
    with pytest.raises(InputError, match="is damaged: delete it"):
        check_blob(blob)
