"""The thesis's 39 arms on BioASQ, projected from a sample of each kind of step."""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from transformers import AutoModelForQuestionAnswering

from alqa.tasks.neural.frozen import FrozenEncoder
from alqa.tasks.qa import passes
from alqa.tasks.qa.network import Activations, Network, write_activations
from alqa.tasks.qa.windows import Window
from benchmarks import baseline, ours, samples
from benchmarks.jobs import overheads
from benchmarks.measuring import header, measure, race, ratio, row
from benchmarks.workload import Design, Steps

SAMPLE, MEMBERS_TIMED, TOP_LAYERS = 16, 2, 1


def run(options: Namespace) -> None:
    examples = samples.sample(samples.questions(options, "BioASQ"), SAMPLE * options.scale)
    costs, peaks = step_costs(options, examples, samples.precisions())
    design = Design()
    usual = design.by_baseline().times(costs["baseline"])
    steps = ("read", "read with dropout", "train", "model job", "select job")
    header("seconds", *steps, "peak GB", "39 arms, projected", "ratio")
    for side, cost in costs.items():
        total = usual if side == "baseline" else design.by_alqa(bool(cost.cached)).times(cost)
        each = (cost.read, cost.reread, cost.trained, cost.model_jobs, cost.select_jobs)
        cells = (f"{seconds:.3g}" for seconds in each)
        row(side, *cells, f"{peaks[side]:.1f}", f"{total / 3600:.3g} h", ratio(usual, total))


def step_costs(
    options: Namespace, examples: list[samples.Question], precisions: list[str]
) -> tuple[dict[str, Steps], dict[str, float]]:
    """For the baseline and each of alqa's modes: the seconds of a step, and the peak memory."""
    model, tokenizer = samples.load(AutoModelForQuestionAnswering, options.reader, options)
    features, windows = baseline.encode(tokenizer, examples), ours.windows(tokenizer, examples)
    sides: dict[str, dict[str, Any]] = {
        "baseline": {
            "read": partial(baseline.span_probs, model, features),
            "reread": partial(baseline.member_probs, model, features, 1),
            "trained": partial(baseline.train, model, features, 1),
        }
    }
    caching = {}
    with TemporaryDirectory() as folder:
        for precision in precisions:
            network = ours.network(model, tokenizer, precision)
            sides[precision] = steps_of(network, windows)
            network = replace(network, frozen=FrozenEncoder(model, TOP_LAYERS))
            side, cache = f"{precision}, `top_layers: {TOP_LAYERS}`", Path(folder, precision)
            written = measure(partial(write_activations, cache, network.activations(windows)))
            caching[side] = written.seconds / len(examples)
            sides[side] = steps_of(replace(network, cache=Activations(cache)), windows)
        read, reread, trained = (
            race({side: steps[kind] for side, steps in sides.items()})
            for kind in ("read", "reread", "trained")
        )

    has_workflow = find_spec("snakemake") and not options.random_weights
    if not has_workflow:
        print("\nThe overhead of jobs is left out: it needs the workflow, and stored weights.")
    overhead = overheads(options) if has_workflow else (0, 0)
    costs = {
        side: Steps(
            read[side].seconds / len(examples),
            reread[side].seconds / len(examples) / (1 if side == "baseline" else MEMBERS_TIMED),
            trained[side].seconds / len(examples),
            caching.get(side, 0),
            *overhead,
        )
        for side in sides
    }
    costs["baseline"] = costs["baseline"]._replace(select_jobs=0)
    return costs, {side: trained[side].gigabytes for side in sides}


def steps_of(network: Network, windows: list[Window]) -> dict[str, Any]:
    places = passes.read(network, windows, baseline.SPANS)["places"]
    return {
        "read": partial(passes.read, network, windows, baseline.SPANS),
        "reread": partial(passes.reread, network, windows, places, MEMBERS_TIMED, 0),
        "trained": partial(ours.train_one_epoch, network, windows),
    }
