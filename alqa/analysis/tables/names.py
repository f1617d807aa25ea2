"""How a paper spells the built-in strategies and filters."""

from itertools import product

from alqa.analysis.formatting import arm_name
from alqa.analysis.results import StudyResults
from alqa.core.settings import FULL

SPELLINGS = {
    "badge": "BADGE",
    "bald": "BALD",
    "batch_bald": "BatchBALD",
    "cal": "CAL",
    "discriminative": "DAL",
    "egl": "EGL",
    "entropy_dropout": "Entropy (dropout)",
    "huds": "HUDS",
    "idds": "IDDS",
    "kcenter": "k-center",
    "kmeans": "k-means",
    "least_confidence_dropout": "Least confidence (dropout)",
    "margin_dropout": "Margin (dropout)",
    "mean_std": "Mean STD",
    "ngram_coverage": "n-gram coverage",
    "nsp": "NSP",
    "probcover": "ProbCover",
    "typiclust": "TypiClust",
    FULL: "Whole pool",
}
"""Any other is its id in words."""


def in_words(name: str) -> str:
    return name.replace("_", " ")


def paper_names(results: StudyResults) -> dict[str, str]:
    """For every strategy and arm, by its id."""
    uses: dict[str, set[str]] = {}
    for dataset in results.datasets:
        for strategy in dataset.settings["strategies"]:
            uses.setdefault(strategy["name"], set()).add(strategy["use"])
    return {
        arm_name(strategy, name): arm_name(paper_name(strategy, uses[strategy]), in_words(name))
        for strategy, name in product(uses, ["none", *results.filters])
    }


def paper_name(name: str, uses: set[str]) -> str:
    """A name that a user chose stays as typed."""
    if not all(is_built_in(name, use) for use in uses):
        return name
    # To a reader of the paper, "recommended" says less than what it stood for.
    use = min(uses) if len(uses) == 1 else name
    spelling = SPELLINGS.get(use, in_words(use).capitalize())
    return spelling if use == name else f"{spelling} ({name})"


def is_built_in(name: str, use: str) -> bool:
    return ":" not in use and name in (use, "recommended")
