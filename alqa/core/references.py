"""What to cite for each built-in method. The entries are in references.bib."""

import re
from collections.abc import Iterable
from pathlib import Path

SOURCES = {
    "alqa": ("alqa",),
    # Strategies
    "random": ("alqa",),
    "least_confidence": ("settles2009",),
    "margin": ("settles2009",),
    "entropy": ("settles2009",),
    "least_confidence_dropout": ("settles2009", "gal2017"),
    "margin_dropout": ("settles2009", "gal2017"),
    "entropy_dropout": ("settles2009", "gal2017"),
    "mean_std": ("kampffmeyer2016", "gal2017"),
    "bald": ("houlsby2011", "gal2017"),
    "batch_bald": ("kirsch2019",),
    "vote_entropy": ("engelson1996",),
    "kmeans": ("lin2024",),
    "kcenter": ("sener2018",),
    "typiclust": ("hacohen2022",),
    "probcover": ("yehuda2022",),
    "discriminative": ("gissin2019",),
    "cal": ("margatina2021",),
    "badge": ("ash2020",),
    "gradient_herding": ("alqa", "bae2025", "ash2020"),
    "uncertainty_herding": ("bae2025",),
    "egl": ("settles2008",),
    "density": ("settles2008",),
    "nsp": ("azeemi2025",),
    "likely_answer": ("alqa",),
    "longest": ("alqa",),
    "idds": ("tsvigun2022",),
    "huds": ("azeemi2025",),
    "ngram_coverage": ("alqa", "bicici2011"),
    # Filters
    "none": ("alqa",),
    "unique_context": ("lin2024",),
    "unique_question": ("alqa", "lin2024"),
    "unique_embedding": ("lin2024",),
    # Stochastic batches, by the option that asks for them
    "noise": ("kirsch2023",),
    # Ways of training, by their keys
    "averaging": ("wortsman2022",),
    # The confidences of `alqa predict`, and its promise of an accuracy
    "confidence": ("platt1999",),
    "promise": ("angelopoulos2021", "korn1998"),
    # The reproduced works, as a study's `paper` names them
    "lin2024": ("lin2024",),
    "azeemi2025": ("azeemi2025",),
    "gissin": ("gissin2018",),
}


def entries() -> dict[str, str]:
    text = Path(__file__).with_suffix(".bib").read_text(encoding="utf-8")
    return {found[1]: found[0] for found in re.finditer(r"(?ms)^@\w+\{(\w+),.*?^\}", text)}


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
    keys = dict.fromkeys(key for name in names for key in SOURCES.get(name, ()))
    known = entries()
    return "\n".join(f"{known[key]}\n" for key in keys)
