"""The modules beside a user's strategy."""

import sys
from importlib import import_module

import pytest

from alqa import Evidence, InputError, select
from alqa.strategies.catalogue import find_filter, find_strategy

EVIDENCE = Evidence(nll=[1, 3, 2])
IMPORTS = {
    "at the top": ("signs.py", "from signs import SIGN\ndef pick(e): return SIGN * e.nll"),
    "inside": ("signs.py", "def pick(e):\n import signs\n return signs.SIGN * e.nll"),
    "package": ("signs/of.py", "def pick(e):\n from signs import of\n return of.SIGN * e.nll"),
}
every_import = pytest.mark.parametrize(("neighbour", "source"), IMPORTS.values(), ids=IMPORTS)


def found(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)
    return find_strategy("mine.py:pick", folder)


def test_files_are_the_local_modules_at_any_remove(tmp_path):
    used = {
        "mine.py": "import json, numpy, alqa, near\ndef pick(e):\n import kit.deep.leaf",
        "kit/__init__.py": "from . import first",
        "kit/deep/leaf.py": "from ..second import VALUE\nfrom .twig import *",
        "kit/deep/twig.py": "",
        "kit/first.py": "",
        "kit/second.py": "import near\nVALUE = 1",
        "later.py": "import near",
        "near.py": "def unused():\n import later, absent",
    }
    unused = dict.fromkeys(
        ["far.py", "kit/third.py", "json.py", "numpy.py", "alqa/__init__.py"], ""
    )
    assert found(tmp_path, used | unused).files == tuple(tmp_path / name for name in used)


def test_a_built_in_has_its_one_file():
    for method in (find_strategy("huds"), find_filter("none")):
        assert method.files == (method.file,)


@every_import
def test_two_folders_keep_their_own_neighbours(tmp_path, neighbour, source):
    up = found(tmp_path / "up", {"mine.py": source, neighbour: "SIGN = +1"})
    down = found(tmp_path / "down", {"mine.py": source, neighbour: "SIGN = -1"})
    assert [select(each, EVIDENCE, 1)[0] for each in (up, down, up)] == [1, 0, 1]
    assert down.files == (tmp_path / "down/mine.py", tmp_path / "down" / neighbour)
    assert "signs" not in sys.modules


@every_import
def test_an_edited_neighbour_is_read_again(tmp_path, neighbour, source):
    for sign, row in [("+", 1), ("-", 0), ("+", 1)]:
        method = found(tmp_path, {"mine.py": source, neighbour: f"SIGN = {sign}1"})
        assert select(method, EVIDENCE, 1).tolist() == [row]


def test_an_unchanged_neighbour_runs_once(tmp_path, capsys):
    for _ in range(2):
        found(tmp_path, {"mine.py": "import slow\ndef pick(e): ...", "slow.py": "print('ran')"})
    assert capsys.readouterr().out == "ran\n"


def test_the_callers_module_serves_only_its_own_folder(tmp_path, monkeypatch):
    source = "import callers\ndef pick(e): return callers.SIGN * e.nll"
    (tmp_path / "mine.py").write_text(source)
    (tmp_path / "callers.py").write_text("SIGN = 0")
    monkeypatch.syspath_prepend(tmp_path)
    own = import_module("callers")
    own.SIGN = 1
    other = found(tmp_path / "other", {"mine.py": source, "callers.py": "SIGN = -1"})
    assert select(other, EVIDENCE, 1).tolist() == [0]
    assert select(f"{tmp_path}/mine.py:pick", EVIDENCE, 3).tolist() == [1, 2, 0]
    assert sys.modules.pop("callers") is own


def test_a_faulty_neighbour_is_named(tmp_path):
    with pytest.raises(InputError, match=r"near\.py, line 2: syntax error"):
        found(tmp_path, {"mine.py": "def pick(e):\n import near", "near.py": "\ndef ("})
