"""A model for each pair of languages."""

from collections.abc import Sequence

from alqa.core.languages import is_language, language_of

T5, M2M100, NLLB = "google-t5/t5-small", "facebook/m2m100_418M", "facebook/nllb-200-distilled-600M"
T5_TARGETS = ("de", "fr", "ro")
OPUS_MT = {"ar", "cs", "da", "de", "es", "fi", "fr", "hu", "id", "it", "nl", "ru", "sv", "uk", "vi"}
OPUS_MT |= {"zh"}
"""Widely translated languages with a model of their own to English, and one from it."""


def default_model(languages: Sequence[str]) -> str:
    """The smallest that serves, as it is trained again for every batch.

    What is no pair of languages gets the smallest of all, which refuses it.
    """
    source, target = map(language_of, languages)
    is_pair = source != target and all(map(is_language, languages))
    if not is_pair or (source == "en" and target in T5_TARGETS):
        return T5
    if "en" in (source, target) and OPUS_MT & {source, target}:
        return f"Helsinki-NLP/opus-mt-{source}-{target}"
    return M2M100
