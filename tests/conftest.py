import os
from pathlib import Path

import pytest

from alqa.tasks.neural.hub import download
from tests.support import ROOT, TINY_BERT


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Tests never write to the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALQA_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def untouched_checkout():
    """Nor to the folders that a user's runs fill. Only in CI is no such run going on."""

    def stamps():
        folders = (ROOT / name for name in ("data", "results", "figures", ".snakemake"))
        return {path: path.lstat().st_mtime_ns for each in folders for path in each.rglob("*")}

    before = stamps()
    yield
    assert stamps() == before or not os.environ.get("CI"), "a test has written to the checkout"


@pytest.fixture(scope="session")
def real_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data sets are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def bert() -> Path:
    return download(TINY_BERT)


def shrunken(folder, name, auto_model, **sizes):
    """A real model's tokenizer and configuration, with small random weights."""
    import torch
    from transformers import AutoConfig, AutoTokenizer

    torch.manual_seed(0)
    auto_model.from_config(AutoConfig.from_pretrained(name, **sizes)).save_pretrained(folder)
    AutoTokenizer.from_pretrained(name).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def roberta(tmp_path_factory):
    from transformers import AutoModel

    sizes = {"hidden_size": 48, "intermediate_size": 96, "num_hidden_layers": 2}
    folder = tmp_path_factory.mktemp("roberta")
    return shrunken(folder, "FacebookAI/roberta-base", AutoModel, initializer_range=0.1, **sizes)


@pytest.fixture(scope="session")
def bart(tmp_path_factory):
    from transformers import AutoModelForSeq2SeqLM, GenerationConfig

    sizes = {"d_model": 48, "encoder_layers": 1, "decoder_layers": 1, "dropout": 0.0}
    sizes |= {"encoder_ffn_dim": 96, "decoder_ffn_dim": 96}
    folder = shrunken(
        tmp_path_factory.mktemp("bart"), "facebook/bart-base", AutoModelForSeq2SeqLM, **sizes
    )
    # What facebook/bart-base stores, and a translator must not inherit.
    stored = {"num_beams": 4, "no_repeat_ngram_size": 3, "early_stopping": True}
    tokens = {"decoder_start_token_id": 2, "forced_bos_token_id": 0, "eos_token_id": 2}
    GenerationConfig(**stored, **tokens).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def t5() -> Path:
    return download("google-t5/t5-small")
