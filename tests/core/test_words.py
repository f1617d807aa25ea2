"""Words, answers and labels in scripts other than the Latin, and English as it always was."""

import re
from unicodedata import normalize

import pyarrow as pa
import pytest

from alqa.core.examples import count_words
from alqa.core.words import canonical_form, word_counts, words
from alqa.tasks.catalogue import task_class, task_of
from alqa.tasks.qa.answers import inside_words, whole_words
from tests.support import experiment, pairs

QUOTES_A_NAME = "The Yuan dynasty (元朝) ruled from Dadu."


@pytest.mark.parametrize(
    "text, count",
    [
        ("请在更换滤芯之前关闭主阀门。", 13),
        ("请运行 psql 命令", 6),
        ("コーヒーを2杯", 7),
        ("น้ำดื่ม", 4),  # น้ ำ ดื่ ม
        ("काला माल ।", 3),
        ("서울은 한국의 수도이다", 3),
        ("well-known , isn't\N{NO-BREAK SPACE}it", 4),
        (QUOTES_A_NAME, 7),
        ("", 0),
    ],
)
def test_counts(text, count):
    assert word_counts(pa.chunked_array([["a b"], [text]])).tolist() == [2, count]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("काला माल।", ["काला", "माल"]),
        ("தமிழ் மொழி", ["தமிழ்", "மொழி"]),
        ("می\u200cروم خانه", ["می\u200cروم", "خانه"]),
        (normalize("NFD", "Hà Nội"), ["hà", "nội"]),
        ("关闭GPU。", ["关", "闭", "gpu"]),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_english_words_are_those_of_the_standard_library():
    text = f"{QUOTES_A_NAME} It's 5 m² of snake_case, ½ Straße, x-ray ❤\ufe0f"
    assert words(text) == re.findall(r"\w+", text.casefold())


@pytest.mark.parametrize(
    "one, other",
    [
        *[("-5", "5"), ("C++", "C"), ("C#", "C"), ("C++", "C#"), ("1.5", "15"), (".5", "5")],
        *[("1,5", "15"), ("5-10", "510"), ("1/2", "12"), ("<5", ">5"), ("%", "$"), ("A", "the")],
        *[("कमला", "कमल"), ("ไม้", "ไม่"), (normalize("NFD", "mà"), "ma")],
    ],
)
def test_labels_that_differ(one, other):
    assert canonical_form(one) != canonical_form(other)


@pytest.mark.parametrize(
    "one, other",
    [
        *[("The Eiffel Tower.", "eiffel tower"), ("−5", "-5"), ("1,250", "1250"), ("$5", "5")],
        *[("5 – 10", "5-10"), ("COVID-19", "covid 19"), ("3 March, 2021", "3 March 2021")],
        *[("北京。", "北京"), ("कमल।", "कमल"), (normalize("NFD", "Hà Nội"), "HÀ NỘI")],
    ],
)
def test_labels_that_agree(one, other):
    assert canonical_form(one) == canonical_form(other)


@pytest.mark.parametrize(
    "answer, marked",
    [
        ("राम", "रामायण पर यह किताब [राम] ने लिखी।"),
        ("मल", "कामल और [मल]"),
        ("ไม", "ไม่ใช่[ไม]ล์"),
        ("北京", "公司在[北京]市的中心。"),
        ("서울", "[서울]은 수도이다"),
        ("Hà Nội", normalize("NFD", "Anh ấy sống ở [Hà Nội].")),
        (normalize("NFD", "HÀ NỘI"), "Anh ấy sống ở [Hà  Nội]."),
        ("Nội", "[Nô\u0323i]"),
        ("서울", normalize("NFD", "[서울]은")),
        ("Ha", normalize("NFD", "Hà or [Ha]")),
        ("5", "from -5 to [5], not 1.5 or 5,000"),
        ("5", "pages 3-[5]"),
        ("C", "C++, C# and [C]"),
        ("it's", "[It’s] so"),
    ],
)
def test_an_answer_is_found_as_whole_words(answer, marked):
    context = marked.replace("[", "").replace("]", "")
    assert whole_words(answer, context) == [(marked.index("["), marked.index("]") - 1)]


def test_part_of_a_word_is_found_only_as_that():
    context = normalize("NFD", "Zürichsee")
    assert whole_words("Zürich", context) == []
    assert inside_words("Zürich", context) == [(0, 7)]


def test_a_budget_counts_the_letters_of_chinese():
    table = pa.table({"source": ["请在更换滤芯之前关闭主阀门。", "Close the valve."]})
    assert count_words(table, task_class("translation").columns).tolist() == [13, 3]


def test_a_perfect_translation_into_chinese_has_a_bleu_of_100():
    task = task_of(experiment("translation", languages=["eng_Latn", "zho_Hans"]))
    reference = "请在更换滤芯之前关闭主阀门。"
    bleu = task.metrics["bleu"]
    statistics = bleu.statistics(pairs(("Close the valve.", reference)), [reference])
    assert bleu.score(statistics) == pytest.approx([100])
