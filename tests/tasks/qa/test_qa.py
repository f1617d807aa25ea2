import numpy as np
import pytest
import torch
from scipy.special import softmax

from alqa.core import examples
from alqa.core.errors import InputError
from alqa.core.learner import Request
from alqa.core.settings import Training
from alqa.data.catalogue import locate
from alqa.data.loading import store
from alqa.tasks.catalogue import task_of
from alqa.tasks.neural import transformer
from alqa.tasks.neural.hub import download
from alqa.tasks.qa import evidence
from alqa.tasks.qa.learner import Reader
from alqa.tasks.qa.metrics import METRICS
from alqa.tasks.qa.tokens import Encoder
from tests.support import experiment, questions

SMALL = {"length": 64, "overlap": 32}
NUMBERS = " ".join(str(number) for number in range(100, 250))
SHORT = ("Where is it?", "The tower stands in the middle of Paris, by the river.", "Paris")
LONG = ("Which number follows 179?", NUMBERS, "180")


@pytest.fixture(params=["bert", "roberta"])
def model(request):
    return request.getfixturevalue(request.param)


def prepared(model, *rows, **keys):
    settings = experiment(**keys)
    return Reader(settings, model), Encoder(settings, model)(questions(*rows))


def plain(reader, table):
    return evidence.plain(reader, Request(table, table.slice(0, 0), {}, 0))


def text_of(window, context, first, last):
    return context[window.starts[first] : window.ends[last]]


@pytest.mark.parametrize(
    "context, answer",
    [
        ("Paris is large.", "Paris"),
        ("It lies in Paris", "Paris"),
        ("It lies in  Paris  now.", "Paris"),
        ("So 😀 Paris 😀 it is.", "Paris"),
        ("It is 😀 today.", "😀"),
        ("One [SEP] two [PAR] three [TLE] four </s> New York <s> five", "New York"),
    ],
)
def test_gold_tokens_decode_to_the_gold_text(model, context, answer):
    reader, table = prepared(model, ("Where?", context, answer))
    (window,) = reader.windows(table, answers=1)
    ((first, last),) = window.targets
    assert text_of(window, context, first, last) == answer
    if answer.isascii():
        decoded = reader.tokenizer.decode(window.ids[first : last + 1])
        assert decoded.strip().lower() == answer.lower()


def test_a_window_is_what_the_tokenizer_makes_of_the_pair(model):
    reader, table = prepared(model, SHORT)
    (window,) = reader.windows(table)
    expected = reader.tokenizer(*SHORT[:2], return_token_type_ids=True)
    assert window.ids.tolist() == expected["input_ids"]
    assert window.types.tolist() == expected["token_type_ids"]


def test_special_tokens_in_a_context_are_text(model):
    reader, table = prepared(
        model, ("Where?", "One [SEP] two </s> three", "three"), ("Where?", "One", "One")
    )
    separators = [
        (window.ids == reader.tokenizer.sep_token_id).sum() for window in reader.windows(table)
    ]
    assert separators[0] == separators[1]


@pytest.mark.parametrize("question", [" " * 2000 + "Which?", "which " * 40, "which " * 900, ""])
def test_any_question_leaves_the_whole_context_in_windows(model, question):
    reader, table = prepared(model, (question, NUMBERS, "180"), windows=SMALL)
    windows = reader.windows(table)
    assert max(len(window.ids) for window in windows) <= 64
    word_starts = set(range(0, len(NUMBERS), 4))
    assert word_starts <= {start for window in windows for start in window.starts}
    assert np.isfinite(plain(reader, table)["probs"]).all()


def test_only_windows_that_hold_the_whole_answer_are_positive(model):
    answer = " ".join(str(number) for number in range(150, 158))
    start = NUMBERS.index(answer)
    reader, table = prepared(model, ("Which?", NUMBERS, answer), windows=SMALL)
    straddled = 0
    for window in reader.windows(table, answers=1):
        low, high = window.starts[window.starts >= 0].min(), window.ends.max()
        whole = low <= start and start + len(answer) <= high
        assert [text_of(window, NUMBERS, *target) for target in window.targets] == [answer] * int(
            whole
        )
        straddled += not whole and low < start + len(answer) and start < high
    assert straddled


def test_evidence_is_the_same_alone_and_beside_a_long_example(model):
    reader, table = prepared(model, SHORT, LONG)
    together, alone = plain(reader, table), plain(reader, table.slice(0, 1))
    for name in ("probs", "embeddings", "gradients"):
        np.testing.assert_allclose(together[name][0], alone[name][0], atol=1e-4)


def test_candidates_are_the_best_distinct_spans_by_exhaustive_search(model):
    reader, table = prepared(model, LONG, windows=SMALL | {"answer": 5})
    windows, best = reader.windows(table), {}
    assert len(windows) > 3
    for window in windows:
        with torch.no_grad():
            start, end, _ = reader.network.forward([window])
        inside = np.flatnonzero(window.starts >= 0)
        for first in inside:
            for last in inside[(inside >= first) & (inside < first + 5)]:
                span = window.starts[first], window.ends[last]
                best[span] = max(best.get(span, -np.inf), float(start[0, first] + end[0, last]))
    expected = sorted(best, key=best.get, reverse=True)[:20]
    found = plain(reader, table)
    assert [
        (windows[w].starts[a], windows[w].ends[b]) for w, a, b in found["places"][0]
    ] == expected
    np.testing.assert_allclose(
        found["probs"][0], softmax([best[each] for each in expected]), atol=1e-5
    )
    assert reader.predict(table) == [NUMBERS[slice(*expected[0])]]


def test_a_context_with_few_spans_gives_finite_evidence(model):
    reader, table = prepared(model, ("Who?", "the cat", "cat"))
    found = plain(reader, table)
    members = evidence.dropout(reader, Request(table, table.slice(0, 0), found, 0))["member_probs"]
    assert (found["probs"][0] > 0).sum() == 3
    assert ((members[0] > 0).sum(axis=-1) == 3).all()
    assert all(np.isfinite(values).all() for values in found.values())


@pytest.mark.parametrize("context", ["", " \n "])
def test_an_empty_context_is_refused_by_its_id(model, context):
    with pytest.raises(InputError, match="example 'q1' has an empty context"):
        prepared(model, SHORT, ("Who?", context, None))


def test_the_embedding_is_the_second_to_last_layers_first_token_over_windows(model):
    reader, table = prepared(model, SHORT, LONG, windows=SMALL)
    firsts = []
    for window in reader.windows(table.slice(1)):
        inputs = {"input_ids": torch.tensor(window.ids[None]).long()}
        inputs["token_type_ids"] = torch.tensor(window.types[None]).long()
        firsts.append(reader.model(**inputs, output_hidden_states=True).hidden_states[-2][0, 0])
    expected = torch.stack(firsts).mean(0).detach()
    found = evidence.plain(reader, Request(table, table.slice(1), {}, 0))
    np.testing.assert_allclose(found["embeddings"][1], expected, atol=1e-4)
    np.testing.assert_allclose(found["labelled_embeddings"][0], expected, atol=1e-4)
    np.testing.assert_allclose(found["labelled_gradients"], found["gradients"][1:], atol=1e-4)


def test_gradients_are_autograds_of_the_transformers_loss(model):
    reader, table = prepared(model, SHORT, LONG, windows=SMALL)
    found, windows = plain(reader, table), reader.windows(table)
    for gradient, (number, first, last) in zip(
        found["gradients"], found["places"][:, 0], strict=True
    ):
        loss = reader.model(
            input_ids=torch.tensor(windows[number].ids[None]).long(),
            token_type_ids=torch.tensor(windows[number].types[None]).long(),
            start_positions=torch.tensor([int(first)]),
            end_positions=torch.tensor([int(last)]),
        ).loss
        (expected,) = torch.autograd.grad(loss, reader.model.qa_outputs.weight)
        np.testing.assert_allclose(gradient, expected.flatten(), atol=1e-4)


@pytest.mark.parametrize("only_attention", [False, True])
def test_dropout_passes_differ_and_repeat_for_a_seed(model, only_attention):
    reader, table = prepared(model, SHORT, LONG, windows=SMALL)
    for name, module in reader.model.named_modules():
        if only_attention and isinstance(module, torch.nn.Dropout) and "attention.self" not in name:
            module.p = 0
    found = plain(reader, table)
    first, again, other = (
        evidence.dropout(reader, Request(table, table, found, seed))["member_probs"]
        for seed in (1, 1, 2)
    )
    assert first.shape == (2, 10, 20)
    assert len(np.unique(first[0], axis=0)) == 10
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    np.testing.assert_array_equal(plain(reader, table)["probs"], found["probs"])


def test_dropout_passes_score_the_spans_of_the_plain_pass(model):
    reader, table = prepared(model, SHORT, LONG, windows=SMALL, allow_no_answer=True)
    for module in reader.model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0
    found = plain(reader, table)
    members = evidence.dropout(reader, Request(table, table, found, 0))["member_probs"]
    assert members.shape == (2, 10, 21)
    np.testing.assert_allclose(members, np.repeat(found["probs"][:, None], 10, axis=1), atol=1e-5)


def test_the_loss_on_all_occurrences_sums_their_probabilities(bert):
    reader, table = prepared(bert, ("Who?", "a cat met a cat", "cat"))
    (first,), (every,) = reader.windows(table, answers=1), reader.windows(table, answers=None)
    start, end, _ = reader.network.forward([every])
    cats = np.flatnonzero(every.ids == reader.tokenizer.convert_tokens_to_ids("cat"))
    probs = (start.softmax(-1) * end.softmax(-1))[0, cats]
    torch.testing.assert_close(reader.network.loss([first]), -probs[0].log() / 2)
    torch.testing.assert_close(reader.network.loss([every]), -probs.sum().log() / 2)


@pytest.mark.parametrize("adapter, rate", [(None, 1e-3), ({}, 1e-2)])
@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_training_learns_answers_and_no_answer_and_survives_saving(
    bert, tmp_path, adapter, rate, precision
):
    rows = [
        SHORT,
        ("Who ran?", "Yesterday the old dog ran home.", "old dog"),
        ("Why?", "It rains.", None),
    ]
    reader, table = prepared(bert, *rows, allow_no_answer=True, precision=precision)
    reader.fit(table, Training(epochs=40, learning_rate=rate, adapter=adapter), seed=0)
    assert reader.predict(table) == ["Paris", "old dog", ""]
    reader.save(tmp_path)
    loaded = Reader(reader.experiment, bert, tmp_path, seed=5)
    np.testing.assert_allclose(
        plain(loaded, table)["probs"], plain(reader, table)["probs"], atol=1e-5
    )
    stored = sum(path.stat().st_size for path in tmp_path.iterdir())
    assert stored < 500_000 if adapter is not None else stored > 15_000_000


def test_an_adapter_leaves_the_backbone_as_it_was(model):
    reader, table = prepared(model, SHORT)
    backbone = [
        (weight, weight.detach().clone()) for weight in reader.model.base_model.parameters()
    ]
    before = plain(reader, table)["probs"]
    reader.fit(table, Training(learning_rate=1e-2, adapter={}), seed=0)
    assert all(torch.equal(weight, copy) for weight, copy in backbone)
    assert not np.allclose(plain(reader, table)["probs"], before)


@pytest.mark.slow
def test_untrained_distilbert_scores_what_an_independent_script_measured(real_data, tmp_path):
    settings, model = experiment(), download("distilbert/distilbert-base-cased-distilled-squad")
    store(
        locate("mrqa/dev/BioASQ", task_of(settings), real_data, tmp_path),
        tmp_path / "examples.arrow",
    )
    test = Encoder(settings, model)(examples.read(tmp_path / "examples.arrow").slice(0, 150))
    scores = METRICS["f1"].statistics(test, Reader(settings, model).predict(test))
    print(100 * scores[:, 0].mean())
    assert 100 * scores[:, 0].mean() == pytest.approx(56.68, abs=1)


@pytest.mark.parametrize(("top_layers", "sizes"), [(None, [2, 2]), (1, [4])])
def test_the_more_layers_train_the_fewer_windows_are_held_at_once(
    roberta, monkeypatch, top_layers, sizes
):
    training = Training(epochs=1, top_layers=top_layers)
    reader, table = prepared(roberta, *[SHORT] * 4, training=training)
    tokens = len(reader.windows(table)[0].ids)
    monkeypatch.setattr(transformer, "TRAINING_STATES", 4 * tokens * 48)  # Of its 2 layers, one.
    seen = []

    def note(model, args, inputs):
        seen.extend([len(inputs["input_ids"])] * torch.is_grad_enabled())

    reader.model.register_forward_pre_hook(note, with_kwargs=True)
    reader.fit(table, training, seed=0)
    assert seen == sizes
