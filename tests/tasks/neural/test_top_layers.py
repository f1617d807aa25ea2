import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoTokenizer

from alqa.core.errors import InputError
from alqa.core.learner import Request
from alqa.tasks.qa import evidence
from alqa.tasks.qa.learner import Reader
from alqa.tasks.qa.tokens import Encoder
from tests.support import experiment, questions

ROWS = [
    ("Where is it?", "The tower stands in the middle of Paris, by the river.", "Paris"),
    ("Which number follows 179?", " ".join(map(str, range(100, 250))), "180"),
    ("Who ran?", "Yesterday the old dog ran home.", "old dog"),
]
WINDOWS = {"length": 64, "overlap": 32}


def encoder(kind, bert, folder):
    """Three small random layers."""
    tokenizer = AutoTokenizer.from_pretrained(bert)
    sizes = {"hidden_size": 24, "num_attention_heads": 2, "num_hidden_layers": 3}
    sizes |= {"hidden_dim" if kind == "distilbert" else "intermediate_size": 48}
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), initializer_range=0.2, **sizes)
    torch.manual_seed(0)
    AutoModelForQuestionAnswering.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def prepared(model, top_layers):
    training = {"top_layers": top_layers, "learning_rate": 1e-3, "batch_size": 2, "epochs": 1}
    settings = experiment(training=training, windows=WINDOWS)
    return Reader(settings, model), Encoder(settings, model)(questions(*ROWS))


def both_passes(reader, table):
    found = evidence.plain(reader, Request(table, table.slice(1), {}, 0))
    return found | evidence.dropout(reader, Request(table, table, found, 0))


@pytest.mark.parametrize("top_layers", [1, 2])
@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert", "deberta-v2"])
def test_the_cache_changes_neither_training_nor_evidence(bert, tmp_path, kind, top_layers):
    model = encoder(kind, bert, tmp_path / "model")
    (cached, table), (uncached, _) = prepared(model, top_layers), prepared(model, top_layers)
    cached.write_cache([table.slice(2), table.slice(0, 2)], tmp_path / "cache")
    cached.read_cache(tmp_path / "cache")
    # Were the frozen layers still run, everything would be NaN.
    cached.model.get_input_embeddings().weight.data.fill_(torch.nan)
    for reader in (cached, uncached):
        reader.fit(table, reader.experiment.training, seed=0)
    found, expected = both_passes(cached, table), both_passes(uncached, table)
    for name, values in found.items():
        assert np.isfinite(values).all()
        np.testing.assert_allclose(values, expected[name], atol=1e-4, err_msg=name)
    assert found["member_probs"].std(axis=1).max() > 1e-3


def test_only_the_top_trains_and_is_stored(bert, tmp_path):
    reader, table = prepared(bert, 1)
    before = {name: weight.clone() for name, weight in reader.model.state_dict().items()}
    reader.fit(table, reader.experiment.training, seed=0)
    after = reader.model.state_dict()
    changed = [name for name in before if not torch.equal(before[name], after[name])]
    assert {name.removeprefix("bert.encoder.")[:7] for name in changed} == {"layer.1", "qa_outp"}

    reader.save(tmp_path / "top")
    reader.export(tmp_path / "whole")
    assert sum(path.stat().st_size for path in (tmp_path / "top").iterdir()) < 1e6
    for loaded in (
        Reader(reader.experiment, bert, tmp_path / "top", seed=5).model,
        AutoModelForQuestionAnswering.from_pretrained(tmp_path / "whole"),
    ):
        torch.testing.assert_close(loaded.state_dict(), after, rtol=0, atol=0)


@pytest.mark.parametrize(
    "kind, top_layers, message",
    [
        ("bert", 3, "has 3 layers: lower training.top_layers"),
        ("albert", 1, "albert's layers cannot be run apart"),
        ("longformer", 1, "longformer's layers cannot be run apart"),
    ],
)
def test_a_model_that_cannot_be_divided_so_is_refused(bert, tmp_path, kind, top_layers, message):
    reader, table = prepared(encoder(kind, bert, tmp_path), top_layers)
    with pytest.raises(InputError, match=message):
        reader.predict(table)


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"training": {"top_layers": 1, "adapter": {}}}, "exclude each other"),
        ({"task": "translation", "training": {"top_layers": 1}}, "translation has no 'top_layers'"),
        (
            {"pretraining": {"data": {"source": "any"}, "training": {"top_layers": 1}}},
            "remove its 'top_layers'",
        ),
    ],
)
def test_top_layers_is_refused_where_it_has_no_meaning(keys, message):
    with pytest.raises(ValueError, match=message):
        experiment(**keys)
