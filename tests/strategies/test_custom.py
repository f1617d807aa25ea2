"""A user's own strategy."""

from functools import partial

import numpy as np
import pytest

from alqa import Evidence, InputError, needs, select
from alqa.strategies.catalogue import find_strategy

EVIDENCE = Evidence(nll=[1, 3, 2], words=[1, 9, 1], contexts=[0, 1, 1])


@pytest.fixture
def write(tmp_path):
    def write(source):
        (tmp_path / "mine.py").write_text(source)
        return f"{tmp_path}/mine.py:pick"

    return write


def test_a_plain_function_needs_what_it_and_its_helper_read(write, tmp_path):
    use = write(
        "def cost(pool):\n    return pool.words\n\n"
        "def pick(evidence, power=1):\n    probs = evidence.nll\n"
        "    return probs / cost(evidence) ** power\n"
    )
    found = find_strategy("./mine.py:pick", tmp_path)
    assert found.needs == {"nll", "words"}
    assert found.file == tmp_path / "mine.py"
    assert select(use, EVIDENCE, 3).tolist() == [2, 0, 1]
    assert select(found, EVIDENCE, 2, filter="unique_context", power=0).tolist() == [1, 0]
    with pytest.raises(InputError, match="'pick' needs words"):
        select(use, Evidence(nll=[1]), 1)
    with pytest.raises(InputError, match="did you mean 'power'"):
        found.check_options({"powr": 2})


def test_a_strategy_can_import_the_file_beside_it(write, tmp_path):
    (tmp_path / "beside.py").write_text("SIGN = -1\n")
    use = write("from beside import SIGN\n\ndef pick(evidence):\n    return SIGN * evidence.nll\n")
    assert select(use, EVIDENCE, 3).tolist() == [0, 2, 1]


def test_a_strategy_built_on_another_needs_its_evidence_too(write):
    use = write(
        "from alqa.strategies.uncertainty import entropy\n"
        "def pick(evidence):\n    return entropy(evidence) / evidence.words\n"
    )
    assert find_strategy(use).needs == {"probs", "words"}


def test_declared_needs_replace_the_guess(write):
    use = write(
        "from alqa import needs\n"
        "@needs('nll')\ndef pick(evidence):\n    return evidence.nll\n"
        "def other(evidence):\n    return evidence.gradients\n"
    )
    assert find_strategy(use).needs == {"nll"}
    with pytest.raises(InputError, match="did you mean 'probs'"):
        needs("prob")


def test_a_file_with_postponed_annotations_and_a_dataclass(write):
    use = write(
        "from __future__ import annotations\n"
        "from dataclasses import dataclass\n"
        "@dataclass\nclass Sign:\n    value: int\n"
        "def pick(evidence: Evidence, picker: Picker, sign: int = 1):\n"
        "    picker.fill(Sign(sign).value * evidence.nll)\n"
    )
    assert select(use, EVIDENCE, 3, sign=-1).tolist() == [0, 2, 1]


def test_an_edited_file_is_read_again(write):
    assert select(write("def pick(e): return +e.nll"), EVIDENCE, 1).tolist() == [1]
    assert select(write("def pick(e): return -e.nll"), EVIDENCE, 1).tolist() == [0]


def test_functions_and_partials():
    def scaled(evidence, factor: float):
        return factor * evidence.nll

    assert select(scaled, EVIDENCE, 1, factor=1).tolist() == [1]
    assert select(partial(scaled, factor=-1), EVIDENCE, 1).tolist() == [0]
    with pytest.raises(InputError, match="needs a value for its option 'factor'"):
        select(scaled, EVIDENCE, 1)
    with pytest.raises(InputError, match="needs probs"):
        select(lambda evidence: evidence.probs[:, 0], EVIDENCE, 1)


def test_rows_scored_minus_infinity_come_last():
    rows = select(lambda evidence: [-np.inf, 0, -np.inf], EVIDENCE, 3)
    assert rows[0] == 1
    assert sorted(rows) == [0, 1, 2]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\ndef pick(:\n", r"mine\.py, line 2: syntax error"),
        ("\nimport no_such_module\n", r"mine\.py, line 2: ModuleNotFoundError"),
        ("raise ValueError('two\\nlines')", "line 1: ValueError: two lines"),
        ("import alqa.strategies.gone", r"line 1: .*No module named 'alqa.strategies.gone'"),
        ("raise SystemExit(2)", "line 1: SystemExit"),
        ("def pik(evidence): ...", "no function 'pick': did you mean 'pik'"),
        ("pick = 3", "'pick' must be a function"),
        ("def pick(): ...", "takes the evidence first"),
        ("def pick(e): ...", "one number for each of the 3 rows"),
        ("def pick(e): return [2, 0]", "one number for each of the 3 rows"),
        ("def pick(e): return [1, float('nan'), 1]", "score for row 1 is NaN"),
        ("def pick(e, picker): picker.pick(0, 1)", "stopped after pick 1"),
        ("def pick(e, picker): picker.pick(0, 1); picker.pick(0, 1)", "not among picker.open"),
        ("def pick(e, picker): picker.pick(-1, 1)", "not among picker.open"),
        ("def pick(e, picker): [picker.pick(row, 1) for row in range(3)]", "beyond the budget"),
    ],
)
def test_a_faulty_strategy_is_one_clear_line(write, source, message):
    with pytest.raises(InputError, match=message) as caught:
        select(write(source), EVIDENCE, 2)
    assert "\n" not in str(caught.value)


def test_a_missing_file_or_function_name(tmp_path):
    with pytest.raises(InputError, match=r"absent\.py: cannot read"):
        find_strategy("absent.py:pick", tmp_path)
    with pytest.raises(InputError, match=r"write mine\.py:function"):
        find_strategy("mine.py")


def test_an_option_cannot_take_a_name_that_select_uses(write):
    with pytest.raises(InputError, match="'seed' cannot name an option"):
        find_strategy(write("def pick(e, seed=0): ...")).check_options({"seed": 1})
