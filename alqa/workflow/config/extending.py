"""A study's keys over those of the study that it extends.

Neither is validated yet, so what has the wrong shape is passed on, for validation to name.
"""

from collections.abc import Container
from typing import Any

from alqa.analysis.presentation import Presentation
from alqa.core.errors import InputError, suggest
from alqa.core.settings import override

Keys = dict[Any, Any]
ONLY, MORE_STRATEGIES = CHANGES = ("only", "more_strategies")
"""The keys that say how a study differs from the one that it extends."""


def extended(base: Keys, own: Keys) -> Keys:
    only, more = map(own.get, CHANGES)
    own = {key: value for key, value in own.items() if key not in CHANGES}
    whole = overridden(base if only is None else narrowed(base, listed(only)), own)
    return whole if more is None else with_strategies(whole, listed(more))


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def section(keys: Keys, key: str) -> Keys:
    return keys[key] if isinstance(keys.get(key), dict) else {}


def overridden(base: Keys, own: Keys) -> Keys:
    """A key at the top of `own` also wins over the same key of one of the base's data sets."""
    base, own = without_dropped(base, own)
    datasets, own_datasets = base.get("datasets"), own.get("datasets") or {}
    if not isinstance(datasets, dict) or not isinstance(own_datasets, dict):
        return override(base, own)
    datasets = {
        name: override(keys, {key: own[key] for key in keys if key in own})
        if isinstance(keys, dict)
        else keys
        for name, keys in datasets.items()
    }
    for name, keys in own_datasets.items():
        both = isinstance(datasets.get(name), dict) and isinstance(keys or {}, dict)
        datasets[name] = override(datasets[name], keys or {}) if both else keys
    return override(base, own) | {"datasets": datasets}


def without_dropped(base: Keys, own: Keys) -> tuple[Keys, Keys]:
    """`null` drops an inherited figure, display name or group, or all of them."""
    base, own = dict(base), dict(own)
    for key in own.keys() & base.keys() & Presentation.model_fields.keys():
        if own[key] is None:
            del base[key], own[key]
        elif isinstance(own[key], dict) and isinstance(base[key], dict):
            dropped = {name for name in base[key] if own[key].get(name, True) is None}
            for keys in (base, own):
                keys[key] = {name: each for name, each in keys[key].items() if name not in dropped}
    return base, own


def narrowed(base: Keys, names: list[Any]) -> Keys:
    """With those data sets alone, in its groups and figures too."""
    datasets = {str(name): keys for name, keys in section(base, "datasets").items()}
    if not (kept := list(map(str, names))):
        raise InputError(f"{ONLY}: lists no data set: name one, or remove the key")
    for name in kept:
        if name not in datasets:
            raise InputError(f"{ONLY}: no data set '{name}' to keep: {suggest(name, datasets)}")
    pooled = {
        group: own
        for group, units in section(base, "pooled").items()
        if (own := among(units, kept))
    }
    figures = {}
    for name, figure in section(base, "figures").items():
        if isinstance(figure, dict) and figure.get("datasets"):
            figure = figure | {"datasets": among(figure["datasets"], kept)}
        if not isinstance(figure, dict) or is_left(figure, section(base, "pooled").keys() - pooled):
            figures[name] = figure
    datasets = {name: keys for name, keys in datasets.items() if name in kept}
    return base | {"datasets": datasets, "pooled": pooled, "figures": figures}


def among(names: Any, kept: list[str]) -> list[Any]:
    """Those that are kept, also in inner lists."""
    found = (among(each, kept) if isinstance(each, list) else str(each) for each in listed(names))
    return [each for each in found if each and (isinstance(each, list) or each in kept)]


def is_left(figure: Keys, lost_groups: Container[str]) -> bool:
    return figure.get("datasets") != [] and str(figure.get("group")) not in lost_groups


def with_strategies(study: Keys, more: list[Any]) -> Keys:
    """After those at its top, and after those of each data set that lists its own."""

    def longer(keys: Any) -> Any:
        has_own = isinstance(keys, dict) and keys.get("strategies")
        return keys | {"strategies": [*listed(keys["strategies"]), *more]} if has_own else keys

    datasets = {name: longer(keys) for name, keys in section(study, "datasets").items()}
    return longer(study) | ({"datasets": datasets} if datasets else {})
