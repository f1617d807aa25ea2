"""Tiny random models that read letter by letter, to try a machine with no network.

They have no dropout, which a GPU and a processor would draw differently.
"""

import string
from pathlib import Path

import torch
import transformers as hf

LETTERS = [*string.ascii_lowercase, *string.digits, *".,?"]
WIDTH, LAYERS, HEADS = 64, 2, 2


def numbered(tokens: list[str]) -> dict[str, int]:
    return {token: number for number, token in enumerate(tokens)}


def save_encoder(folder: Path) -> None:
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokenizer = hf.BertTokenizer(numbered([*special, *LETTERS, *(f"##{it}" for it in LETTERS)]))
    config = hf.BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=WIDTH,
        intermediate_size=2 * WIDTH,
        num_hidden_layers=LAYERS,
        num_attention_heads=HEADS,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        initializer_range=0.1,
    )
    torch.manual_seed(0)
    hf.BertModel(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def save_translator(folder: Path) -> None:
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "Ġ", *LETTERS]
    tokenizer = hf.BartTokenizer(numbered(tokens), merges=[])
    sizes = {"layers": LAYERS, "attention_heads": HEADS, "ffn_dim": 2 * WIDTH}
    config = hf.BartConfig(
        vocab_size=len(tokenizer),
        d_model=WIDTH,
        dropout=0.0,
        init_std=0.1,
        **{f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in sizes.items()},
    )
    torch.manual_seed(0)
    hf.BartForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
