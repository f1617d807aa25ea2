"""Corpus BLEU and chrF, from SacreBLEU's statistics of each sentence."""

from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
from sacrebleu.metrics import BLEU, CHRF

from alqa.core.languages import parse_language
from alqa.core.metric import Metric
from alqa.tasks.translation.settings import TranslationExperiment

TOKENIZERS = {
    **dict.fromkeys(("Hans", "Hant"), "zh"),
    "Jpan": "ja-mecab",
    **dict.fromkeys(("Kore", "Hang"), "ko-mecab"),
    # SacreBLEU has none for these, and its default would take a whole clause for one word.
    **dict.fromkeys(("Thai", "Laoo", "Khmr", "Mymr", "Tibt"), "char"),
}
"""SacreBLEU's, by script, as it would know Chinese only as `zh`, and not as `zho_Hans`."""


def from_sacrebleu(title: str, metric: Any) -> Metric:
    # SacreBLEU's own bootstrap goes through these two private methods; it has no public pair.
    def statistics(examples: pa.Table, predictions: list[str]) -> np.ndarray:
        one_reference = [examples["target"].to_pylist()]
        return np.array(metric._extract_corpus_statistics(predictions, one_reference), dtype=float)

    def score(sums: np.ndarray) -> np.ndarray:
        counts = sums.round().astype(int).tolist()
        return np.array([metric._compute_score_from_stats(row).score for row in counts])

    # The signature holds the number of references, which a metric learns by scoring.
    metric.corpus_score([""], [[""]])
    return Metric(title, statistics, score, str(metric.get_signature()))


def tokenizer_for(language: str) -> str | None:
    known = parse_language(language)
    return TOKENIZERS.get(known.maximize().script or "") if known else None


@cache
def metrics_of(language: str) -> dict[str, Metric]:
    """The metrics of translations into that language."""
    bleu = BLEU(tokenize=tokenizer_for(language))
    return {"bleu": from_sacrebleu("BLEU", bleu), "chrf": from_sacrebleu("chrF", CHRF())}


def metrics_for(experiment: TranslationExperiment) -> dict[str, Metric]:
    return metrics_of(experiment.pair[1])
