"""What a strategy without `@needs` is taken to need."""

import numpy as np
import pytest

from alqa import Evidence, InputError, select
from alqa.strategies.catalogue import find_strategy
from alqa.strategies.uncertainty import entropy

BALD = "from alqa.strategies.disagreement import bald\n"
COST = "def cost(pool): return pool.words\n"

# The file, what its `pick` needs, and the part of that without which it is refused.
CASES = {
    "helper": (COST + "def pick(e): return cost(e) + e.nll", "words nll", "words nll"),
    "two strategies": (COST + "def pick(e): return e.nll", "words nll", "nll"),
    "recursion": ("def a(e): return pick(e) + e.nll\ndef pick(e): return a(e)", "nll", "nll"),
    "built-in": (BALD + "def pick(e): return bald(e)", "member_probs", "member_probs"),
    "renamed": (
        "from alqa.strategies.uncertainty import nsp as a\npick = lambda e: a(e)",
        "nll",
        "nll",
    ),
    "star": ("from alqa.strategies.uncertainty import *\ndef pick(e): nsp(e)", "nll", "nll"),
    "by module": (
        "from alqa.strategies import uncertainty as u\ndef pick(e): u.margin(e)",
        "probs",
        "",
    ),
    "dotted": (
        "import alqa.strategies.impact\ndef pick(e): alqa.strategies.impact.egl(e)",
        "probs gradient_lengths",
        "",
    ),
    "declared helper": (
        "import alqa\n@alqa.needs('nll')\ndef a(e): ...\npick = lambda e: [a]",
        "nll",
        "",
    ),
    "closure": (COST + "def make(f): return lambda e: -f(e)\npick = make(cost)", "words", ""),
    "partial": (COST + "from functools import partial\npick = partial(cost)", "words", "words"),
    "wraps": (
        BALD + "import functools\n@functools.wraps(bald)\ndef pick(e): bald(e) / e.nll",
        "member_probs nll",
        "member_probs",
    ),
    "table": (BALD + COST + "def pick(e, k=0): [cost, bald][k](e)", "words member_probs", ""),
    "instance": ("class A:\n def __call__(self, e): return e.nll\npick = A()", "nll", ""),
    "pattern": (
        "import alqa\ndef pick(e):\n match e:\n  case alqa.Evidence(nll=n): ...",
        "nll",
        "",
    ),
    "rounding": ("import numpy as np\ndef pick(e): np.round(e.nll).round(3)", "nll", "nll"),
    "optional": ("def pick(e): (e.round or 1) if e.nll is None else e.nll", "round nll", ""),
    "another object": ("def pick(e, other=None): other.predictions", "predictions", ""),
    "local module": ("import beside\ndef pick(e): return beside.a(e)", "nll probs", ""),
    "late import": ("def pick(e):\n from beside import a\n return a(e)", "nll probs", ""),
}


@pytest.fixture
def write(tmp_path):
    def write(source):
        (tmp_path / "beside.py").write_text("def a(e): return e.nll\ndef b(e): return e.probs")
        (tmp_path / "mine.py").write_text(source)
        return f"{tmp_path}/mine.py:pick"

    return write


@pytest.mark.parametrize(("source", "needs", "required"), CASES.values(), ids=CASES)
def test_it_needs_what_its_files_read(write, source, needs, required):
    found = find_strategy(write(source))
    assert (found.needs, found.required) == (set(needs.split()), set(required.split()))


def test_it_runs_without_what_only_another_function_reads(write):
    use = write(COST + "def pick(e): return e.nll")
    assert select(use, Evidence(nll=[1, 3, 2]), 3).tolist() == [1, 2, 0]


def test_a_failure_names_the_field_that_was_missing(write):
    use = write(COST + "def pick(e, by=cost): return 2 * by(e)")
    with pytest.raises(InputError, match=r"needs words, which the evidence lacks.*TypeError"):
        select(use, Evidence(nll=[1]), 1)


def test_a_function_passed_directly_is_judged_without_its_file():
    def pick(evidence):
        return entropy(evidence) / (1 if evidence.words is None else evidence.words)

    assert (find_strategy(pick).needs, find_strategy(pick).required) == (
        {"probs", "words"},
        {"probs"},
    )
    probs = [[0.6, 0.4], [0.5, 0.5]]
    assert select(pick, Evidence(probs=probs), 1).tolist() == [1]
    assert select(pick, Evidence(probs=probs, words=[1, 4]), 1).tolist() == [0]


def test_a_function_without_source_code():
    typed = eval("lambda e: e.words ** -1")
    assert select(typed, Evidence(words=np.array([3, 1, 2])), 3).tolist() == [1, 2, 0]
    with pytest.raises(InputError, match="needs words"):
        select(typed, Evidence(nll=[1]), 1)
