"""Translation, as the rest of alqa sees it."""

from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

import pyarrow as pa

from alqa.core.examples import Columns
from alqa.core.metric import Metric
from alqa.core.task import PREDICTIONS, Pass, Role, Task
from alqa.tasks.translation.languages import T5, default_model
from alqa.tasks.translation.settings import TranslationExperiment

HERE = "alqa.tasks.translation"


class Translation(Task):
    Settings = TranslationExperiment
    experiment: TranslationExperiment

    noun = "sentences"
    columns = Columns(inputs={"source": pa.string()}, labels={"target": pa.string()})
    leaks = ("source",)
    drops_leaks = True
    paid_by_word = True

    ROLES = {
        "source": Role(("source", "src", "source_text", "sentence", "text")),
        "target": Role(("target", "tgt", "target_text", "translation", "reference"), is_label=True),
    }
    labels_code = f"{HERE}.labels:Translations"

    learner = f"{HERE}.learner:Translator"
    learner_keys = ("precision", "languages", "generation")
    decoding_keys = {"generation": {"beams"}}
    encoder = f"{HERE}.tokens:Encoder"
    survey_code = f"{HERE}.survey:CharacterSurvey"
    check_model = f"{HERE}.check:check_model"
    embed = f"{HERE}.embeddings:embed"
    passes = {
        "likelihood": Pass(f"{HERE}.evidence:likelihood", ("nll",), bytes_each=4),
        "predictions": PREDICTIONS,
    }
    decoding_passes = 5

    metrics_code = f"{HERE}.metrics:metrics_for"
    plane = True

    recommended = "ngram_coverage"
    presets = {
        "labelling": {
            "learning_rate": 3e-4,
            "batch_size": 8,
            "updates_per_word": 0.04,
            "min_updates": 40,
            "restart": True,
        }
    }
    labelling = {"model": T5, "languages": ["en", "de"]}
    form_code = f"{HERE}.form:TypeTheTranslation"
    predictor_code = f"{HERE}.predictor:TranslationPredictor"
    implied_by = "languages"

    @classmethod
    def labelling_defaults(cls, given: dict[str, Any]) -> dict[str, Any]:
        match given:
            case {"generation": {"prefix": str()}}:  # An instruction is meant for T5.
                pass
            case {"languages": [str(), str()] as pair}:
                return cls.labelling | {"model": default_model(pair)}
        return cls.labelling

    @property
    def languages(self) -> tuple[str, str] | None:
        return self.experiment.languages

    @property
    def metrics(self) -> dict[str, Metric]:
        return resolve_name(self.metrics_code)(self.experiment.pair[1])

    @property
    def roles(self) -> dict[str, Role]:
        """A column may also go by its language. `fuzzy` marks an unchecked translation."""
        by_language = {
            name: replace(role, names=(language, *role.names))
            for (name, role), language in zip(self.ROLES.items(), self.languages or (), strict=True)
        }
        return super().roles | by_language | {"fuzzy": Role(("fuzzy",), is_label=True)}
