import gzip
import json

import pytest

CONTEXT = "Paris 🎉  is big. [SEP] Parisians love Paris"


def mrqa(*questions, context=CONTEXT):
    records = [{"header": {"dataset": "own"}}, {"context": context, "qas": questions}]
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def detected(text, *spans, **keys):
    found = [{"text": text, "char_spans": spans}]
    return {"qid": "q", "question": "What?", "answers": [text], "detected_answers": found, **keys}


def squad(*questions, context=CONTEXT):
    return json.dumps({"data": [{"paragraphs": [{"context": context, "qas": questions}]}]})


def marked(text, start, **keys):
    answers = [{"text": text, "answer_start": start}]
    return {"id": "q", "question": "What?", "answers": answers, **keys}


@pytest.fixture
def read(write, load):
    def read_file(name, content, **keys):
        write(name, content)
        table, facts = load(name, "qa", **keys)
        return table.to_pylist(), facts

    return read_file


@pytest.mark.parametrize(
    ("text", "start", "end"), [("Paris", 0, 5), ("🎉", 6, 7), ("is", 9, 11), ("Paris", 38, 43)]
)
def test_inclusive_and_exclusive_ends_give_one_span(text, start, end, read):
    row = {"question": "What?", "context": CONTEXT, "answers": [text], "spans": [[start, end]]}
    assert read("a.jsonl", mrqa(detected(text, [start, end - 1])))[0] == [{"id": "q", **row}]
    assert read("a.json", squad(marked(text, start)))[0] == [{"id": "q", **row}]


def test_mrqa_trains_on_sorted_spans_and_evaluates_on_answers(read):
    question = detected("The PARIS", [38, 42], [0, 4], answers=["The PARIS", "France", "France"])
    question["detected_answers"] *= 2
    (row,), facts = read("a.jsonl", mrqa(question))
    assert (row["answers"], row["spans"]) == (["The PARIS", "France"], [[0, 5], [38, 43]])
    assert not facts["warnings"]


def test_the_first_listed_span_need_not_be_the_earliest(read):
    question = detected("Paris", [38, 42], [0, 4], answers=["Paris", "France"])
    (row,), _ = read("a.jsonl", mrqa(question), reading={"first_listed_span": True})
    assert (row["answers"], row["spans"]) == (["Paris", "France"], [[38, 43]])


def test_a_shifted_mrqa_span_is_kept_with_a_warning(read):
    (row,), facts = read("a.jsonl", mrqa(detected("Paris", [1, 4])))
    assert row["spans"] == [[1, 5]]
    assert "in one case, questions have no span that reads as their answer" in facts["warnings"][0]


def test_an_mrqa_answer_without_a_valid_span_is_found_as_whole_words(read):
    (row,), facts = read("a.jsonl", mrqa(detected("Paris", [38, 43])))
    assert row["spans"] == [[0, 5], [38, 43]]
    assert list(facts["repaired"].values()) == [1]


@pytest.mark.parametrize(("start", "span"), [(1, [0, 5]), (39, [38, 43]), (-5, [0, 5])])
def test_a_squad_offset_moves_to_the_nearest_occurrence(start, span, read):
    (row,), facts = read("a.json", squad(marked("Paris", start)))
    assert row["spans"] == [span]
    assert facts["repaired"] == {"answers moved to the nearest occurrence of their text": 1}


def test_spaces_around_questions_and_answers_go(read):
    (row,), _ = read("a.json", squad(marked("  is ", 7, question=" " * 2000 + "What?", id=7)))
    assert (row["id"], row["question"]) == ("7", "What?")
    assert (row["answers"], row["spans"]) == (["is"], [[9, 11]])


def test_squad_2_has_questions_without_answers(read):
    impossible = marked("", 0, is_impossible=True)
    rows, _ = read(
        "a.json", squad(impossible, marked("", -1, id="r"), marked("", 0, id="s", answers=[]))
    )
    assert [(row["answers"], row["spans"]) for row in rows] == [([], [])] * 3


def test_missing_ids_are_generated(read):
    rows, _ = read("a.json", squad(marked("big", 12, id=None), marked("big", 12, id="")))
    assert [row["id"].split("-")[1] for row in rows] == ["1", "2"]


def test_a_file_saved_another_way_reads_the_same(read):
    clean = mrqa(detected("big", [12, 14]))
    rows, _ = read("a.jsonl", clean)
    assert read("b.JSONL", "\ufeff" + clean.replace("\n", "\r\n\r\n"))[0] == rows
    assert read("c.jsonl.gz", gzip.compress(clean.encode()))[0] == rows
    assert read("d.jsonl", clean.partition("\n")[2].rstrip())[0] == rows


GOOD = mrqa(detected("big", [12, 14]))
BAD_FILES = {
    "a.jsonl, line 2, question q: the context is empty": mrqa(detected("x"), context=" "),
    "a.jsonl, line 2, question q: the answer 'Rome' is not in": mrqa(detected("Rome")),
    "a.jsonl, line 2: qas[0].question: missing": mrqa({"answers": []}),
    "a.jsonl, line 2: Invalid JSON": GOOD[:-9],
    "a.jsonl, line 1: not text in UTF-8": GOOD.encode("utf-16"),
    "a.jsonl: the id 'q' is used twice": GOOD + GOOD,
    "a.jsonl: holds no examples": "",
    "a.jsonl.gz: not a whole gzip file": gzip.compress(GOOD.encode())[:-20],
    "a.jsonl.gz: not a whole gzip": "<html>",
    "a.json, question q: the answer 'Rome' is not in": squad(marked("Rome", 0)),
    "a.json, question q: the question is empty": squad(marked("big", 12, question="")),
    "a.json: holds no examples with labels": squad({"question": "What?"}),
    "a.json: data: missing": "{}",
    "a.json: Invalid JSON": squad(marked("big", 12, question="half an emoji \ud83c")),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_bad_input_names_the_file_and_the_place(message, read, refusal):
    name = message.replace(",", ":").partition(":")[0]
    assert message in refusal(read, name, BAD_FILES[message])
