"""What a word is, in any script. The properties of characters come from `regex`.

Where a script puts no spaces between words, each letter with its marks stands for one, as in
MLQA's scores and in translators' counts of Chinese and Japanese. No dictionary is needed for that.
"""

import unicodedata
from typing import TYPE_CHECKING

import numpy as np
import regex

if TYPE_CHECKING:
    import pyarrow as pa

SCRIPTS = ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan")
UNSPACED = "".join(rf"\p{{{script}}}" for script in SCRIPTS) + "ー"
"""The inside of a character class, in a syntax that Arrow shares."""
IN_WORDS = r"\p{L}\p{N}\p{M}_\u200c\u200d"
"""Likewise. Vowel signs and accents are marks, and Persian has joiners inside its words."""
UNSPACED_LETTER = rf"[[{UNSPACED}]&&[\p{{L}}\p{{Nl}}]]"


def pattern(text: str) -> regex.Pattern[str]:
    """Compile in the syntax that has operations on sets."""
    return regex.compile(text, regex.V1)


LETTER = pattern(rf"({UNSPACED_LETTER}\p{{M}}*)")
SPACED_WORD = pattern(rf"[\p{{L}}\p{{N}}_][{IN_WORDS}]*")
LATIN = pattern(r"\p{Latin}")
NOT_LATIN = pattern(r"[\p{L}--\p{Latin}]")

# Korean has spaces, but joins its particles to the word that an answer ends with.
JOINING = rf"[[{IN_WORDS}]--[{UNSPACED}\p{{Hangul}}]]"
INSIDE_WORD = pattern(rf"(?=\p{{M}})|(?<={JOINING})(?={JOINING})")
INSIDE_NUMBER = pattern(r"(?<=\d)(?=[.,]?\d)|(?<=\d[.,])(?=\d)")
MINUS = r"(?<![^\s(\[=:])(?<!\d\s)[-−](?=\.?\d)"
"""The minus sign of a number, and not a hyphen before one."""
SIGN_OF_NAME = r"(?<=\p{L}[+#]?)[+#](?![+#]*\w)"
"""A sign that is part of a name, as in C++ and C#."""
BESIDE_SIGN = pattern(rf"(?<={MINUS})|(?={SIGN_OF_NAME})")

TYPED_AS = str.maketrans("‘’“”–—−", "''\"\"---")
"""What editors make of the marks that people type."""
MEANINGLESS = pattern(
    # What the group holds is kept: signs, and what parts two numbers, unless it groups thousands.
    rf"({MINUS}|{SIGN_OF_NAME}|[<>≤≥±]|(?<!\p{{L}})\.(?=\d)"
    rf"|(?<=\d)(?:,(?!\d{{3}}\b)|\s*[-/:]\s*)(?=\d))"
    rf"|\b(?:an?|the)\b|[^\p{{L}}\p{{N}}\p{{M}}_]"
)


def folded(text: str) -> str:
    """A form that is the same for either case, and for either way of encoding an accent."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def is_unspaced(text: str) -> bool:
    """Whether it is written in such a script, and does not just quote a name in one."""
    if text.isascii() or not (letters := len(LETTER.findall(text))):
        return False
    chunks = text.split()
    own_chunks = sum(bool(LETTER.search(chunk)) for chunk in chunks)
    return 3 * own_chunks >= len(chunks) or 2 * letters > sum(map(str.isalpha, text))


def is_latin(text: str) -> bool:
    """Whether it is mainly in that script."""
    if text.isascii():
        return True
    return not is_unspaced(text) and len(LATIN.findall(text)) >= len(NOT_LATIN.findall(text))


def spaced(text: str) -> str:
    """The text with spaces around each letter of a script that has none."""
    return LETTER.sub(r" \1 ", text)


def words(text: str) -> list[str]:
    """The words of a text, case-folded and without punctuation."""
    return SPACED_WORD.findall(folded(spaced(text) if is_unspaced(text) else text))


def word_counts(texts: "pa.Array | pa.ChunkedArray") -> np.ndarray:
    """(N,): what a labeller is paid for. In a script with spaces, whatever those separate."""
    import pyarrow.compute as pc  # Strategies import this module, and need no Arrow.

    counts = np.array(pc.count_substring_regex(texts, r"[^\s\pZ]+"), dtype=np.int64)
    for row in np.flatnonzero(pc.match_substring_regex(texts, f"[{UNSPACED}]")):
        if is_unspaced(text := texts[row].as_py()):
            counts[row] = len(words(text))
    return counts


def splits_word(text: str, at: int) -> bool:
    """Whether a cut before text[at] does. A sign belongs to its word, as in -5 and C++."""
    return 0 < at < len(text) and any(
        each.match(text, at) for each in (INSIDE_WORD, INSIDE_NUMBER, BESIDE_SIGN)
    )


def canonical_form(text: str) -> str:
    """A form shared by labels that differ only in case, articles, spaces and mere punctuation."""
    plain = folded(text).translate(TYPED_AS)
    return MEANINGLESS.sub(lambda match: (match[1] or "").strip(), plain) or plain.strip()
