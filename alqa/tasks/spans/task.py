"""Marking spans, as the rest of alqa sees it."""

from dataclasses import replace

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
from alqa.core.task import ColumnRole, Task
from alqa.tasks.spans.settings import CRF, ENCODER, SpansExperiment
from alqa.tasks.text_classification.classes import descriptions_of

HERE = "alqa.tasks.spans"
SPAN = pa.struct({"start": pa.int32(), "end": pa.int32(), "label": pa.string()})
"""Its offsets count code points, and its end is exclusive."""
FROZEN = LearnerSpec(
    code=f"{HERE}.crf:Crf",
    passes={
        name: Pass(f"{HERE}.evidence:{name}", gives, None, settings, bytes_each)
        for name, gives, settings, bytes_each in (
            ("plain", ("probs", "nll", "no_answer_probs"), (), 100),
            ("embeddings", EMBEDDINGS, (), 300),
            ("gradients", ("gradients", "labelled_gradients"), (), 3_000),
            ("fisher", FISHER, (), 4_000),
            ("members", ("member_probs",), MEMBERS, 700),
        )
    }
    | {"predictions": PREDICTIONS},
    one_job=True,
    seeded=False,
    learns_from_pool=True,
    fits_without_labels=True,
    fits_a_second=3,
    knows_by_name=True,
    settings=("precision",),
    training=("types", "training.type_names", "training.unlabelled_texts"),
    encoder=f"{HERE}.reading:FrozenReading",
    encoder_runs_model=True,
    coverage=f"{HERE}.coverage:SpanCoverage",
    predictor=f"{HERE}.predictor:SpanPredictor",
)
FINE_TUNED = replace(
    FROZEN,
    code=f"{HERE}.fine_tuned:FineTuned",
    one_job=False,
    seeded=True,
    training=(*FROZEN.training, *GRADIENT_DESCENT),
    encoder=f"{HERE}.tokens:Encoder",
    encoder_runs_model=False,
)


class Spans(Task):
    Settings = SpansExperiment
    experiment: SpansExperiment
    file_keys = ("types",)
    builds_on = ("qa", "text_classification")

    noun = "texts"
    columns = Columns(inputs={"text": pa.string()}, labels={"spans": pa.list_(SPAN)})
    context = "text"
    leaks = ("text",)
    list_column = "spans"

    ROLES = {
        "text": ColumnRole(
            (
                *("text", "sentence", "context", "passage", "paragraph", "document"),
                *("utterance", "message", "body"),
            ),
            ranked=True,
            verbatim=True,
        ),
        "spans": ColumnRole(("spans", "entities"), is_label=True),
    }
    labels_code = f"{HERE}.labels:SpanLabels"
    reading_settings = (*Task.reading_settings, "types")
    scheme_settings = ("types", "rename")
    extracts_spans = True
    learners = {CRF: FROZEN, "fine_tuned": FINE_TUNED}
    metrics_code = f"{HERE}.metrics:metrics_for"

    presets = {"labelling": {"restart": True}}
    labelling = {"model": ENCODER}
    form_code = f"{HERE}.form:MarkTheSpans"
    implied_by = "types"

    @property
    def descriptions(self) -> pa.Table | None:
        """Each has its type's name for an id."""
        texts = descriptions_of(self.experiment.types)
        if not (texts and self.experiment.training.type_names):
            return None
        return pa.table(
            [[*texts], [*texts.values()], [[]] * len(texts)], schema=self.columns.schema
        )
