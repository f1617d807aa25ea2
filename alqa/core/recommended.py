"""What the strategy `recommended` stands for, in studies, in labelling projects and in `select`."""

RECOMMENDED = "recommended"
RECOMMENDED_FOR = {
    "qa": "gradient_herding",
    "text_classification": "uncertainty_herding",
    "translation": "ngram_coverage",
    "fields": "margin",
}
"""By task; docs/defaults.md has the reasons. If `select` is told no task, it tries this order."""
