"""versions.yaml and code_hashes.txt are those of today's code."""

from importlib import import_module

from alqa.core.files import HOME, PACKAGE
from alqa.core.settings import Oracle
from alqa.strategies.catalogue import FILTERS, STRATEGIES
from alqa.tasks.catalogue import TASKS, task_class
from alqa.versions import code
from alqa.versions.table import committed_hashes, declared_versions, todays_hashes

SOURCE = """
def greet(name, *, width=3):
    'A docstring.'
    print("A message.")
    if not name:
        raise ValueError(f"no {name!r}")
    for a, b in (lambda: [])():
        yield f"{a['key']:>{width}} {b=} \\n {f'{name!s:.2}'} {{é}}", (c := a)[1:, *b], c
"""


def modules_in(folder):
    return [path.stem for path in folder.glob("*.py") if path.stem != "__init__"]


def test_the_hashes_are_those_of_todays_files():
    committed, today = committed_hashes(), todays_hashes()
    edited = sorted(name for name in committed | today if committed.get(name) != today.get(name))
    assert not edited, (
        f"alqa/versions/code_hashes.txt is out of date for {', '.join(edited)}, so an upgrade "
        "would rerun what they compute. Run `make versions`, and commit what it writes."
    )


def test_every_part_has_a_version_and_nothing_else_has():
    readers = [
        name
        for name in modules_in(PACKAGE / "data/readers")
        if hasattr(import_module(f"alqa.data.readers.{name}"), "read")
    ]
    learners = [f"{task}.{name}" for task in TASKS for name in task_class(task).learners]
    parts = {
        "stage": modules_in(HOME / "scripts"),
        "reader": readers,
        "labels": TASKS,
        "metrics": TASKS,
        "learner": [*learners, "custom"],
        "labelling": ["model"],
        "oracle": Oracle.model_fields,
        "strategy": STRATEGIES,
        "filter": FILTERS,
    }
    declared = declared_versions()
    assert {kind: set(declared[kind]) for kind in declared} == {
        kind: set(names) for kind, names in parts.items()
    }, "List each part in alqa/versions/versions.yaml. A new one starts at version 1."
    assert all(type(n) is int and n >= 1 for own in declared.values() for n in own.values())


def test_every_python_gives_alqas_files_the_same_hashes(tmp_path, monkeypatch):
    """Or an installed alqa would look edited. Python 3.11 to 3.14 all gave this one."""
    monkeypatch.setattr(code, "shipped_name", lambda path: "alqa/greeting.py")
    (path := tmp_path / "greeting.py").write_text(SOURCE, "utf-8")
    assert code.parse(path).hash == "6f7fc56ef1667b2c"
