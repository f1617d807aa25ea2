"""What only a GPU can show. These need torch, transformers, psutil and pytest, and no network."""

import gzip
import json
import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers as hf
from torch.nn.utils import parameters_to_vector

from alqa.tasks.neural import training
from alqa.tasks.neural.batches import lengths_of, pad
from alqa.tasks.neural.frozen import FrozenEncoder
from alqa.tasks.neural.hardware import DEVICE, in_effect
from alqa.tasks.qa import passes
from alqa.tasks.translation.decoding import Decoder
from alqa.tasks.translation.loss import IGNORED, mean_loss
from benchmarks import baseline, ours
from benchmarks.samples import Question
from tests.tasks.translation import translators

pytestmark = pytest.mark.skipif(DEVICE.type != "cuda", reason="there is no GPU")
both_precisions = pytest.mark.parametrize("precision", ["fp32", "bf16"])

WORDS = [f"w{number}" for number in range(100, 400)]
RANDOM = np.random.default_rng(0)
# Long, as the backward pass of attention splits only a long sequence among its threads.
TEXTS = [" ".join(RANDOM.choice(WORDS, size)) for size in RANDOM.integers(300, 490, 32)]
QUESTIONS = [Question("w100 w101", text, 50, 59) for text in TEXTS]
SENTENCES = ["Open it.", "Stop now, and wait.", "Go"]


def reader(hidden=64):
    torch.manual_seed(0)
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokenizer = hf.BertTokenizer(vocab=translators.numbered([*special, *WORDS]))
    sizes = {"hidden_size": hidden, "intermediate_size": 4 * hidden, "num_attention_heads": 2}
    config = hf.BertConfig(len(tokenizer), num_hidden_layers=2, initializer_range=0.1, **sizes)
    return hf.BertForQuestionAnswering(config).to(DEVICE).eval(), tokenizer


def trained(precision, resume=None, stop_after=None, top_layers=None):
    model, tokenizer = reader()
    network, windows = ours.network(model, tokenizer, precision), ours.windows(tokenizer, QUESTIONS)
    if top_layers:
        network = replace(network, frozen=FrozenEncoder(model, top_layers))
    losses = []

    def loss_of(rows):
        if len(losses) == stop_after:
            raise TimeoutError
        losses.append(network.loss([windows[row] for row in rows]))
        return losses[-1]

    settings = ours.settings(epochs=3, batch_size=4, learning_rate=3e-3)
    training.train(network.trainable, loss_of, lengths_of(windows), settings, precision, 0, resume)
    return parameters_to_vector(model.parameters()), [loss.item() for loss in losses]


def test_auto_is_bf16_where_the_card_has_it_and_int8_is_fp32():
    is_ampere_or_newer = torch.cuda.get_device_capability() >= (8, 0)
    assert in_effect("auto") == ("bf16" if is_ampere_or_newer else "fp32")
    assert in_effect("int8") == "fp32"


@pytest.mark.parametrize("precision, tolerance", [("fp32", 1e-4), ("bf16", 0.02)])
def test_reading_agrees_with_the_processor(precision, tolerance):
    model, tokenizer = reader()
    expected = baseline.span_probs(deepcopy(model).cpu(), baseline.encode(tokenizer, QUESTIONS))
    network, windows = ours.network(model, tokenizer, precision), ours.windows(tokenizer, QUESTIONS)
    found = passes.read(network, windows, baseline.SPANS)
    np.testing.assert_allclose(found["probs"], expected, atol=tolerance)
    first, second = (passes.reread(network, windows, found["places"], 2, 0) for _ in range(2))
    np.testing.assert_equal(first, second)


@both_precisions
@pytest.mark.parametrize("top_layers", [None, 1])
def test_training_learns_and_repeats_to_the_bit(precision, top_layers):
    weights, losses = trained(precision, top_layers=top_layers)
    assert np.mean(losses[-8:]) < 0.9 * np.mean(losses[:4])
    for _ in range(3):
        assert torch.equal(trained(precision, top_layers=top_layers)[0], weights)


@both_precisions
def test_a_resumed_training_equals_an_unbroken_one(precision, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "SAVE_EVERY_SECONDS", 0)
    with pytest.raises(TimeoutError):
        trained(precision, tmp_path / "state", stop_after=10)
    resumed, later = trained(precision, tmp_path / "state")
    unbroken, losses = trained(precision)
    assert later == losses[10:] and torch.equal(resumed, unbroken)


@pytest.fixture
def leave_room():
    def megabytes(room):
        torch.cuda.empty_cache()
        total = torch.cuda.get_device_properties(DEVICE).total_memory
        allowed = torch.cuda.memory_reserved() + room * 2**20
        torch.cuda.set_per_process_memory_fraction(allowed / total)

    yield megabytes
    torch.cuda.set_per_process_memory_fraction(1.0)


def test_out_of_memory_reading_and_training_go_on_in_parts(leave_room, capsys):
    model, tokenizer = reader(hidden=512)
    for dropout in (each for each in model.modules() if isinstance(each, torch.nn.Dropout)):
        dropout.p = 0
    windows = ours.windows(tokenizer, QUESTIONS)

    def read_and_train(model):
        network = ours.network(model, tokenizer, "fp32")
        before = passes.read(network, windows, baseline.SPANS)["probs"]
        ours.train_one_epoch(network, windows, batch_size=32)
        return before, passes.read(network, windows, baseline.SPANS)["probs"]

    expected = read_and_train(deepcopy(model))
    assert "out of memory" not in capsys.readouterr().out
    leave_room(260)
    found = read_and_train(model)
    said = capsys.readouterr().out
    assert "tokens to a batch" in said and "each batch in" in said
    np.testing.assert_allclose(found, expected, atol=2e-3)


@pytest.mark.parametrize("family", ["t5", "bart", "nllb"])
def test_decoding_agrees_with_the_processor(family, tmp_path):
    torch.manual_seed(0)
    tokenizer, model = translators.FAMILIES[family](tmp_path)
    sources = [np.array(each) for each in tokenizer(SENTENCES)["input_ids"]]
    prompt = Decoder(model.eval(), tokenizer, "fp32", 512).prompt
    sentences, _ = Decoder(deepcopy(model).to(DEVICE), tokenizer, "fp32", 512).greedy(sources)
    for source, tokens in zip(sources, sentences, strict=True):
        given = {
            "decoder_input_ids": torch.tensor([prompt]),
            "input_ids": torch.tensor(source)[None],
        }
        expected = model.generate(**given, max_new_tokens=2 * len(source) + 16)
        assert [*prompt, *tokens] == expected[0].tolist()


@both_precisions
@pytest.mark.parametrize("family", ["t5", "bart"])
def test_a_translator_learns_and_repeats_to_the_bit(family, precision, tmp_path):
    def learnt():
        torch.manual_seed(0)
        tokenizer, model = translators.FAMILIES[family](tmp_path)
        ids = [np.array(each) for each in tokenizer(SENTENCES)["input_ids"]]
        decoder = Decoder(model.to(DEVICE), tokenizer, precision, 512)

        def loss_of(rows):
            batch = [ids[row] for row in rows]
            return mean_loss(model, decoder.inputs(batch), pad(batch, IGNORED, DEVICE))

        settings = ours.settings(epochs=150, learning_rate=5e-3)
        training.train(model, loss_of, np.array([*map(len, ids)]), settings, precision, 0, None)
        for sentences in (decoder.greedy(ids)[0], decoder.beam_search(ids, 2)):
            assert tokenizer.batch_decode(sentences, skip_special_tokens=True) == (
                tokenizer.batch_decode([each.tolist() for each in ids], skip_special_tokens=True)
            )
        return parameters_to_vector(model.parameters())

    assert torch.equal(learnt(), learnt())


def test_the_benchmark_prints_its_table(tmp_path):
    for part in reader():
        part.save_pretrained(tmp_path / "reader")
    asked = [{"question": "w100", "detected_answers": [{"char_spans": [[50, 58]]}]}]
    passages = "\n".join(json.dumps({"context": text, "qas": asked}) for text in TEXTS)
    for name, content in {
        "mrqa/dev/SQuAD.jsonl.gz": gzip.compress(passages.encode()),
        "multi_domain/medical/dev.en": "\n".join(SENTENCES).encode(),
    }.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(content)
    command = [sys.executable, "-m", "benchmarks", "--parts", "steps", "--data-dir", tmp_path]
    command += ["--reader", tmp_path / "reader", "--translator", translators.saved("t5", tmp_path)]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.stdout.count("| fp32 |") == 3 and "GFLOP/s" in done.stdout, done.stderr
