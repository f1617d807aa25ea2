"""The one place where a file's bytes become text."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from alqa.errors import InputError


def lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, with their ends. Only a line feed ends a line."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    yield line.decode("utf-8-sig")
                except UnicodeDecodeError:
                    raise InputError(
                        f"{path}, line {number}: not text in UTF-8: save it as that"
                    ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: not a whole gzip file: copy or compress it again") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}: check the path") from None
