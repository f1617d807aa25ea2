"""Greedy decoding that keeps each token's likelihood, and stops working on finished sentences."""

from typing import Any

import torch


def greedy(
    model: Any, inputs: dict[str, torch.Tensor], prompt: list[int], end: int, limits: torch.Tensor
) -> tuple[list[list[int]], torch.Tensor]:
    """The tokens after `prompt`, through `end`, and their mean negative log-likelihood."""
    mask = inputs["attention_mask"]
    encoded = model.get_encoder()(**inputs).last_hidden_state
    rows = torch.arange(len(mask), device=mask.device)
    tokens = mask.new_zeros(len(rows), int(limits.max()))
    lengths = torch.zeros_like(rows)
    nll = torch.zeros(len(rows), device=mask.device)
    latest, cache = mask.new_tensor(prompt).expand(len(rows), -1), None
    for step in range(tokens.shape[1]):
        output = model(
            encoder_outputs=(encoded,),
            attention_mask=mask,
            decoder_input_ids=latest,
            cache=cache,
            use_cache=True,
        )
        cache = output.cache
        log_prob, token = output.logits[:, -1].float().log_softmax(-1).max(-1)
        tokens[rows, step] = token
        nll[rows] -= log_prob
        lengths[rows] += 1
        (going,) = ((token != end) & (step + 1 < limits[rows])).nonzero(as_tuple=True)
        if not len(going):
            break
        if len(going) < len(rows):
            cache.batch_select_indices(going)
            rows, encoded, mask = rows[going], encoded[going], mask[going]
        latest = token[going, None]
    sentences = [
        row[:length] for row, length in zip(tokens.tolist(), lengths.tolist(), strict=True)
    ]
    return sentences, nll / lengths
