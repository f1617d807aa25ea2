"""Tiny random translators, with the tokenizer classes of the real ones."""

import json
import string
import warnings

import torch
import transformers as hf
from transformers.models.mbart.tokenization_mbart import FAIRSEQ_LANGUAGE_CODES as MBART_CODES
from transformers.models.mbart50.tokenization_mbart50 import FAIRSEQ_LANGUAGE_CODES as MBART50_CODES
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES as NLLB_CODES

LETTERS = ["▁", *string.ascii_letters, *".,:"]
PIECES = ["<s>", "<pad>", "</s>", "<unk>", *LETTERS]
LAYERS = {"layers": 2, "attention_heads": 2, "ffn_dim": 64, "layerdrop": 0.0}
SIZES = {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in LAYERS.items()}
# Large weights, so that what a model writes depends on what it reads.
SIZES |= {"d_model": 64, "dropout": 0.0, "attention_dropout": 0.0, "init_std": 0.3}


def scored(pieces):
    return [(piece, -1.0) for piece in pieces]


def numbered(pieces):
    return {piece: number for number, piece in enumerate(pieces)}


def sentencepiece_files(folder, pieces):
    import sentencepiece  # The checks for a bare GPU machine go without.

    with (folder / "letters.spm").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([" ".join(LETTERS[1:])]),
            model_writer=file,
            model_type="char",
            minloglevel=2,
        )
    (folder / "letters.json").write_text(json.dumps(numbered(pieces)))
    return str(folder / "letters.spm"), str(folder / "letters.json")


def t5(folder, config=hf.T5Config, model=hf.T5ForConditionalGeneration):
    tokenizer = hf.T5Tokenizer(vocab=scored(["<pad>", "</s>", "<unk>", *LETTERS]), extra_ids=0)
    sizes = {"d_model": 64, "d_kv": 32, "d_ff": 64, "num_layers": 2, "num_heads": 2}
    sizes |= {"dropout_rate": 0.0, "initializer_factor": 2.0, "decoder_start_token_id": 0}
    return tokenizer, model(config(vocab_size=len(tokenizer), **sizes))


def mt5(folder):
    tokenizer, model = t5(folder, hf.MT5Config, hf.MT5ForConditionalGeneration)
    model.lm_head.weight.data /= 10  # Unlike T5, it does not scale its output down.
    return tokenizer, model


def bart(folder):
    tokenizer = hf.BartTokenizer(vocab=numbered([*PIECES, "Ġ", "<mask>"]), merges=[])
    model = hf.BartForConditionalGeneration(hf.BartConfig(vocab_size=len(tokenizer), **SIZES))
    model.generation_config.forced_bos_token_id = 0
    return tokenizer, model


def marian(folder, codes=(">>nld<<", ">>deu<<"), **languages):
    pieces = ["</s>", "<unk>", *LETTERS, *codes, "<pad>"]
    letters, vocabulary = sentencepiece_files(folder, pieces)
    with warnings.catch_warnings(action="ignore"):
        tokenizer = hf.MarianTokenizer(letters, letters, vocabulary, **languages)
    pad = len(pieces) - 1
    tokens = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0}
    sizes = SIZES | {"init_std": 0.15, "scale_embedding": True, "activation_function": "swish"}
    model = hf.MarianMTModel(hf.MarianConfig(vocab_size=len(pieces), **tokens, **sizes))
    model.generation_config.bad_words_ids = [[pad]]
    return tokenizer, model


def mbart(folder):
    tokenizer = hf.MBartTokenizer(vocab=scored([*PIECES, *MBART_CODES, "<mask>"]))
    config = hf.MBartConfig(vocab_size=len(tokenizer), **SIZES)
    return tokenizer, hf.MBartForConditionalGeneration(config)


def mbart50(folder):
    tokenizer = hf.MBart50Tokenizer(vocab=scored([*PIECES, *MBART50_CODES, "<mask>"]))
    config = hf.MBartConfig(vocab_size=len(tokenizer), decoder_start_token_id=2, **SIZES)
    return tokenizer, hf.MBartForConditionalGeneration(config)


def m2m100(folder):
    letters, vocabulary = sentencepiece_files(folder, PIECES)
    tokenizer = hf.M2M100Tokenizer(vocabulary, letters)
    config = hf.M2M100Config(vocab_size=len(PIECES) + 108, **SIZES)
    return tokenizer, hf.M2M100ForConditionalGeneration(config)


def nllb(folder):
    tokenizer = hf.NllbTokenizer(vocab=numbered([*PIECES, *NLLB_CODES, "<mask>"]), merges=[])
    config = hf.M2M100Config(vocab_size=len(tokenizer), **SIZES)
    return tokenizer, hf.M2M100ForConditionalGeneration(config)


FAMILIES = {each.__name__: each for each in (t5, mt5, bart, marian, mbart, mbart50, m2m100, nllb)}


def saved(family, folder, **options):
    torch.manual_seed(0)
    for part in FAMILIES[family](folder, **options):
        part.save_pretrained(folder / family)
    return folder / family
