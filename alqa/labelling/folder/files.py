"""Locks and free names, for writing in a folder that people and other commands work in."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from alqa.labelling.messages import log

LOCK = ".alqa.lock"


@contextmanager
def folder_lock() -> Iterator[None]:
    """Around reading the folder and writing what follows from it."""
    lock = FileLock(LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info("waiting for another alqa command in this folder")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def free_name(path: Path) -> Path:
    """The path, or else the first of `name-2`, `name-3`, … that does not exist."""
    numbered = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(each for each in numbered if not each.exists())


def is_open(path: Path) -> bool:
    """By the lock file of Excel or LibreOffice."""
    return any(path.with_name(name).exists() for name in (f"~${path.name}", f".~lock.{path.name}#"))
