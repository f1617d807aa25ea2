"""`only` and `more_strategies`: how a study differs from the one that it extends."""

import pytest
import yaml

from alqa.core.errors import InputError
from alqa.workflow.config.study import load_study

DIGITS = {"split": {"source": "digits/3v5", "test": 50}}
BASE = {
    "task": "classification",
    "model": "logistic_regression",
    "seeds": [0],
    "strategies": ["random", "margin"],
    "budget": {"initial": 2, "batch": 2, "rounds": 1},
    "datasets": {"a": DIGITS, "b": DIGITS | {"strategies": "random"}, "c": DIGITS, "d": DIGITS},
    "pooled": {"first": [["a", "b"], "c"], "second": ["c", "d"]},
    "figures": {
        "some": {"datasets": ["b", "d"]},
        "one": {"datasets": "d"},
        "group": {"kind": "pooled", "group": "second"},
        "any": {},
    },
}


@pytest.fixture
def extending(tmp_path):
    (tmp_path / "base.yaml").write_text(yaml.safe_dump(BASE))

    def load(name="mine", **keys):
        (tmp_path / f"{name}.yaml").write_text(yaml.safe_dump({"extends": "base"} | keys))
        return load_study(tmp_path / f"{name}.yaml")

    return load


def strategies(study):
    return {name: [own.name for own in each.strategies] for name, each in study.datasets.items()}


def test_more_strategies_follow_each_data_sets_own(extending):
    study = extending(only=["a", "b"], more_strategies=[{"name": "mine", "use": "entropy"}])
    assert strategies(study) == {"a": ["random", "margin", "mine"], "b": ["random", "mine"]}


def test_more_strategies_follow_a_list_that_replaces_the_inherited_and_are_inherited(extending):
    extending("middle", only="b", strategies=["random", "badge"], more_strategies="entropy")
    study = extending(extends="middle", more_strategies="kmeans")
    assert strategies(study) == {"b": ["random", "badge", "entropy", "kmeans"]}


def test_only_narrows_the_groups_and_figures_too(extending):
    shown = extending(only=["a", "b"]).presentation
    assert shown.pooled == {"first": (("a", "b"),)}
    assert {name: each.datasets for name, each in shown.figures.items()} == {
        "some": ("b",),
        "any": None,
    }


def test_only_leaves_a_studys_own_data_sets(extending):
    assert list(extending(only="c", datasets={"e": DIGITS}).datasets) == ["c", "e"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"only": ["a", "x"]}, r"mine\.yaml: only: no data set 'x' to keep"),
        ({"only": []}, r"mine\.yaml: only: lists no data set"),
        ({"only": {"a": 1}}, r"mine\.yaml: only: no data set"),
        ({"more_strategies": ["margin"]}, "margin twice"),
        ({"more_strategy": ["entropy"]}, "did you mean 'more_strategies'"),
        ({"only": "a", "extends": None}, "only: changes another study: name that in 'extends'"),
    ],
)
def test_a_wrong_change_is_refused(extending, keys, message):
    with pytest.raises(InputError, match=message):
        extending(**keys)
