import json
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from sacrebleu import BLEU

from alqa.tasks.qa import metrics as qa
from alqa.tasks.qa.metrics import worked_example
from alqa.tasks.translation import metrics as translation
from tests.support import ROOT, pairs


def score(metric, table, predictions):
    return metric.score(metric.statistics(table, predictions).sum(axis=0, keepdims=True))[0]


@pytest.mark.parametrize(
    "prediction, answers, f1, exact_match",
    [
        ("The  Eiffel Tower!", ["eiffel tower"], 100, 100),
        ("red fox", ["fox", "a red dog barks"], 200 / 3, 0),  # precision 1/2, recall 1
        ("go go go", ["go home"], 40, 0),  # one shared word: precision 1/3, recall 1/2
        ("theory", ["ory"], 0, 0),
        ("", ["fox"], 0, 0),
        ("", [], 100, 100),
        ("fox", [], 0, 0),
    ],
)
def test_f1_and_exact_match_by_hand(prediction, answers, f1, exact_match):
    table = pa.table({"answers": pa.array([answers], pa.list_(pa.string()))})
    assert score(qa.METRICS["f1"], table, [prediction]) == pytest.approx(f1)
    assert score(qa.METRICS["exact_match"], table, [prediction]) == exact_match


@pytest.mark.parametrize(
    "context, prediction, answer, f1",
    [
        ("公司在北京市的中心。", "北京市", "北京", 80),  # precision 2/3, recall 1
        ("球队得了308分。", "308分。", "308", 200 / 3),
        ("他读了《The Road》。", "《The Road》", "Road", 200 / 3),  # MLQA keeps the article here
        ("น้ำดื่มเย็น", "น้ำดื่ม", "น้ำ", 200 / 3),
        ("वह नई दिल्ली।", "दिल्ली।", "दिल्ली", 100),
        ("The Yuan dynasty, or 大元 and “元朝”, ruled from Dadu.", "大元", "元朝", 0),
        ("It was the “old” pump.", "“old”", "old", 0),  # MRQA drops only ASCII's punctuation
    ],
)
def test_f1_follows_the_script_of_the_context(context, prediction, answer, f1):
    table = pa.table({"context": [context], "answers": [[answer]]})
    assert score(qa.METRICS["f1"], table, [prediction]) == pytest.approx(f1)


@pytest.mark.parametrize(
    "languages, options, reference",
    [
        ("zh zho_Hans zh_CN yue_Hant >>cmn_Hans<<", {"trg_lang": "zh"}, "这台水泵需要检查一次。"),
        ("ja jpn_Jpan ja_XX", {"trg_lang": "ja"}, "このポンプは半年ごとに点検が必要です。"),
        ("ko kor_Hang", {"trg_lang": "ko"}, "이 펌프는 반년마다 점검이 필요합니다."),
        ("th tha_Thai", {"tokenize": "char"}, "ปั๊มนี้ต้องตรวจสอบปีละสองครั้ง"),
        ("de deu_Latn hi simple_english", {}, "Die Pumpe wird zweimal im Jahr geprüft."),
    ],
)
def test_bleu_takes_the_tokenizer_of_the_target_language(languages, options, reference):
    peer, table = BLEU(**options), pairs(("source", reference))
    expected = peer.corpus_score([reference[:-2]], [[reference]]).score
    assert 50 < expected < 100
    for language in languages.split():
        metric = translation.metrics_of(language)["bleu"]
        assert score(metric, table, [reference[:-2]]) == pytest.approx(expected)
        assert metric.signature == str(peer.get_signature())


def test_the_worked_example_of_the_thesis():
    example = worked_example()
    assert example["f1_unnormalised"] == pytest.approx(80)  # 2 × 4 / (6 + 4)
    assert example["f1"] == pytest.approx(800 / 9)  # without "the"


@pytest.mark.parametrize("name", ["bleu", "chrf"])
def test_scores_and_signatures_are_the_sacrebleu_commands(tmp_path, name):
    references = (ROOT / "alqa/data/demo/translation.de").read_text("utf-8").splitlines()
    rng = np.random.default_rng(0)
    predictions = [
        " ".join(word for word in line.split() if rng.random() < 0.8) for line in references
    ]
    predictions[3] = ""
    for file, lines in {"references": references, "predictions": predictions}.items():
        (tmp_path / file).write_text("\n".join(lines) + "\n", "utf-8")
    command = [
        sys.executable,
        "-m",
        "sacrebleu",
        "references",
        "-i",
        "predictions",
        "-m",
        name,
        "-w",
        "6",
    ]
    expected = json.loads(subprocess.check_output(command, cwd=tmp_path))
    metric = translation.metrics_of("en")[name]
    table = pairs(*(("source", reference) for reference in references))
    assert score(metric, table, predictions) == pytest.approx(expected["score"], abs=1e-5)
    assert metric.signature == expected["signature"]
