"""What reading and writing ask of each format."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from alqa.core.errors import InputError
from alqa.core.languages import language_of, parse_language

OURS = "alqa_"
"""Starts each note that alqa leaves on an entry. It stands for a cell, as in `alqa_id: 17`."""


class Text(NamedTuple):
    """For a new entry."""

    source: str
    context: str = ""
    note: str = ""


@dataclass(frozen=True, eq=False)
class Segment:
    """One text to translate, as the file had it when it was opened."""

    number: int
    """Of its entry, from 1."""
    place: str
    entry: Any
    """The format's own object. Several segments may share one, as a singular and a plural do."""
    source: str
    targets: list[str]
    """None is blank. A language may have several plural forms."""
    is_draft: bool = False
    """Its translation is fuzzy, a machine's, or marked for review."""
    context: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def cells(self) -> dict[str, str]:
        """From alqa's notes, unless they differ, as when several segments share an entry."""
        pairs = {note.partition(": ")[::2] for note in self.notes if note.startswith(OURS)}
        counts = Counter(name for name, _ in pairs)
        return {name: value for name, value in pairs if counts[name] == 1}

    @property
    def note(self) -> str:
        """What the file tells a translator."""
        return "\n".join(note for note in self.notes if not note.startswith(OURS))


class BilingualFile(ABC):
    """A file in memory. Whatever is not changed through these methods is saved as it was."""

    segments: list[Segment]
    mismatch: str | None = None
    """Why its translations cannot be those into the target language."""

    @classmethod
    @abstractmethod
    def open(cls, path: Path, languages: tuple[str, str]) -> Self: ...

    @classmethod
    @abstractmethod
    def new(cls, texts: Sequence[Text], languages: tuple[str, str]) -> Self:
        """With one entry for each text, in their order."""

    @abstractmethod
    def keep_only(self, segments: Iterable[Segment]) -> list[Segment]:
        """Returns them, and those that cannot be parted from them."""

    @abstractmethod
    def clear(self, segment: Segment) -> None:
        """Of its translation, its state and alqa's notes."""

    @abstractmethod
    def suggest(self, segment: Segment, text: str) -> None:
        """Give a cleared segment a translation that is marked as a draft."""

    @abstractmethod
    def annotate(self, segment: Segment, note: str) -> None: ...

    @abstractmethod
    def save(self, path: Path) -> None:
        """As a file in the target language."""


def tag_of(language: str) -> str:
    """As BCP 47 writes a model's name for a language: `deu_Latn` is `de`."""
    known = parse_language(language)
    return known.simplify_script().to_tag() if known else language


def differs(declared: str | None, language: str) -> bool:
    """Only as far as both are known languages. Their countries and scripts may differ."""
    known = [parse_language(each) for each in (declared or "", language)]
    is_clear = all(each and each.language and each.is_valid() for each in known)
    return is_clear and language_of(declared or "") != language_of(language)


def other_language(side: str, declared: Iterable[str | None], language: str) -> str | None:
    """A message, if a file declares another."""
    other = next((each for each in declared if differs(each, language)), None)
    return other and f"its {side} are in '{other}', not '{language}': correct the languages"


def refuse(path: Path, problem: str | None) -> None:
    if problem:
        raise InputError(f"{path}: {problem}")
