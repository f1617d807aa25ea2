"""Small examples and settings for tests."""

from pathlib import Path

import pyarrow as pa

from alqa.tasks.catalogue import TASKS, read_experiment, task_class, task_of

ROOT = Path(__file__).parents[1]
TINY_BERT = "google/bert_uncased_L-2_H-128_A-2"
COLUMNS = {name: task_class(name).columns for name in TASKS}


def experiment(task="qa", **keys):
    required = {
        "task": task,
        "model": "linear_svm" if task == "classification" else "any",
        "seeds": [0],
        "strategies": ["random"],
        "budget": {"batch": 2, "rounds": 1},
        "split": {"source": "any", "test": 1},
        "languages": ["en", "de"] if task == "translation" else None,
        "questions": {"product": "What?", "day": "When?", "address": "Where?"},
    }
    return read_experiment(required | keys)


def task(name="qa", **keys):
    return task_of(experiment(name, **keys))


def questions(*rows):
    """From (question, context, answer); an answer of None is no answer."""
    examples = []
    for number, (question, context, answer) in enumerate(rows):
        starts = [at for at in range(len(context)) if answer and context.startswith(answer, at)]
        examples.append(
            {
                "id": f"q{number}",
                "question": question,
                "context": context,
                "answers": [answer] if answer else [],
                "spans": [[start, start + len(answer)] for start in starts],
            }
        )
    return pa.Table.from_pylist(examples, COLUMNS["qa"].schema)


def pairs(*rows):
    examples = [{"id": f"s{n}", "source": a, "target": b} for n, (a, b) in enumerate(rows)]
    return pa.Table.from_pylist(examples, COLUMNS["translation"].schema)
