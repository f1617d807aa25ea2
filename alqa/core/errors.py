"""The one error that users are meant to read, and help with wording messages."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message has one line for each fault, with the file, the place and the fix.

    Example:
        ```pycon
        >>> from alqa import Evidence, InputError, select
        >>> try:
        ...     select("margn", Evidence(probs=[[0.5, 0.5]]), size=1)
        ... except InputError as error:
        ...     print(error)
        unknown strategy 'margn': did you mean 'margin'?

        ```
    """


class EmptyTextError(InputError):
    """Raised with the text's name, such as `question`."""

    def __str__(self) -> str:
        return f"the {self.args[0]} is empty: fill it in, or remove the item"


def suggest(word: str, known: Iterable[str]) -> str:
    """The fix for a name that is not one of `known`."""
    names = sorted(known)
    nearest = get_close_matches(word.lower(), names, n=1)
    return f"did you mean '{nearest[0]}'?" if nearest else f"use one of {', '.join(names)}"


def inflected(count: int, one: str, many: str) -> str:
    return one if count == 1 else many


def counted(count: int, one: str, many: str = "") -> str:
    """As in "1 row" and "1,200 rows". `many` is for where an s does not make the plural."""
    return f"{count:,} {inflected(count, one, many or one + 's')}"


def prefixed(message: str) -> str:
    return "\n".join(f"alqa: {line}" for line in message.split("\n"))


@contextmanager
def one_line_errors() -> Iterator[None]:
    """End the program on bad input, with its message and no traceback."""
    try:
        yield
    except InputError as error:
        sys.exit(prefixed(str(error)))
