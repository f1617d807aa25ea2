import socket

import pytest

from alqa.core import examples
from alqa.core.errors import InputError
from alqa.data.catalogue import locate
from alqa.data.loading import store
from alqa.tasks.catalogue import read_experiment, task_of


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    resolve = socket.getaddrinfo

    def resolve_loopback(host, *args, **kwargs):
        if host != "127.0.0.1":
            pytest.fail(f"a test tried to reach {host}")
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback)
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def experiment():
    def make(task, **keys):
        if "pool" not in keys:
            keys.setdefault("split", {"source": "unused", "test": 1})
        if task == "translation":
            keys.setdefault("languages", ["en", "de"])
        model = "linear_svm" if task == "classification" else "m"
        budget = {"batch": 1, "rounds": 1}
        return read_experiment(
            dict(task=task, model=model, seeds=0, strategies="random", budget=budget, **keys)
        )

    return make


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def load(tmp_path, tmp_path_factory, experiment):
    """Locate and store a source; gives its table and its facts."""

    def load_source(name, task, data_dir=tmp_path, **keys):
        out = tmp_path_factory.mktemp("stored") / "examples.arrow"
        facts = store(locate(name, task_of(experiment(task, **keys)), data_dir, tmp_path), out)
        return examples.read(out), facts

    return load_source


@pytest.fixture
def refusal():
    """The message with which a call is refused, which must be one line."""

    def message_of(function, *args, **keys):
        with pytest.raises(InputError) as error:
            function(*args, **keys)
        assert "\n" not in str(error.value)
        return str(error.value)

    return message_of
