"""The one place where a file's bytes become text, or JSON."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from alqa.core.errors import InputError

MAX_BYTES_AT_ONCE = 1_000_000_000
"""Of a line, and of a file that has to be read whole, after unpacking."""


@contextmanager
def unpacked(path: Path) -> Iterator[BufferedIOBase]:
    """The file's bytes, which are decompressed if its name ends in .gz."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: not a whole gzip file: copy or compress it again") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}: check the path") from None


def lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, with their ends. Only a line feed ends a line."""
    with unpacked(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_BYTES_AT_ONCE + 1), b""), 1):
            check_size(f"{path}, line {number}", len(line))
            try:
                yield line.decode("utf-8-sig")
            except UnicodeDecodeError:
                fix = "save it as that (in Excel, CSV UTF-8)"
                raise InputError(f"{path}, line {number}: not text in UTF-8: {fix}") from None


def check_size(place: Path | str, size: int) -> None:
    if size > MAX_BYTES_AT_ONCE:
        raise InputError(
            f"{place}: over {MAX_BYTES_AT_ONCE:,} bytes to read at once: divide it, "
            "or save it as JSON Lines"
        )


def json_file(path: Path) -> Any:
    check_size(path, path.stat().st_size)
    parts, size = [], 0
    for line in lines(path):
        check_size(path, size := size + len(line))
        parts.append(line)
    return parsed("".join(parts), str(path))


def json_lines(path: Path) -> Iterator[tuple[str, Any]]:
    """Each line's place and value."""
    for number, line in enumerate(lines(path), 1):
        if line.strip():
            place = f"{path}, line {number}"
            yield place, parsed(line.rstrip(), place)


def parsed(text: str, place: str) -> Any:
    try:
        return from_json(text, cache_strings="keys")
    except ValueError as error:
        problem = str(error) if "\n" in text else str(error).replace("line 1 column", "column")
        fix = "name it .jsonl if each line is an object" if "trailing char" in problem else ""
        raise InputError(f"{place}: Invalid JSON: {problem}: {fix or 'correct it'}") from None
