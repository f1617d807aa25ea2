"""Lets whoever starts a training follow its updates, without importing torch."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[int, int], None]
"""Is told how many updates are done, and how many there will be."""

LISTENER = ContextVar[Listener | None]("listener", default=None)


@contextmanager
def following(listener: Listener) -> Iterator[None]:
    token = LISTENER.set(listener)
    try:
        yield
    finally:
        LISTENER.reset(token)


def updated(done: int, total: int) -> None:
    if listener := LISTENER.get():
        listener(done, total)
