"""A document's text, and its division into passages that a person can label."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from alqa.core.errors import InputError

PASSAGE_LENGTH = 1_500
"""In characters: about 250 English words, which fit a spreadsheet's row and a model's window."""
SHORTEST = 100
BETWEEN_PASSAGES = "\n\n"
"""Where passages are joined into one text."""

CLOSED = r"[\"'’”)\]]*"
OTHER_STOPS = "\u3002\uff01\uff1f\u0964\u061f\u06d4\u0589\u1362\u104b\u17d4"
"""Of Chinese and Japanese, Indic scripts, Arabic, Armenian, Ethiopic, Burmese and Khmer."""
BREAKS = [
    re.compile(pattern)
    for pattern in (
        rf"[.!?{OTHER_STOPS}]{CLOSED}[^\S\n]*\n\s*\n",  # the end of a paragraph of prose
        # Of a sentence; not after an initial or a short title, as in "J. Smith" and "Dr. Lee".
        rf"[.!?](?<!\b\w\.)(?<!\b\w\w\.){CLOSED}\s+(?=[^\sa-z\d])|[{OTHER_STOPS}]",
        r"\n\s*\n",
        r"\n",
        r"\s",
    )
]
"""Where to cut, the best first."""
SPACES = re.compile(r"\s+")


@dataclass(frozen=True, slots=True)
class Passage:
    file: str
    place: str
    utf8: bytes
    """One curly quotation mark doubles the size of a `str`, and a pool's passages are all kept."""

    @property
    def text(self) -> str:
        return self.utf8.decode()


@dataclass(frozen=True, slots=True)
class Document:
    file: str
    text: str
    pages: tuple[int, ...] = ()
    """The character at which each starts, where the format has pages."""

    def place(self, start: int, end: int) -> str:
        """Of text[start:end], counted from 1 as people do."""
        characters = f"characters {start + 1:,}–{end:,}"
        if not self.pages:
            return characters
        first, last = bisect_right(self.pages, start), bisect_right(self.pages, end - 1)
        pages = f"page {first}" if first == last else f"pages {first}–{last}"
        return f"{pages}, {characters}"

    def passage(self, start: int, end: int) -> Passage:
        return Passage(self.file, self.place(start, end), self.text[start:end].encode())

    def passages(self, length: int) -> list[Passage]:
        return [self.passage(start, end) for start, end in cut(self.text, length)]


def check_length(length: int) -> None:
    if length < SHORTEST:
        raise InputError(f"a passage of {length} characters is too short: allow {SHORTEST} or more")


def cut(text: str, length: int) -> Iterator[tuple[int, int]]:
    """[start, end) of pieces of at most `length`, which leave out only white space."""
    start = 0
    while start < len(text):
        end = len(text)
        if end - start > length:
            # The last two share what is left, so that no scrap ends the document.
            earliest = start + length // 2
            latest = start + min(length, ceil(0.75 * (end - start)))
            end = last_break(text, earliest, latest)
        piece = text[start:end]
        if kept := piece.strip():
            first = end - len(piece.lstrip())
            yield first, first + len(kept)
        start = end


def last_break(text: str, earliest: int, latest: int) -> int:
    # White space that ends a piece is dropped, and so costs it no room.
    if spaces := SPACES.match(text, latest):
        latest = spaces.end()
    for pattern in BREAKS:
        # One character more, as the next sentence's first letter shows that one has ended.
        found = pattern.finditer(text, earliest, latest + 1)
        if ends := [match.end() for match in found if match.end() <= latest]:
            return ends[-1]
    return latest
