"""The documents of a folder, one at a time."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from alqa.core.errors import InputError
from alqa.core.items import Issues
from alqa.data.documents.formats import FORMATS, check_size
from alqa.data.documents.passages import Document

INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\xad\ufeff\ufffe\uffff]")
LINE_END = re.compile(r"\r\n?|[\v\f]")
LITTER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
"""How the names start that programs leave behind, such as Word's lock files."""
BETWEEN_PAGES = "\n\n"


def documents(folder: Path, issues: Issues) -> Iterator[Document]:
    """In the order of their paths. One that cannot be read is a fault among the issues."""
    for path in files(folder, issues):
        document = None
        with issues.collecting(printable(path)):
            document = read(path, printable(path.relative_to(folder)), issues)
        if document:
            yield document


def files(folder: Path, issues: Issues) -> list[Path]:
    if folder.is_file():
        raise InputError(f"{folder}: is a file: name the folder that holds the documents")
    paths = sorted(walk(folder))
    known = [path for path in paths if path.suffix.lower() in FORMATS]
    others = Counter(path.suffix.lower() or "with no suffix" for path in paths)
    listing = ", ".join(f"{n:,} {kind}" for kind, n in others.most_common() if kind not in FORMATS)
    formats = ", ".join(FORMATS)
    if not known:
        only = f", only {listing}" if listing else ""
        raise InputError(
            f"{folder}: holds no documents{only}: give it {formats} files, or name a table"
        )
    if listing:
        what = f"files of other kinds than {formats} are not read: {listing}"
        issues.warn(str(folder), what, "files are of other kinds")
    return known


def walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}: check the path")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        # A browser, and Word, save the parts of page.html in page_files.
        parts = {f"{Path(name).stem}_files" for name in names if name.endswith((".htm", ".html"))}
        folders[:] = [name for name in folders if not name.startswith(LITTER) and name not in parts]
        yield from (Path(parent, name) for name in names if not name.startswith(LITTER))


def read(path: Path, name: str, issues: Issues) -> Document:
    try:
        check_size(path.stat().st_size)
        pages = FORMATS[path.suffix.lower()](path)
    except OSError as error:
        raise InputError(f"{error.strerror}: check the file") from None
    texts = [INVISIBLE.sub("", LINE_END.sub("\n", page or "")).strip() for page in pages]
    scanned = [number for number, page in enumerate(pages, 1) if page is None]
    ocr = "run OCR on it, as with ocrmypdf"
    if not any(texts):
        if scanned:
            raise InputError(f"a scan, with pictures and no text: {ocr}, or remove it")
        raise InputError("it holds no text: remove it or, if it holds pictures of text, run OCR")
    if scanned:
        only_pictures = "is only a picture" if len(scanned) == 1 else "are only pictures"
        what = f"{len(scanned)} of {len(pages)} pages, first page {scanned[0]}, {only_pictures}"
        issues.warn(printable(path), f"{what}: if they are scans, {ocr}", "documents have scans")
    starts = accumulate((len(text) + len(BETWEEN_PAGES) for text in texts[:-1]), initial=0)
    has_pages = path.suffix.lower() == ".pdf"
    return Document(name, BETWEEN_PAGES.join(texts), tuple(starts) if has_pages else ())


def printable(path: Path) -> str:
    """An archive from another system can leave names that are not UTF-8."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")
