"""Rows that share an id: one item after a correction, or two of files that both count from 1."""

import pandas as pd
import pytest

from alqa.core.items import Item, Unlabelled
from alqa.labelling import Project
from alqa.labelling.annotations import duplicates
from alqa.labelling.annotations.duplicates import Duplicates
from alqa.labelling.io.ids import hash_of

REPORT = "Acme reported revenue of 5m in 2021 and 7m in 2022, and a loss in both."
TERMS = "These terms are the same at the top of each of our contracts. " * 4


def offered(labelled, in_pool, own_id="1"):
    """Whether the pool's row is, beside another that always is."""
    columns = ["id", "question", "context"]
    labels = pd.DataFrame([[own_id, *labelled]], columns=columns).assign(answer="SKIP")
    pool = pd.DataFrame([[own_id, *in_pool], ["2", "Who?", "Bob did."]], columns=columns)
    project = Project(labels=labels, group_by="question")
    ledger = project.ledger(project.experiment())
    items = list(ledger.open_items(pool, []))
    ledger.report_problems()
    return len(items) == 2


@pytest.mark.parametrize(
    "labelled, in_pool",
    [
        (("What was the revenue in 2021?", REPORT), ("What was the revenue in 2022?", REPORT)),
        (
            ("Who pays?", TERMS + "Ann pays the rent. " * 9),
            ("Who pays?", TERMS + "Bob owes fees! " * 9),
        ),
    ],
)
def test_another_item_with_the_same_id_is_offered(labelled, in_pool, caplog):
    assert offered(labelled, in_pool) and "warning" not in caplog.text


@pytest.mark.parametrize(
    "question", ["Wie groß war der Umsats?", "Wie groß war der Umsatz?".encode().decode("cp1252")]
)
def test_a_near_copy_is_not_and_both_rows_are_named(question, caplog):
    assert not offered((question, REPORT), ("Wie groß war der Umsatz?", REPORT))
    assert "row 1: taken for the DataFrame, row 1, which has the id '1' too" in caplog.text


def test_an_id_that_alqa_made_holds_whatever_was_edited(caplog):
    assert not offered(("In 2021?", REPORT), ("In 2022?", REPORT), hash_of("In 2022?", REPORT))
    assert "warning" not in caplog.text


def row(text, own_id="1"):
    return Item("", own_id, {"text": text}, Unlabelled.PENDING)


def test_a_row_is_compared_with_few_others_and_still_found_among_many(monkeypatch):
    known, compared, alike = Duplicates(), [], duplicates.alike
    monkeypatch.setattr(duplicates, "alike", lambda *pair: compared.append(pair) or alike(*pair))
    keys = {known.add(row(f"What was the revenue of {n} in that one year?")) for n in range(1_000)}
    assert len(keys) == 1_000 and len(compared) <= 12 * 1_000
    key = known.add(row("Who signed the lease for the flat?"))
    assert known.add(row("Who singed the lease for the flat?")) == key
    assert known.add(row("Who singed the lease for the flat?", "2")) == key
    assert known.add(row("Who signed the laese for the flat?", "2")) == key


def test_many_guesses_take_few_lines():
    known = Duplicates()
    for number in range(10):
        for text in ("Who signed lease", "Who singed lease"):
            known.add(row(f"{text} {number}?", str(number)))
    assert known.warnings()[3:] == ["and so are 7 more rows"]
