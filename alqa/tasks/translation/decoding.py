"""From the tokens of sources to those of their translations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from transformers import GenerationConfig, NoBadWordsLogitsProcessor

from alqa.tasks.neural.batches import Result, in_batches, model_inputs
from alqa.tasks.neural.hardware import BATCH_TOKENS, DEVICE
from alqa.tasks.translation.constraints import Constraints

if TYPE_CHECKING:
    from alqa.tasks.translation.ctranslate import Engine

Inputs = dict[str, torch.Tensor]
DECODER_TOKENS = 2 * BATCH_TOKENS
"""To a batch. A decoder reads all its weights for each token, so it wants larger ones."""
ENGINE_TOKENS = 2_048


@dataclass(frozen=True)
class Decoder:
    model: Any
    tokenizer: Any
    precision: str
    max_tokens: int

    @cached_property
    def constraints(self) -> Constraints:
        return Constraints.of(self.model, self.tokenizer)

    @property
    def prompt(self) -> list[int]:
        return self.constraints.prompt

    def greedy(
        self, sources: list[np.ndarray], engine: "Engine | None" = None
    ) -> tuple[list[list[int]], np.ndarray]:
        """Each translation's tokens, and its length-normalised negative log-likelihood."""
        constraints = self.constraints

        def decode(batch: list[np.ndarray], limits: np.ndarray) -> tuple[list[list[int]], Any]:
            limits = np.maximum(limits - constraints.always_ends, 1)
            if engine:
                return engine.greedy(batch, constraints, limits)
            at_most = torch.from_numpy(limits).to(DEVICE)
            tokens, nll = greedy(self.model, self.inputs(batch), constraints, at_most)
            return tokens, nll.cpu().numpy()

        sentences: dict[int, list[int]] = {}
        nll = np.empty(len(sources), np.float32)
        size = ENGINE_TOKENS if engine else DECODER_TOKENS
        for rows, (tokens, batch_nll) in self.batches(decode, sources, size):
            nll[rows] = batch_nll
            for row, own in zip(rows, tokens, strict=True):
                is_cut = constraints.always_ends and own[-1] != constraints.end
                sentences[row] = [*own, constraints.end] if is_cut else own
        return [sentences[row] for row in range(len(sources))], nll

    def beam_search(self, sources: list[np.ndarray], beams: int) -> list[list[int]]:
        base = getattr(self.model, "get_base_model", lambda: self.model)()
        settings = GenerationConfig(
            num_beams=beams,
            decoder_start_token_id=self.prompt[0],
            eos_token_id=self.constraints.end,
            pad_token_id=self.tokenizer.pad_token_id,
            bad_words_ids=self.constraints.forbidden or None,
        )

        def decode(batch: list[np.ndarray], limits: np.ndarray) -> list[list[int]]:
            prompt = torch.tensor(self.prompt, device=DEVICE).expand(len(batch), -1)
            tokens = self.model.generate(
                **self.inputs(batch), decoder_input_ids=prompt, max_new_tokens=int(limits.max())
            )
            written = tokens[:, len(self.prompt) :].tolist()
            return [row[:limit] for row, limit in zip(written, limits, strict=True)]

        sentences: dict[int, list[int]] = {}
        # Replaced whole, because `generate` fills the gaps of another from the model's own.
        stored, base.generation_config = base.generation_config, settings
        try:
            for rows, tokens in self.batches(decode, sources, DECODER_TOKENS // beams):
                sentences.update(zip(rows, tokens, strict=True))
        finally:
            base.generation_config = stored
        return [sentences[row] for row in range(len(sources))]

    def inputs(self, sources: list[np.ndarray]) -> Inputs:
        return model_inputs(sources, self.tokenizer.pad_token_id, DEVICE)

    def batches(
        self,
        decode: Callable[[list[np.ndarray], np.ndarray], Result],
        sources: list[np.ndarray],
        tokens: int,
    ) -> Iterator[tuple[np.ndarray, Result]]:
        """`decode` is told how long each translation may be: a model that loops ends there."""
        lengths = np.array([len(source) for source in sources])
        limits = np.minimum(2 * lengths + 16, max(self.max_tokens - len(self.prompt), 1))

        def translate(rows: np.ndarray) -> Result:
            return decode([sources[row] for row in rows], limits[rows])

        return in_batches(translate, lengths, tokens, self.precision, "translating")


def greedy(
    model: Any, inputs: Inputs, constraints: Constraints, limits: torch.Tensor
) -> tuple[list[list[int]], torch.Tensor]:
    """The tokens after the prompt, through the end, and their mean negative log-likelihood.

    Unlike `generate`, it stops working on the sentences that have ended.
    """
    mask = inputs["attention_mask"]
    encoded = model.get_encoder()(**inputs).last_hidden_state
    rows = torch.arange(len(mask), device=mask.device)
    tokens = mask.new_zeros(len(rows), int(limits.max()))
    lengths = torch.zeros_like(rows)
    nll = torch.zeros(len(rows), device=mask.device)
    prompt = mask.new_tensor(constraints.prompt).expand(len(rows), -1)
    forbid = NoBadWordsLogitsProcessor(constraints.forbidden) if constraints.forbidden else None
    latest, cache = prompt, None
    for step in range(tokens.shape[1]):
        output = model(
            encoder_outputs=(encoded,),
            attention_mask=mask,
            decoder_input_ids=latest,
            cache=cache,
            use_cache=True,
        )
        cache = output.cache
        logits = output.logits[:, -1].float()
        if forbid:
            logits = forbid(torch.cat([prompt[rows], tokens[rows, :step]], 1), logits)
        log_prob, token = logits.log_softmax(-1).max(-1)
        tokens[rows, step] = token
        nll[rows] -= log_prob
        lengths[rows] += 1
        (going,) = ((token != constraints.end) & (step + 1 < limits[rows])).nonzero(as_tuple=True)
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
