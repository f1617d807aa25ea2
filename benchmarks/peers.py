"""Selection beside other libraries. Each peer gets its input in the form that it likes best."""

import os
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

os.environ["TQDM_DISABLE"] = "1"

import numpy as np
import torch
from baal.active import heuristics
from batchbald_redux.batchbald import get_bald_batch, get_batchbald_batch
from skactiveml.pool import k_greedy_center, uncertainty_scores
from small_text.query_strategies import (
    BreakingTies,
    EmbeddingKMeans,
    LeastConfidence,
    PredictionEntropy,
)
from small_text.utils.clustering import init_kmeans_plusplus_safe

from alqa import select
from alqa.strategies.catalogue import find_strategy
from alqa.strategies.selection import choose
from benchmarks import simulated
from benchmarks.measuring import header, overlap, race, ratio, row
from benchmarks.simulated import BATCH

Peers = dict[str, Callable[[], Any]]
SHORTLIST, SAMPLES = 2000, 1000
JOINT_BATCH = 10
"""Of BatchBALD, on both sides: the peer takes seconds for each pick."""


def run(options: Namespace) -> None:
    contests: dict[str, Callable[[Any], Peers]] = {
        "least_confidence": partial(
            uncertainty, "least_confident", LeastConfidence(), heuristics.Certainty()
        ),
        "margin": partial(uncertainty, "margin_sampling", BreakingTies(), heuristics.Margin()),
        "entropy": partial(uncertainty, "entropy", PredictionEntropy(), heuristics.Entropy()),
        "bald": bald,
        "batch_bald": batch_bald,
        "kcenter": kcenter,
        "kmeans": kmeans,
        "badge": badge,
    }
    header("strategy", "fastest correct peer", "its time", "alqa", "ratio", "same picks")
    for name, peers_of in contests.items():
        size = round(simulated.POOL * options.scale)
        evidence = simulated.evidence(find_strategy(name).needs, size)
        batch = JOINT_BATCH if name == "batch_bald" else BATCH
        found = race({"alqa": partial(select, name, evidence, batch), **peers_of(evidence)})
        own = found.pop("alqa")
        # Where the picks do not depend on chance, a peer with other ones is not correct.
        by_chance = name in ("batch_bald", "kmeans", "badge")
        correct = [
            peer
            for peer in found
            if by_chance or np.isin(found[peer].result, own.result).mean() > 0.99
        ]
        peer = min(correct, key=lambda peer: found[peer].seconds)
        same = "random" if by_chance else overlap(own.result, found[peer].result)
        row(f"`{name}`", peer, found[peer], own, ratio(found[peer].seconds, own.seconds), same)


def highest(scores: np.ndarray) -> np.ndarray:
    return np.argpartition(-scores, BATCH)[:BATCH]


def uncertainty(method: str, small_text: Any, baal: Any, evidence: Any) -> Peers:
    probs, rows = evidence.probs, evidence.ids
    classifier = SimpleNamespace(predict_proba=lambda _: probs)
    return {
        "scikit-activeml": lambda: highest(uncertainty_scores(probs, method=method)),
        "small-text": lambda: small_text.query(classifier, probs, rows, rows[:0], rows[:0], BATCH),
        "baal": lambda: baal(probs[..., None])[:BATCH],
    }


def bald(evidence: Any) -> Peers:
    classes_first = np.ascontiguousarray(evidence.member_probs.swapaxes(1, 2))
    log_probs = torch.from_numpy(evidence.member_probs).log()
    return {
        "baal": lambda: heuristics.BALD()(classes_first)[:BATCH],
        "batchbald_redux": lambda: get_bald_batch(log_probs, BATCH).indices,
    }


def batch_bald(evidence: Any) -> Peers:
    """With alqa's shortlist and samples, and a new joint wherever alqa starts one."""
    joints = np.bincount(choose("batch_bald", evidence, JOINT_BATCH).columns["joint"])
    log_probs = torch.from_numpy(evidence.member_probs).log()

    def pick() -> list[int]:
        ranking, picks = get_bald_batch(log_probs, SHORTLIST + JOINT_BATCH).indices, []
        for size in joints:
            chosen = get_batchbald_batch(log_probs[ranking[:SHORTLIST]], size, SAMPLES).indices
            picks += [ranking.pop(place) for place in sorted(chosen, reverse=True)]
        return picks

    return {"batchbald_redux": pick}


def kcenter(evidence: Any) -> Peers:
    """small-text's measures all distances again for each pick, and would take hours."""
    points = np.concatenate([evidence.embeddings, evidence.labelled_embeddings])
    labels = np.where(np.arange(len(points)) < len(evidence.embeddings), np.nan, 0)
    return {"scikit-activeml": lambda: k_greedy_center(points, labels, BATCH, random_state=0)[0]}


def kmeans(evidence: Any) -> Peers:
    rows, strategy = evidence.ids, EmbeddingKMeans(normalize=False)
    return {
        "small-text": lambda: strategy.sample(
            None, None, rows, rows[:0], None, BATCH, evidence.embeddings
        )
    }


def badge(evidence: Any) -> Peers:
    """No peer's BADGE is correct as it stands. This is small-text's seeding, called correctly."""
    gradients = evidence.gradients.astype(float)
    seeding = partial(init_kmeans_plusplus_safe, n_local_trials=1, random_state=0)
    return {"small-text's k-means++": lambda: seeding(gradients, BATCH)[1]}
