"""Documents as programs save them, their passages, and the search among those."""

import math
import os
import random
import shutil
from pathlib import Path

import pypdfium2
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image

from alqa.core.errors import InputError
from alqa.core.items import Issues
from alqa.data.documents.folder import documents
from alqa.data.documents.passages import Document, cut
from alqa.data.documents.search import Index

SAVED = Path(__file__).parent / "saved"


def read(folder):
    issues = Issues()
    return {each.file: each for each in documents(folder, issues)}, issues


def text_of(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    found, issues = read(tmp_path)
    assert not issues.faults
    return found[name].text


@pytest.mark.parametrize("suffix", ["md", "html", "docx", "pdf"])
def test_every_format_gives_the_words_that_a_reader_sees(suffix, tmp_path):
    text = text_of(tmp_path, f"LEASE.{suffix.upper()}", (SAVED / f"lease.{suffix}").read_bytes())
    assert [" ".join(line.replace("|", "").split()) for line in text.splitlines() if line] == [
        "Lease of the mill",
        "The rent is €1,250 a month, says the owner in Zürich.",
        "term value",
        "start date 3 March 2021",
        "The tenant keeps the “old” pump.",
    ]


@pytest.mark.parametrize(
    "name, content, expected",
    [
        ("a.txt", "\ufeffOne\r\ntwo\rdrü\x00\r\n".encode(), "One\ntwo\ndrü"),
        ("a.htm", b'<meta charset="windows-1252"><p>\x93caf\xe9\x94', "“café”"),
        ("a.html", "<p>café</p>".encode(), "café"),
        ("a.html", "<p>café</p>".encode("utf-16"), "café"),
        ("a.html", b'<?xml version="1.0" encoding="UTF-8"?><html><p>H<sub>2</sub>O', "H2O"),
        ("a.html", b"<script>x</script><p style='display:none'>y<p><del>1</del>2&shy;0", "20"),
        ("a.html", b"<table><tr><td><p>a</p><p>b</p><td>c<tr><th>d<td>e", "a\n\nb\n\n| c\nd | e"),
    ],
)
def test_text_as_programs_encode_and_mark_it_up(name, content, expected, tmp_path):
    assert text_of(tmp_path, name, content) == expected


def test_a_large_picture_within_a_page_does_not_end_it(tmp_path):
    page = b'<p>before</p><img src="data:image/png;base64,%s"><p>after</p>' % (b"A" * 11_000_000)
    assert text_of(tmp_path, "a.html", page).split() == ["before", "after"]


def test_a_hyphen_that_ends_a_line_goes_only_from_a_word_that_is_known_without_it(tmp_path):
    figure = Figure()
    figure.text(0.1, 0.5, "Berlin is a well-\nknown city, and Ber-\nlin is large.")
    with rc_context({"pdf.use14corefonts": True, "font.family": "Helvetica", "font.weight": 500}):
        figure.savefig(tmp_path / "a.pdf")
    assert read(tmp_path)[0]["a.pdf"].text == "Berlin is a well-known city, and Berlin is large."


def test_a_place_names_the_pages_and_the_characters(tmp_path):
    shutil.copy(SAVED / "lease.pdf", tmp_path)
    lease = read(tmp_path)[0]["lease.pdf"]
    last = lease.text.index("The tenant")
    assert lease.place(0, 5) == "page 1, characters 1–5"
    assert lease.place(last, last + 3) == f"page 2, characters {last + 1}–{last + 3}"
    assert lease.place(0, last + 1).startswith("pages 1–2,")
    assert Document("a.txt", "").place(1199, 2400) == "characters 1,200–2,400"


def test_every_file_that_cannot_be_read_is_named_with_its_fix(tmp_path):
    Image.new("RGB", (40, 40)).save(tmp_path / "scan.pdf")
    shutil.copy(SAVED / "locked.pdf", tmp_path)
    for suffix in ("pdf", "docx"):
        (tmp_path / f"cut.{suffix}").write_bytes((SAVED / f"lease.{suffix}").read_bytes()[:900])
    (tmp_path / "empty.html").touch()
    (tmp_path / "latin.txt").write_bytes(b"caf\xe9")
    (tmp_path / "lost.txt").symlink_to("nowhere")
    (tmp_path / "good.txt").write_text("Fine.")
    found, issues = read(tmp_path)
    assert list(found) == ["good.txt"]
    expected = {
        "cut.docx": "save it again",
        "cut.pdf": "save it again",
        "empty.html": "holds no text",
        "latin.txt": "not text in UTF-8",
        "locked.pdf": "needs a password",
        "lost.txt": "No such file",
        "scan.pdf": "a scan, with pictures and no text: run OCR",
    }
    for fault, (name, words) in zip(issues.faults, expected.items(), strict=True):
        assert fault.startswith(f"{tmp_path / name}: ") and words in fault


def test_scanned_pages_among_others_get_a_warning(tmp_path):
    Image.new("RGB", (40, 40)).save(tmp_path / ".scan.pdf")
    lease = pypdfium2.PdfDocument(SAVED / "lease.pdf")
    lease.import_pages(pypdfium2.PdfDocument(tmp_path / ".scan.pdf"), index=1)
    lease.new_page(100, 100)
    lease.save(tmp_path / "a.pdf")
    found, issues = read(tmp_path)
    (note,) = issues.notes
    assert "1 of 4 pages, first page 2, is only a picture" in note
    last = found["a.pdf"].text.index("The tenant")
    assert found["a.pdf"].place(last, last + 1).startswith("page 3,")


def test_a_folder_is_read_in_depth_without_what_programs_leave_in_it(tmp_path):
    names = ["b.html", "a/c.txt", "b_files/ad.html", ".git/d.txt", "~$e.docx", "f.doc", "g.DOC"]
    for name in [*names, os.fsdecode(b"caf\xe9.txt")]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Text.")
    found, issues = read(tmp_path)
    assert list(found) == ["a/c.txt", "b.html", "caf\\xe9.txt"]
    assert [note.rpartition(": ")[2] for note in issues.notes] == ["2 .doc"]


@pytest.mark.parametrize(
    "name, message",
    [(".", "holds no documents, only 1 .doc"), ("a.doc", "is a file"), ("b", "No such")],
)
def test_what_is_no_folder_of_documents(name, message, tmp_path):
    (tmp_path / "a.doc").touch()
    with pytest.raises(InputError, match=message):
        read(tmp_path / name)


@pytest.mark.parametrize("seed", range(30))
def test_passages_are_short_and_lose_only_white_space(seed):
    rng = random.Random(seed)
    pieces = rng.sample(
        ["word ", "End. ", "\n", "\n\n", "東京", "。", "x" * 150, " " * 170, "😀"], 4
    )
    text = "".join(rng.choices(pieces, k=300))
    spans = list(cut(text, 100))
    assert all(0 < end - start <= 100 for start, end in spans)
    assert all(text[start:end] == text[start:end].strip() for start, end in spans)
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())


def test_passages_end_with_sentences_and_not_with_lines_or_titles():
    sentence = "It was signed\nby Dr. Lee and J. Smith on Jan. 5 at the\nold mill."
    text = " ".join([sentence] * 20)
    passages = [text[start:end] for start, end in cut(text, 200)]
    assert all(each.startswith("It was") and each.endswith("mill.") for each in passages)


def test_the_search_ranks_as_the_formula_of_bm25_does():
    rng = random.Random(0)
    words = [f"w{number}" for number in range(30)]
    texts = [rng.choices(words, range(30, 0, -1), k=rng.randint(5, 60)) for _ in range(40)]
    mean, question = sum(map(len, texts)) / len(texts), ["w3", "w17", "w28"]

    def score(text):
        total = 0
        for word in question:
            holders = sum(word in each for each in texts)
            rarity = math.log(1 + (len(texts) - holders + 0.5) / (holders + 0.5))
            count = text.count(word)
            total += rarity * count / (count + 1.5 * (0.25 + 0.75 * len(text) / mean))
        return total

    expected = sorted(range(40), key=lambda number: -score(texts[number]))[:10]
    assert Index(map(" ".join, texts)).best(" ".join(question), 10) == expected


@pytest.mark.parametrize(
    "question, expected",
    [("Who RENTED mills?", [0]), ("东京在哪里", [1]), ("किताब", [2]), ("unknown", []), ("?", [])],
)
def test_the_search_finds_other_forms_and_scripts_and_nothing_unrelated(question, expected):
    index = Index(["She rents a mill.", "他住在东京。", "यह किताब है।", "कातिब"])
    assert index.best(question, 10) == expected


@pytest.mark.parametrize("sentence", ["पंप बहुत पुराना है। ", "هل المضخة قديمة؟ ", "水泵很旧。"])
def test_passages_end_with_sentences_in_other_scripts(sentence):
    text = sentence * 60
    assert {text[end - 1] for _, end in cut(text, 100)} == {sentence.strip()[-1]}
