"""What a strategy needs of the evidence, and the check that it gets it."""

from collections.abc import Callable, Collection
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from alqa.core.errors import InputError, suggest
from alqa.core.evidence import AXES, FIELDS, HOLDS, LABELLED, CheckedEvidence, Evidence

Function = TypeVar("Function", bound=Callable[..., object])

NUMERIC_AXES = {
    field: AXES[field] for field in FIELDS if HOLDS[field] in ("numbers", "probabilities", "counts")
}


def needs(*fields: str) -> Callable[[Function], Function]:
    """Declare which fields of the evidence a strategy reads.

    A study then runs only the model passes that give those fields, and refuses the strategy before
    any work if the task cannot give them.

    Args:
        *fields: Names of fields of `Evidence`.

    Returns:
        A decorator, which marks the function and returns it.

    Raises:
        InputError: If a name is not a field of `Evidence`.

    Example:
        ```pycon
        >>> from alqa import Evidence, needs, select
        >>> @needs("nll", "words")
        ... def doubt_per_word(evidence):
        ...     return evidence.nll / evidence.words
        >>> select(doubt_per_word, Evidence(nll=[2.0, 3.0], words=[4, 12]), size=1)
        array([0])

        ```
    """
    for field in fields:
        if field not in FIELDS:
            raise InputError(f"@needs: unknown evidence '{field}': {suggest(str(field), FIELDS)}")

    def declare(function: Function) -> Function:
        vars(function)["needs"] = frozenset(fields)
        return function

    return declare


def require(evidence: Evidence, fields: Collection[str], reader: str) -> None:
    missing = sorted(f for f in fields if f not in LABELLED and getattr(evidence, f) is None)
    if missing:
        raise InputError(f"{reader} needs {' and '.join(missing)}, which the evidence lacks")


def require_aligned(evidence: CheckedEvidence, fields: Collection[str], reader: str) -> None:
    """Labelled fields that are read together must be about the same examples."""
    arrays = {field: getattr(evidence, field) for field in LABELLED if field in fields}
    lengths = {field: 0 if array is None else len(array) for field, array in arrays.items()}
    if len(set(lengths.values())) > 1:
        listing = ", ".join(f"{field} has {rows}" for field, rows in lengths.items())
        raise InputError(f"{reader} needs a row for each labelled example, but {listing}")


def pool_size(evidence: Evidence) -> int:
    """N, from whichever fields are present."""
    present = [f for f in FIELDS if AXES[f][:1] == ("N",) and getattr(evidence, f) is not None]
    lengths = {field: len(getattr(evidence, field)) for field in present}
    if not lengths:
        raise InputError("the evidence does not say how large the pool is: give a field, as ids")
    if len(set(lengths.values())) > 1:
        listing = ", ".join(f"{field} has {rows}" for field, rows in lengths.items())
        raise InputError(f"the evidence's fields differ in their number of rows: {listing}")
    return lengths[present[0]]


def checked(evidence: Evidence, fields: Collection[str]) -> CheckedEvidence:
    """Turn the evidence into arrays, and refuse what is malformed among `fields`."""
    given = {f: value for f in FIELDS if (value := getattr(evidence, f)) is not None}
    arrays: dict[str, Any] = {f: as_array(f, value) for f, value in given.items() if AXES[f]}
    singles = {f: value for f, value in given.items() if not AXES[f]}
    for field in LABELLED:
        unlabelled = arrays.get(field.removeprefix("labelled_"))
        if unlabelled is not None and not len(arrays.get(field, ())):
            arrays[field] = unlabelled[:0]
        elif field not in NUMERIC_AXES:
            arrays.setdefault(field, np.empty(0, dtype=object))

    if not pool_size(Evidence(**arrays)):
        raise InputError("the pool is empty")
    lengths: dict[str, tuple[str, int]] = {}
    for field, array in arrays.items():
        if field in NUMERIC_AXES and (field in fields or array.dtype.kind in "iu"):
            arrays[field] = as_floats(field, array)
        if field in fields:
            check_shape(field, arrays[field], lengths)
            check_values(field, arrays[field])
    for field, value in singles.items():
        if field in fields and HOLDS[field] == "ordinal":
            check_whole_number(field, value, least=1)
    return CheckedEvidence(**arrays, **singles)


def check_whole_number(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or value < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def as_array(field: str, value: object) -> np.ndarray:
    # A fixed-width string array would pad every text to the length of the longest.
    listed_texts = isinstance(value, list | tuple) and any(isinstance(v, str) for v in value[:1])
    try:
        array = np.asarray(value, dtype=object if listed_texts else None)
    except ValueError:
        raise InputError(f"the rows of {field} differ in length: pad them with zeros") from None
    if array.ndim == 0:
        raise InputError(f"{field} must be an array with one row for each example")
    return array


def as_floats(field: str, array: np.ndarray) -> np.ndarray:
    if array.dtype in (np.float32, np.float64):
        return array
    try:
        return array.astype(np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{field} must hold numbers") from None


def check_shape(field: str, array: np.ndarray, lengths: dict[str, tuple[str, int]]) -> None:
    """`lengths` remembers the first field to have each axis, and its length there."""
    axes = AXES[field]
    if array.ndim != len(axes) or 0 in array.shape[1:]:
        raise InputError(f"{field} must have the shape ({', '.join(axes)}), not {array.shape}")
    for axis, length in zip(axes[1:], array.shape[1:], strict=True):
        other, expected = lengths.setdefault(axis, (field, length))
        if length != expected:
            raise InputError(f"{other} and {field} differ in {axis}: {expected} against {length}")


def sound(field: str, array: np.ndarray) -> bool:
    lowest, highest = array.min(), array.max()
    if HOLDS[field] == "probabilities":
        rows = array.reshape(len(array), -1)
        return lowest >= 0 and highest <= 1.001 and bool(np.einsum("nc->n", rows).all())
    return bool(np.isfinite([lowest, highest]).all()) and (HOLDS[field] != "counts" or lowest >= 0)


def check_values(field: str, array: np.ndarray) -> None:
    if HOLDS[field] == "text":
        for row, text in enumerate(array):
            if not isinstance(text, str):
                raise InputError(f"{field} holds {text!r} in row {row}, which is not text")
    if array.dtype.kind != "f":
        return

    def refuse(wrong: np.ndarray, what: str) -> None:
        if wrong.any():
            raise InputError(f"{field} holds {what}, first in row {wrong.argmax()}")

    # Extremes show a NaN too, and need no temporary of the array's size. Those of each row are
    # slow to find, so they serve only to name a fault.
    if not array.size or sound(field, array):
        return
    within_row = tuple(range(1, array.ndim))
    lowest, highest = array.min(axis=within_row), array.max(axis=within_row)
    refuse(~np.isfinite(lowest) | ~np.isfinite(highest), "NaN or infinity")
    if HOLDS[field] == "probabilities":
        refuse((lowest < 0) | (highest > 1.001) | (highest == 0), "no probability distribution")
    if HOLDS[field] == "counts":
        refuse(lowest < 0, "a negative count")
