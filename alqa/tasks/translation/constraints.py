"""Which tokens a model is given and which it may not write, whatever decodes it."""

from dataclasses import dataclass
from typing import Any, Self

import torch

from alqa.tasks.translation.loss import shifted


@dataclass(frozen=True)
class Constraints:
    prompt: list[int]
    """What comes before any text."""
    end: int
    forbidden: list[list[int]]
    """Sequences of one token or more."""
    always_ends: bool
    """A translation that reaches its limit has `end` as its last token."""

    @classmethod
    def of(cls, model: Any, tokenizer: Any) -> Self:
        """The prompt is read off a target as it is trained on, where mBART puts its language last.

        Of the model's stored settings, those that steer the search, such as beams, are left out.
        """
        stored, end = model.generation_config, tokenizer.eos_token_id
        probe = tokenizer(text_target="a", return_special_tokens_mask=True)
        forced = probe["special_tokens_mask"].index(0)
        prompt = shifted(model, torch.tensor([probe["input_ids"]]))[0, : 1 + forced].tolist()
        if not forced and stored.forced_bos_token_id is not None:
            prompt.append(stored.forced_bos_token_id)
        forbidden = [each for each in stored.bad_words_ids or () if each != [end]]
        forbidden += [[token] for token in stored.suppress_tokens or ()]
        return cls(prompt, end, forbidden, stored.forced_eos_token_id is not None)
