"""The usual Transformers recipe: windows padded to 512, fp32, batches of 8 in file order."""

from typing import Any

import numpy as np
import torch

from benchmarks.samples import Question

BATCH, LENGTH, OVERLAP, SPANS, LONGEST_ANSWER = 8, 512, 128, 20, 30
Features = dict[str, torch.Tensor]


def encode(tokenizer: Any, examples: list[Question]) -> Features:
    encoded = tokenizer(
        [each.text for each in examples],
        [each.context for each in examples],
        truncation="only_second",
        max_length=LENGTH,
        stride=OVERLAP,
        padding="max_length",
        return_overflowing_tokens=True,
        return_offsets_mapping=True,
        return_tensors="pt",
    )
    features = dict(encoded)
    in_context, positions = [], []
    for window, number in enumerate(features["overflow_to_sample_mapping"]):
        inside = torch.tensor([part == 1 for part in encoded.sequence_ids(window)])
        starts, ends = features["offset_mapping"][window].T
        example = examples[number]
        (answer,) = torch.where(inside & (ends > example.start) & (starts < example.end))
        whole = starts[inside][0] <= example.start and example.end <= ends[inside][-1]
        in_context.append(inside)
        positions.append([answer[0], answer[-1]] if whole and len(answer) else [0, 0])
    features["in_context"] = torch.stack(in_context)
    features["start_positions"], features["end_positions"] = torch.tensor(positions).T
    return features


def inputs(model: Any, features: Features, rows: torch.Tensor, *more: str) -> Features:
    names = ["input_ids", "attention_mask", *more]
    if getattr(model.config, "type_vocab_size", 0) > 1:
        names.append("token_type_ids")
    return {name: features[name][rows].to(model.device) for name in names}


@torch.no_grad()
def span_probs(model: Any, features: Features) -> np.ndarray:
    """(examples, SPANS): the softmax over each example's best spans, best first."""
    examples = features["overflow_to_sample_mapping"].tolist()
    best: list[dict[tuple[int, int], float]] = [{} for _ in range(examples[-1] + 1)]
    allowed = torch.ones(LENGTH, LENGTH, dtype=torch.bool).triu().tril(LONGEST_ANSWER - 1)
    for rows in torch.arange(len(examples)).split(BATCH):
        output = model(**inputs(model, features, rows))
        batch = zip(rows, output.start_logits.cpu(), output.end_logits.cpu(), strict=True)
        for window, start, end in batch:
            inside, offsets = features["in_context"][window], features["offset_mapping"][window]
            logits = (start[:, None] + end).where(allowed & inside[:, None] & inside, -torch.inf)
            own = best[examples[window]]
            for logit, place in zip(*logits.flatten().topk(SPANS), strict=True):
                span = int(offsets[place // LENGTH, 0]), int(offsets[place % LENGTH, 1])
                own[span] = max(own.get(span, -np.inf), float(logit))
    ranked = [sorted([*own.values(), *[-np.inf] * SPANS], reverse=True)[:SPANS] for own in best]
    return torch.tensor(ranked).softmax(-1).numpy()


def member_probs(model: Any, features: Features, members: int) -> np.ndarray:
    model.train()
    probs = np.stack([span_probs(model, features) for _ in range(members)], axis=1)
    model.eval()
    return probs


def train(model: Any, features: Features, epochs: int) -> None:
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-5, fused=True)
    model.train()
    for _ in range(epochs):
        for rows in torch.randperm(len(features["input_ids"])).split(BATCH):
            batch = inputs(model, features, rows, "start_positions", "end_positions")
            model(**batch).loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            optimizer.zero_grad()
    model.eval()


@torch.no_grad()
def likelihoods(model: Any, tokenizer: Any, sources: list[str]) -> np.ndarray:
    """`generate`, then a second pass for each translation's mean negative log-likelihood."""
    nll = []
    for start in range(0, len(sources), BATCH):
        batch = tokenizer(sources[start : start + BATCH], padding=True, return_tensors="pt")
        batch = batch.to(model.device)
        limits = 2 * batch["attention_mask"].sum(1, keepdim=True) + 16
        labels = model.generate(**batch, num_beams=1, max_new_tokens=int(limits.max()))[:, 1:]
        logits = model(**batch, labels=labels.contiguous()).logits
        losses = -logits.log_softmax(-1).gather(-1, labels[..., None])[..., 0]
        within = torch.arange(labels.shape[1], device=model.device) < limits
        counted = within & (labels != tokenizer.pad_token_id)
        nll += ((losses * counted).sum(1) / counted.sum(1)).tolist()
    return np.array(nll)
