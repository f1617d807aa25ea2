import hashlib
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from alqa.data.catalogue import catalogue, locate
from alqa.tasks.catalogue import task_of
from tests.support import COLUMNS, task


def entries(folder):
    """Each with the name of its task."""
    return [(each.task, each.source(task(each.task), folder)) for each in catalogue().values()]


def test_every_entry_is_located_without_data_and_nothing_is_written(tmp_path, experiment):
    for name, entry in entries(tmp_path):
        settings = experiment(name, languages=entry.languages, questions={"day": "When?"})
        source = locate(entry.name, task_of(settings), tmp_path, tmp_path)
        assert find_spec(source.reader)
        assert source.credit and source.fingerprint()
        assert source.present == source.name.startswith(("demo", "digits", "blobs"))
        parts = ("/it/", "/early/", "/sample/", "/opus_sample", "messages/")
        by_hand = any(part in source.name for part in parts)
        assert bool(source.advice) == by_hand
    assert not list(tmp_path.iterdir())


def test_the_catalogue_imports_nothing_heavy():
    heavy = {"datasets", "pandas", "sklearn", "torch"}
    code = f"import sys, alqa.data.catalogue; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def test_a_path_is_sought_beside_the_study_then_here_then_in_the_data(
    tmp_path, experiment, write, monkeypatch
):
    files = [write(f"{folder}/own.json", folder) for folder in ("study", "here", "data")]
    monkeypatch.chdir(tmp_path / "here")
    for file in files:
        source = locate(
            "own.json", task_of(experiment("qa")), tmp_path / "data", tmp_path / "study"
        )
        assert source.fingerprint() == hashlib.md5(file.parent.name.encode()).hexdigest()
        file.unlink()


def test_absent_sources_are_identified_by_what_they_will_be(tmp_path, experiment):
    bioasq = locate("mrqa/dev/BioASQ", task_of(experiment("qa")), tmp_path, tmp_path)
    assert (bioasq.fingerprint(), bioasq.size) == ("70752a39beb826a022ab21353cb66e54", 1504)
    wmt = locate("wmt14/de-en/test", task_of(experiment("translation")), tmp_path, tmp_path)
    assert wmt.fingerprint() == "wmt/wmt14 de-en test en de"


@pytest.mark.parametrize(
    ("name", "task", "message"),
    [
        ("mrqa/dev/bioasq", "qa", "did you mean 'mrqa/dev/BioASQ'?"),
        ("own/question.json", "qa", "did you mean 'own/questions.json'?"),
        ("own/notes.txt", "qa", "use one of .csv, .tsv, .xlsx"),
        ("own/half", "translation", "half.de: no such file"),
        ("own/half.en", "translation", "common stem"),
        ("blobs", "qa", "is for the task classification, not qa"),
        ("iwslt/dev", "translation", "has the languages [en, fr], not [en, de]"),
        ("x" * 300, "qa", "check the path"),
    ],
)
def test_a_wrong_name_is_refused(name, task, message, tmp_path, experiment, write, refusal):
    for file in ("questions.json", "notes.txt", "half.en"):
        write(f"own/{file}", "")
    assert message in refusal(locate, name, task_of(experiment(task)), tmp_path, tmp_path)


def test_a_corpus_without_a_download_says_where_to_get_and_put_it(tmp_path, load, refusal):
    message = refusal(load, "multi_domain/it/dev", "translation")
    assert "roeeaharoni/unsupervised-domain-clusters" in message
    assert str(tmp_path / "multi_domain/it/dev.de") in message


def test_half_a_corpus_is_not_replaced_from_the_hub(write, load, refusal):
    write("multi_domain/law/dev.en", "Article 1\n")
    assert "dev.de is missing" in refusal(load, "multi_domain/law/dev", "translation")


def test_a_corpus_is_read_from_the_data_folder_in_either_direction(write, load):
    write("wmt14/de-en/test.en", "Yes\n")
    write("wmt14/de-en/test.de", "Ja\n")
    table, _ = load("wmt14/de-en/test", "translation", languages=["de", "en"])
    assert table.drop_columns("id").to_pylist() == [{"source": "Ja", "target": "Yes"}]


@pytest.mark.parametrize(
    "name", ["demo/qa", "demo/translation", "digits/3v5", "digits/all", "blobs"]
)
def test_bundled_sources_are_clean_and_of_the_promised_size(name, tmp_path, load):
    kind, entry = next(each for each in entries(tmp_path) if each[1].name == name)
    table, facts = load(name, kind)
    assert table.schema == COLUMNS[kind].schema
    assert facts["examples"] == entry.size == len(set(table["id"].to_pylist()))
    assert not (facts["dropped"] or facts["repaired"] or facts["warnings"])
    assert ("Model-written" in facts["credit"]) == name.startswith("demo")


def test_blobs_follow_the_true_rule(load):
    table, _ = load("blobs", "classification")
    assert table == load("blobs", "classification")[0]
    for row in table.to_pylist():
        assert row["label"] == ("1" if row["features"][0] > 0 else "0")


def test_digits_are_scaled(load):
    table, _ = load("digits/3v5", "classification")
    pixels = np.array(table["features"].to_pylist())
    assert (pixels.shape[1], pixels.min(), pixels.max()) == (64, 0, 1)
    assert set(table["label"].to_pylist()) == {"3", "5"}
