"""One model for all fields: it is asked each field's question about each text."""

import numpy as np
import pyarrow as pa

from alqa.tasks.fields.settings import FieldsExperiment
from alqa.tasks.fields.values import as_text, by_field
from alqa.tasks.neural.tokenizer import TOKEN_IDS
from alqa.tasks.qa.learner import Reader
from alqa.tasks.qa.task import QuestionAnswering


class FieldReader(Reader):
    experiment: FieldsExperiment

    def questions(self, texts: pa.Table) -> pa.Table:
        """N texts as N × fields examples of question answering, text by text."""
        fields, questions = zip(*self.experiment.questions.items(), strict=True)
        options = {"add_special_tokens": False, "split_special_tokens": True}
        ids = self.tokenizer(list(questions), **options)["input_ids"]
        rows, asked = np.divmod(np.arange(len(texts) * len(fields)), len(fields))
        pairs = texts.select(["id", "text", "context_ids", "starts", "ends"]).take(rows)
        pairs = pairs.rename_columns({"text": "context"})
        pairs = pairs.append_column("question", pa.array(questions).take(asked))
        pairs = pairs.append_column("question_ids", pa.array(ids, TOKEN_IDS).take(asked))
        if "values" not in texts.column_names:
            return pairs
        held = map(by_field, texts["values"].to_pylist())
        labels = [row.get(field, {}) for row in held for field in fields]
        for name, kind in QuestionAnswering.columns.labels.items():
            column = pa.array([each.get(name, []) for each in labels], kind)
            pairs = pairs.append_column(name, column)
        return pairs

    def predict(self, examples: pa.Table) -> list[str]:
        answers = iter(super().predict(examples))
        fields = self.experiment.questions
        return [as_text({field: next(answers) for field in fields}) for _ in range(len(examples))]
