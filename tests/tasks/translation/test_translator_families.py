import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy

from alqa.core.errors import InputError
from alqa.core.languages import code_among
from alqa.core.settings import Training
from alqa.tasks.neural.batches import pad
from alqa.tasks.neural.hardware import has_int8
from alqa.tasks.translation.languages import default_model
from alqa.tasks.translation.learner import Translator, rows_of
from alqa.tasks.translation.task import Translation
from alqa.tasks.translation.tokens import Encoder
from tests.support import experiment, pairs
from tests.tasks.translation.translators import FAMILIES, NLLB_CODES, saved

pytestmark = pytest.mark.filterwarnings("ignore:Recommended")

PAIRS = [("Open it.", "Mach auf."), ("Go", "Geh jetzt."), ("", "Ja"), ("Stop it now", "Halt")]
GERMAN = {
    "mbart": {"decoder_start_token_id": "de_DE"},
    "mbart50": {"forced_bos_token_id": "de_DE"},
    "m2m100": {"forced_bos_token_id": "__de__"},
    "nllb": {"forced_bos_token_id": "deu_Latn"},
}
"""What each model's documentation tells its users to give to `generate`."""


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {family: saved(family, tmp_path_factory.mktemp(family)) for family in FAMILIES}


def prepared(folder, rows=PAIRS, **keys):
    settings = experiment("translation", **keys)
    return Translator(settings, folder), Encoder(settings, folder)(pairs(*rows))


def assert_as_generate(translator, table, family):
    number_of = translator.tokenizer.convert_tokens_to_ids
    told = {key: number_of(token) for key, token in GERMAN.get(family, {}).items()}
    prompt = translator.decoder.prompt
    sentences, nll = translator.greedy(table)
    for ids, tokens, found in zip(table["input_ids"].to_pylist(), sentences, nll, strict=True):
        limit = 2 * len(ids) + 16
        expected = translator.model.generate(
            input_ids=torch.tensor([ids]),
            max_new_tokens=limit + len(prompt) - 1,
            output_scores=True,
            return_dict_in_generate=True,
            **told,
        )
        assert [*prompt, *tokens] == expected.sequences[0].tolist()
        scores = torch.cat(expected.scores)[len(prompt) - 1 :]
        chosen = scores.isfinite().sum(1) > 1
        losses = cross_entropy(scores[chosen], torch.tensor(tokens)[chosen])
        assert found == pytest.approx(losses.item(), abs=2e-3)
    return sentences


@pytest.mark.parametrize("by_engine", [True, False])
@pytest.mark.parametrize("family", FAMILIES)
def test_tokens_and_likelihoods_are_those_of_generate(folders, family, by_engine):
    translator, table = prepared(folders[family], PAIRS[:3])
    if by_engine:
        assert translator.engine
    else:
        translator.engine = None
    assert_as_generate(translator, table, family)
    assert np.ptp(translator.greedy(table)[1]) > 0.01, "the source must make a difference"


@pytest.mark.parametrize("by_engine, beams", [(True, 1), (False, 1), (False, 2)])
def test_marian_never_writes_its_padding(folders, by_engine, beams):
    translator, table = prepared(folders["marian"], PAIRS[:1], generation={"beams": beams})
    translator.model.final_logits_bias[0, translator.tokenizer.pad_token_id] = 30
    translator.engine = translator.engine if by_engine else None
    assert translator.predict(table) != [""]


@pytest.mark.parametrize("by_engine", [True, False])
def test_forbidden_tokens_and_sequences_are_not_written(folders, by_engine):
    translator, table = prepared(folders["nllb"], PAIRS[:1])
    translator.engine = translator.engine if by_engine else None
    stored = translator.model.generation_config
    ((first, second, *_),), _ = translator.greedy(table)
    stored.bad_words_ids = [[first, second]]
    (sentence,) = assert_as_generate(translator, table, "nllb")
    assert sentence[0] == first and sentence[1] != second
    stored.suppress_tokens = [first]
    assert first not in assert_as_generate(translator, table, "nllb")[0]


@pytest.mark.parametrize("family", ["marian", "mbart", "m2m100"])
@pytest.mark.parametrize("beams", [1, 2])
def test_a_model_learns_and_keeps_its_settings(folders, family, beams):
    translator, table = prepared(folders[family], PAIRS[:2], generation={"beams": beams})
    stored = translator.model.generation_config.to_dict()
    assert translator.predict(table) != table["target"].to_pylist()
    translator.fit(table, Training(epochs=40, learning_rate=5e-3), seed=0)
    assert translator.predict(table) == table["target"].to_pylist()
    assert translator.model.generation_config.to_dict() == stored


def test_the_engine_has_the_adapter_and_leaves_it_to_train_on(folders):
    translator, table = prepared(folders["bart"], PAIRS[:2])
    before = translator.greedy(table)[0]
    translator.fit(table, Training(epochs=3, learning_rate=1e-2, adapter={}), seed=0)
    weights = {name: each.clone() for name, each in translator.model.state_dict().items()}
    assert assert_as_generate(translator, table, "bart") != before
    torch.testing.assert_close(translator.model.state_dict(), weights, rtol=0, atol=0)


@pytest.mark.skipif(not has_int8(), reason="this machine has no int8 products")
def test_int8_is_near_fp32_and_leaves_the_weights_whole(t5):
    exact, table = prepared(t5, [("It is cold.", "x"), ("Thank you.", "x")])
    rounded, _ = prepared(t5, precision="int8")
    (tokens, nll), (expected_tokens, expected) = rounded.greedy(table), exact.greedy(table)
    assert tokens == expected_tokens
    assert 1e-5 < np.abs(nll - expected).max() < 0.05
    assert all(map(torch.equal, rounded.model.parameters(), exact.model.parameters()))


def test_a_model_that_the_engine_lacks_is_decoded_by_pytorch(folders):
    translator, table = prepared(folders["bart"], PAIRS[:1])
    translator.model.config.model_type = "unheard-of"
    assert translator.engine is None
    assert_as_generate(translator, table, "bart")


@pytest.mark.parametrize("rows", [PAIRS, [("abc", "a"), ("a", "abc")]], ids=["ragged", "square"])
@pytest.mark.parametrize("family", FAMILIES)
def test_the_loss_and_its_gradient_are_the_models_own(folders, family, rows):
    translator, table = prepared(folders[family], rows)
    model, labels = translator.model.double(), pad(rows_of(table["label_ids"]), -100, "cpu")
    found = []
    for loss in (translator.loss(table), model(**translator.inputs(table), labels=labels).loss):
        model.zero_grad()
        loss.backward()
        gradients = {name: w.grad for name, w in model.named_parameters() if w.grad is not None}
        found.append((loss.double(), gradients))
    torch.testing.assert_close(*found, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize(
    "family, languages, in_source, in_target",
    [
        ("nllb", ["en", "de"], "eng_Latn", "deu_Latn"),
        ("nllb", ["deu_Latn", "zh-TW"], "deu_Latn", "zho_Hant"),
        ("mbart", ["en", "DE"], "en_XX", "de_DE"),
        ("mbart50", ["eng_Latn", "pt-BR"], "en_XX", "pt_XX"),
        ("m2m100", ["en_XX", "nb"], "__en__", "__no__"),
        ("marian", ["en", "de"], ">>deu<<", "</s>"),
    ],
)
def test_languages_become_the_models_own_codes(folders, family, languages, in_source, in_target):
    translator, table = prepared(folders[family], PAIRS[:1], languages=languages)
    for column, code in (("input_ids", in_source), ("label_ids", in_target)):
        tokens = translator.tokenizer.convert_ids_to_tokens(table[column][0].as_py())
        assert code in tokens and "<unk>" not in tokens


@pytest.mark.parametrize(
    "asked, code",
    [
        ("zh", "zho_Hans"),
        ("ar", "arb_Arab"),
        ("no", "nob_Latn"),
        ("fa", "pes_Arab"),
        ("ks-Deva", "kas_Deva"),
        ("German", None),
    ],
)
def test_a_language_is_taken_in_its_usual_form_and_script(asked, code):
    assert code_among(NLLB_CODES, asked) == code


def test_a_pair_that_the_model_lacks_is_refused_with_one_that_has_it(folders, t5, tmp_path):
    bilingual = saved("marian", tmp_path, codes=(), source_lang="en", target_lang="de")
    for folder, languages, message in [
        (t5, ["en", "es"], "en to de, .* Helsinki-NLP/opus-mt-en-es"),
        (t5, ["de", "en"], "Helsinki-NLP/opus-mt-de-en"),
        (t5, ["en", "xx"], "give the codes of two languages"),
        (bilingual, ["de", "en"], "translates en to de: .* Helsinki-NLP/opus-mt-de-en"),
        (folders["marian"], ["en", "es"], "no language 'es'"),
        (folders["mbart"], ["en", "sw"], "no language 'sw': .* facebook/m2m100_418M"),
    ]:
        with pytest.raises(InputError, match=message):
            Encoder(experiment("translation", languages=languages), folder)
    assert Encoder(experiment("translation", languages=["eng", "de-CH"]), bilingual).prefix == ""
    (bilingual / "alqa.json").write_text("{}")
    assert Encoder(experiment("translation", languages=["de", "en"]), bilingual).prefix == ""
    (bilingual / "alqa.json").write_text('{"settings": {"languages": ["de", "en"]}}')
    assert Encoder(experiment("translation", languages=["deu", "en"]), bilingual).prefix == ""
    with pytest.raises(InputError, match="cannot translate en to es"):
        Encoder(experiment("translation", languages=["en", "es"]), bilingual)
    told = experiment("translation", languages=["en", "es"], generation={"prefix": "to Spanish: "})
    assert Encoder(told, t5).prefix == "to Spanish: "


@pytest.mark.parametrize(
    "languages, model",
    [
        (["en", "de"], "google-t5/t5-small"),
        (["en-GB", "spa"], "Helsinki-NLP/opus-mt-en-es"),
        (["de", "en"], "Helsinki-NLP/opus-mt-de-en"),
        (["de", "es"], "facebook/m2m100_418M"),
        (["en", "xx"], "google-t5/t5-small"),
        (["English", "German"], "google-t5/t5-small"),
        (["de", "deu"], "google-t5/t5-small"),
    ],
)
def test_the_default_model_goes_by_the_pair(languages, model):
    assert default_model(languages) == model
    assert Translation.labelling_defaults({"languages": languages})["model"] == model
    instructed = {"languages": languages, "generation": {"prefix": "to Spanish: "}}
    assert Translation.labelling_defaults(instructed)["model"] == "google-t5/t5-small"
