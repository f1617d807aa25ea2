"""Every strategy and filter at full size, and how its time grows from a tenth of that."""

from argparse import Namespace
from dataclasses import replace
from functools import partial

import numpy as np

from alqa import select
from alqa.strategies.catalogue import STRATEGIES, find_filter, find_strategy
from alqa.strategies.picker import Groups
from benchmarks import simulated
from benchmarks.measuring import Measured, header, race, ratio, row
from benchmarks.simulated import BATCH

ALLOWANCE = 6


def run(options: Namespace) -> None:
    size = round(simulated.POOL * options.scale)
    header("selection", "alone", "`unique_context`", "`unique_embedding`", "from a tenth")
    # The clusters are the same for every strategy, so they are found once, and their time added.
    clustered, small = clustering(size), clustering(size // 10)
    row("the filter's clusters", "", "", clustered, ratio(clustered.seconds, small.seconds))
    for name in STRATEGIES:
        found = selections(name, size, clustered.result)
        within = found.pop("clusters")
        both = Measured(
            within.seconds + clustered.seconds, max(within.gigabytes, clustered.gigabytes), None
        )
        evidence = simulated.evidence(find_strategy(name).needs, size // 10)
        tenth = race({name: partial(select, name, evidence, BATCH)}, ALLOWANCE)[name]
        row(f"`{name}`", *found.values(), both, ratio(found["alone"].seconds, tenth.seconds))


def clustering(size: int) -> Measured:
    filter = find_filter("unique_embedding")
    evidence = simulated.evidence(filter.needs, size)
    sides = {"filter": lambda: filter.function(evidence, BATCH, np.random.default_rng(0))}
    return race(sides, ALLOWANCE)["filter"]


def selections(name: str, size: int, clusters: Groups) -> dict[str, Measured]:
    needs = find_strategy(name).needs | find_filter("unique_context").needs
    evidence = simulated.evidence(needs, size)
    by_cluster = replace(evidence, contexts=clusters.pool, labelled_contexts=clusters.labelled)
    sides = {
        "alone": partial(select, name, evidence, BATCH),
        "contexts": partial(select, name, evidence, BATCH, filter="unique_context"),
        "clusters": partial(select, name, by_cluster, BATCH, filter="unique_context"),
    }
    return race(sides, ALLOWANCE)
