"""The classification of texts, as the rest of alqa sees it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from alqa.core.examples import Columns
from alqa.core.learner import (
    EMBEDDINGS,
    FISHER,
    GRADIENT_DESCENT,
    MEMBERS,
    PREDICTIONS,
    LearnerSpec,
    Pass,
)
from alqa.core.settings import SKLEARN
from alqa.core.task import ColumnRole, Task
from alqa.tasks.text_classification.classes import descriptions_of
from alqa.tasks.text_classification.settings import SENTENCE_ENCODER, TextExperiment

HERE = "alqa.tasks.text_classification"
SEVERAL = f"{HERE}.multi_label"
REGULARISATION = ("training.inverse_regularisation",)
FROZEN = LearnerSpec(
    code=f"{HERE}.frozen:Frozen",
    passes={
        "plain": Pass(
            f"{HERE}.evidence:plain",
            ("probs", "nll", "labelled_probs", *EMBEDDINGS),
            bytes_each=2_000,
        ),
        "lengths": Pass(f"{HERE}.evidence:lengths", ("gradient_lengths",), "plain", (), 400),
        "gradients": Pass(
            f"{HERE}.evidence:gradients", ("gradients", "labelled_gradients"), "plain", (), 6_200
        ),
        "fisher": Pass(f"{HERE}.evidence:fisher", FISHER, "plain", REGULARISATION, 2_000),
        "members": Pass(f"{HERE}.evidence:members", ("member_probs",), None, MEMBERS, 4_000),
        "predictions": PREDICTIONS,
    },
    one_job=True,
    settings=("precision", "max_tokens", "own_pooling"),
    training=REGULARISATION,
    encoder=f"{HERE}.embeddings:Embedder",
    encoder_runs_model=True,
    coverage=f"{HERE}.tokens:TextCoverage",
    predictor=f"{HERE}.predictor:ClassPredictor",
)
SEMI_SUPERVISED = replace(
    FROZEN,
    code=f"{HERE}.semi_supervised:SemiSupervised",
    training=(*FROZEN.training, "training.class_names", "training.unlabelled_texts", "classes"),
    seeded=False,
    learns_from_pool=True,
    fits_a_second=10,
    knows_by_name=True,
    encoder_of="frozen",
)
FINE_TUNED = replace(
    FROZEN,
    code=f"{HERE}.fine_tuned:FineTuned",
    one_job=False,
    training=(*FROZEN.training, *GRADIENT_DESCENT),
    encoder=f"{HERE}.tokens:Encoder",
    encoder_runs_model=False,
    can_pretrain=True,
)
ESTIMATOR = replace(
    FROZEN, code=f"{HERE}.estimator:Estimator", training=("learner",), encoder_of="frozen"
)

LIST_PASSES = {
    "plain": Pass(
        f"{SEVERAL}.evidence:plain",
        ("probs", "nll", "no_answer_probs", *EMBEDDINGS),
        bytes_each=2_000,
    ),
    "lengths": Pass(f"{SEVERAL}.evidence:lengths", ("gradient_lengths",)),
    "gradients": Pass(
        f"{SEVERAL}.evidence:gradients", ("gradients", "labelled_gradients"), bytes_each=6_200
    ),
    "fisher": Pass(f"{SEVERAL}.evidence:fisher", FISHER, bytes_each=7_000),
    "predictions": PREDICTIONS,
}
WITH_MEMBERS = LIST_PASSES | {
    "members": Pass(f"{SEVERAL}.evidence:members", ("member_probs",), None, MEMBERS, 1_000)
}


def for_lists(spec: LearnerSpec, code: str, passes: dict[str, Pass] = WITH_MEMBERS) -> LearnerSpec:
    """Its counterpart under `multi_label`, which shares its encoder."""
    training = ("multi_label", *(key for key in spec.training if key not in REGULARISATION))
    predictor = f"{SEVERAL}.predictor:ClassListPredictor"
    code = f"{SEVERAL}.{code}"
    return replace(spec, code=code, passes=passes, training=training, predictor=predictor)


class TextClassification(Task):
    Settings = TextExperiment
    experiment: TextExperiment
    file_keys = ("classes",)

    noun = "texts"
    columns = Columns(inputs={"text": pa.string()}, labels={"label": pa.string()})
    leaks = ("text",)

    ROLES = {
        "text": ColumnRole(
            ("text", "sentence", "utterance", "message", "query", "review", "comment", "body"),
            ranked=True,
        ),
        "label": ColumnRole(
            ("label", "category", "intent", "class", "topic", "sentiment"), is_label=True
        ),
    }
    labels_code = f"{HERE}.labels:Classes"
    scheme_settings = ("classes", "rename", "multi_label")

    learners = {
        "frozen": FROZEN,  # First, as the stored embeddings go by its name.
        "semi_supervised": SEMI_SUPERVISED,
        "fine_tuned": FINE_TUNED,
        SKLEARN: ESTIMATOR,
    }
    metrics_code = f"{HERE}.metrics:METRICS"
    classes_code: str | None = f"{HERE}.metrics"

    presets = {"labelling": {"inverse_regularisation": 300, "restart": True}}
    labelling = {"model": SENTENCE_ENCODER}
    former_defaults = {"max_tokens": 256, "own_pooling": False, "semi_supervised": False}
    form_code = f"{HERE}.form:ChooseTheClass"
    implied_by = "classes"

    def __new__(cls, experiment: TextExperiment) -> "TextClassification":
        return super().__new__(cls.variant(vars(experiment)))

    @classmethod
    def variant(cls, given: Mapping[str, Any]) -> type["TextClassification"]:
        return MultiLabel if given.get("multi_label") else TextClassification

    @property
    def learner_name(self) -> str:
        return self.experiment.learner_name

    @property
    def descriptions(self) -> pa.Table | None:
        if not self.experiment.training.class_names:
            return None
        texts = descriptions_of(self.experiment.classes)
        schema = TextClassification.columns.schema
        return pa.table([[*texts], [*texts.values()], [*texts]], schema=schema)

    @property
    def named_columns(self) -> dict[str, str]:
        name = self.experiment.label_column
        return ({"label": name} if name else {}) | super().named_columns


class MultiLabel(TextClassification):
    """The task under `multi_label: true`. It keeps the name `text_classification`."""

    columns = Columns(inputs={"text": pa.string()}, labels={"labels": pa.list_(pa.string())})
    list_column = "labels"
    ROLES = {
        "text": TextClassification.ROLES["text"],
        "labels": ColumnRole(
            (
                *("labels", "classes", "categories", "intents", "topics", "tags"),
                *TextClassification.ROLES["label"].names,
            ),
            is_label=True,
        ),
    }
    labels_code = f"{SEVERAL}.labels:ClassLists"
    learners = {
        "frozen": for_lists(FROZEN, "learner:Frozen"),
        "semi_supervised": for_lists(SEMI_SUPERVISED, "learner:SemiSupervised"),
        "fine_tuned": for_lists(FINE_TUNED, "fine_tuned:FineTuned"),
        SKLEARN: for_lists(ESTIMATOR, "estimator:Estimators", LIST_PASSES),
    }
    metrics_code = f"{SEVERAL}.metrics:METRICS"
    classes_code = None
    form_code = f"{SEVERAL}.form:ChooseTheClasses"

    @property
    def descriptions(self) -> pa.Table | None:
        if not (single := super().descriptions):
            return None
        labels = pa.array([[name] for name in single["label"].to_pylist()])
        return single.drop_columns("label").append_column("labels", labels)

    @property
    def named_columns(self) -> dict[str, str]:
        """`--label-column` names the column of labels here too."""
        named = super().named_columns
        return {"labels" if role == "label" else role: name for role, name in named.items()}
