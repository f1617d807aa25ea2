"""What to cite for each built-in method, as references.bib lists it."""

import re
from collections.abc import Iterable
from pathlib import Path

BIBLIOGRAPHY = Path(__file__).with_suffix(".bib")


def sources() -> dict[str, list[str]]:
    """The keys of the entries to cite, by method."""
    lines = re.findall(r"(?m)^%   (\w+): (.+)$", BIBLIOGRAPHY.read_text("utf-8"))
    return {method: keys.split(", ") for method, keys in lines}


def entries() -> dict[str, str]:
    found = re.finditer(r"(?ms)^@\w+\{(\w+),.*?^\}", BIBLIOGRAPHY.read_text("utf-8"))
    return {entry[1]: entry[0] for entry in found}


def bibtex(names: Iterable[str]) -> str:
    """Give the BibTeX entries to cite for built-in methods.

    Args:
        names: Strategies and filters, `"noise"` for stochastic batches, `"alqa"`, or a study's
            `paper`. Other names are ignored.

    Returns:
        The distinct entries as one text, in the order first asked for.

    Example:
        ```pycon
        >>> from alqa import bibtex
        >>> bibtex(["badge"]).splitlines()[0]
        '@inproceedings{ash2020,'

        ```
    """
    cited, known = sources(), entries()
    keys = dict.fromkeys(key for name in names for key in cited.get(name, ()))
    return "\n".join(f"{known[key]}\n" for key in keys)
