import shutil

import pytest

from alqa.tasks.catalogue import task_class
from tests.labelling.support import DEMO, gold_of, write_csv


@pytest.fixture(autouse=True)
def tiny_models(monkeypatch, tmp_path, bert, bart):
    monkeypatch.chdir(tmp_path)
    for name in ("qa", "fields", "text_classification"):
        monkeypatch.setitem(task_class(name).labelling, "model", str(bert))
    monkeypatch.setitem(task_class("fields").presets["labelling"], "top_layers", 1)  # of its two
    sentences = {"model": str(bart), "scoring": {"encoder": str(bert)}}
    sentences["generation"] = {"max_tokens": 32}
    translation = task_class("translation")
    monkeypatch.setattr(translation, "labelling", translation.labelling | sentences)
    monkeypatch.setattr("alqa.tasks.translation.languages.T5", str(bart))


@pytest.fixture
def gold(tmp_path):
    """With the demo's questions in pool.csv, and its sentences in sentences.txt."""
    answers = gold_of(DEMO / "qa.json")
    write_csv(tmp_path / "pool.csv", [("question", "context"), *answers])
    shutil.copy(DEMO / "translation.en", tmp_path / "sentences.txt")
    return answers
