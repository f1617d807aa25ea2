"""Files that other people saved, and three rounds through a spreadsheet on real text."""

import csv
from pathlib import Path

import pytest

from alqa import InputError
from alqa.cli import main
from alqa.labelling import Project
from alqa.labelling.io.ids import key_of
from tests.labelling.support import fill_in, gold_of


def ledger_of(path, **reading):
    project = Project(labels=path, reading=reading)
    ledger = project.ledger(project.experiment())
    ledger.report_problems()
    return ledger


def test_an_annotation_tools_export_goes_through_excel(real_data):
    path = real_data / "wild/haystack_export.json"
    ledger = ledger_of(path)
    (note,) = ledger.issues.notes
    assert "is not at offset" in note
    for item in ledger.labelled.values():
        assert item.id.isdigit()
        assert item.inputs["context"][slice(*item.label["spans"][0])] == item.label["answers"][0]
    size = len(ledger.labelled)
    uncut = ["--passage-length", "50000"]
    main(["hold-out", str(path), *uncut, "--size", str(size), "--out", "a.xlsx"])
    assert set(ledger_of("a.xlsx").pending) == set(map(key_of, ledger.labelled.values()))


def test_reviews_with_their_own_columns_and_word_for_no_answer(real_data):
    path = real_data / "wild/subjqa_grocery.csv"
    with pytest.raises(InputError, match=r"no 'context' among .*review.*--context-column"):
        ledger_of(path)
    columns = {"context": "review", "answer": "human_ans_spans"}
    with pytest.raises(InputError, match="conflicts with"):
        ledger_of(path, columns=columns)
    ledger = ledger_of(path, columns=columns, skip_unusable=True)
    with path.open(encoding="utf-8", newline="") as file:
        rows = {f"{path}, row {n}": row for n, row in enumerate(csv.DictReader(file), 2)}
    used = {item.place: item for item in ledger.labelled.values()}
    reported = {line.split(": ")[0] for line in ledger.issues.faults}
    texts = {(rows[place]["question"], rows[place]["review"]) for place in [*used, *reported]}
    assert texts == {(row["question"], row["review"]) for row in rows.values()}
    for place, item in used.items():
        assert (rows[place]["human_ans_spans"] == "ANSWERNOTFOUND") == (not item.label["spans"])


def test_an_export_with_no_questions_is_refused(real_data):
    with pytest.raises(InputError, match="task 91: no 'question' among text"):
        ledger_of(real_data / "wild/label_studio_export.json")


class GoldOfPassages(dict):
    """A long context is offered by the passage, which may lack its answer."""

    def __missing__(self, texts):
        question, passage = texts
        answer = next(a for (q, context), a in self.items() if q == question and passage in context)
        return answer if answer in passage else "NO ANSWER"


@pytest.mark.slow
@pytest.mark.parametrize(
    "source, task, suffix",
    [
        ("mrqa/dev/BioASQ.jsonl.gz", "qa", ".xlsx"),
        ("multi_domain/medical/dev", "translation", ".csv"),
    ],
)
def test_three_rounds_through_a_spreadsheet(real_data, source, task, suffix):
    gold = GoldOfPassages(gold_of(real_data / source, task))
    options = [str(real_data / source), "--task", task, "--group-by", "question"]
    main(["hold-out", *options, "--size", "50", "--out", f"test{suffix}"])
    offered, labels = fill_in(Path(f"test{suffix}"), gold), []
    assert (held_out := len(offered)) >= 50
    for number in (1, 2, 3):
        files = ["--held-out", f"test{suffix}", *(["--labels", *labels] if labels else [])]
        labels.append(f"batch-{number}{suffix}")
        main(
            ["select", *options, *files, "--size", "20", "--candidates", "100", "--out", labels[-1]]
        )
        offered += fill_in(Path(labels[-1]), gold)
    assert len(set(offered)) == held_out + 60
    groups = [texts[0] for texts in offered]
    assert set(groups[:held_out]).isdisjoint(groups[held_out:])
    project = Project(task, labels=labels)
    assert len(project.ledger(project.experiment()).labelled) == 60
