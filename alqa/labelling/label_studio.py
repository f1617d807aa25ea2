"""A batch as tasks for Label Studio, and the labelling configuration that shows them."""

from typing import Any

import pandas as pd

from alqa.data.readers.answers import whole_words

QUESTIONS = """\
<View>
  <Text name="question" value="$question"/>
  <Header value="Mark the answer. If the passage has none, submit with nothing marked."/>
  <Labels name="answer" toName="context">
    <Label value="Answer" selected="true"/>
  </Labels>
  <Text name="context" value="$context"/>
</View>
"""
SENTENCES = """\
<View>
  <Text name="source" value="$source"/>
  <Header value="Translation"/>
  <TextArea name="target" toName="source" rows="4" maxSubmissions="1" editable="true"
            required="true"/>
</View>
"""


def configuration(batch: pd.DataFrame) -> str:
    return QUESTIONS if "question" in batch else SENTENCES


def tasks(batch: pd.DataFrame, pre_annotate: bool) -> list[dict[str, Any]]:
    # A key called `id` would clash with Label Studio's own.
    rows = batch.drop(columns=["answer", "target"], errors="ignore").rename(
        columns={"id": "alqa_id"}
    )
    found = []
    for row in rows.to_dict("records"):
        # Labellers see `data`, and not `meta`.
        meta = {name: row.pop(name) for name in ("score", "model_answer") if name in row}
        shown = {"predictions": [prediction(row | meta)]} if pre_annotate else {}
        found.append({"data": row, "meta": meta, **shown})
    return found


def prediction(row: dict[str, Any]) -> dict[str, Any]:
    answer = row.get("model_answer")
    results: list[dict[str, Any]] = []
    if answer and "source" in row:
        names = {"from_name": "target", "to_name": "source", "type": "textarea"}
        results.append(names | {"value": {"text": [answer]}})
    elif answer:
        context = row["context"]
        whole = [at for at, end in whole_words(answer, context) if context[at:end] == answer]
        start = whole[0] if whole else context.index(answer)
        span = {"start": start, "end": start + len(answer), "text": answer, "labels": ["Answer"]}
        results.append(
            {"from_name": "answer", "to_name": "context", "type": "labels", "value": span}
        )
    return {"model_version": "alqa", "result": results}
