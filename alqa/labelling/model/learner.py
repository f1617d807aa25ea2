"""The setting `learner` of a project: its forms, and how options are laid over it."""

import inspect
import sys
from importlib.metadata import packages_distributions
from typing import Any

from alqa.core.errors import InputError
from alqa.core.plugins import names_a_file
from alqa.core.settings import override

Settings = dict[str, Any]


def learner_of(settings: Settings) -> Settings:
    """As keys and values, whether it is given so, by name or as a class. Empty if there is none."""
    learner = settings.get("learner") or {}
    learner = learner if isinstance(learner, dict) else {"use": learner}
    if not isinstance(kind := learner.get("use"), type):
        return learner
    # A class is loaded anew from its file, which would run a script a second time.
    if kind.__module__ == "__main__" or kind.__name__ not in vars(sys.modules[kind.__module__]):
        raise InputError(f"learner {kind.__name__}: define it in a .py file, and import it")
    return learner | {"use": f"{inspect.getfile(kind)}:{kind.__name__}"}


def name_of_learner(learner: Settings) -> str:
    return str(learner.get("classifier") or learner.get("use") or "")


def is_same_learner(one: Settings, other: Settings) -> bool:
    """A user's class goes by its own name, as its file may move."""
    names = {name_of_learner(each).rpartition(":")[1:] for each in (one, other)}
    return len(names) == 1


def runs_users_code(learner: Settings) -> bool:
    """Whether it is a class in a file, or a classifier from no installed package."""
    if not (classifier := learner.get("classifier")):
        return names_a_file(name_of_learner(learner))
    package = str(classifier).partition(".")[0]
    return package != "sklearn" and package not in packages_distributions()


def overridden(settings: Settings, changes: Settings) -> Settings:
    """`changes` over `settings`. The learner keeps its options unless they name another."""
    old, new = learner_of(settings), learner_of(changes)
    if not name_of_learner(new) or is_same_learner(old, new):
        new = override(old, new)
    return override(settings, changes) | ({"learner": new} if new else {})
