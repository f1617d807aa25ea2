"""Which of a release's records still hold: a walk over its jobs, by the paths of their records."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from alqa.core.settings import Strategy
from alqa.versions.code import digest
from alqa.workflow.config.study import Setup
from alqa.workflow.config.workspace import Workspace, encoder_key, key, pretraining_key, source_key
from alqa.workflow.jobs.job import in_path, read_record
from alqa.workflow.results.migration.fingerprints import FORMATS, Format1, Step, as_read
from alqa.workflow.results.migration.release import Release, code_of

RELEASED = "released"
"""The key under which a record that is taken over keeps what its release wrote."""
Held = Path | None
"""The path of a record that holds, or None in place of one that does not."""


class Walk:
    """Over one learner on one data set."""

    def __init__(self, release: Release, workspace: Workspace, setup: Setup) -> None:
        self.release, self.workspace, self.setup = release, workspace, setup
        self.past = FORMATS[release.format](release, workspace, setup)
        self.experiment, self.task = self.past.experiment, self.past.task
        self.folder = workspace.results.joinpath(*map(in_path, setup))
        self.held: dict[Path, dict[str, Any]] = {}
        """The records that hold, as the release wrote them."""
        self.evidence: dict[Path, tuple[str, ...]] = {}
        """By a run's folder, what its strategy read."""

    def rename_folders(self) -> None:
        """The releases had other digests in the names of some folders."""
        task, experiment, past = self.workspace.tasks[self.setup], self.experiment, self.past
        moves = {
            self.data([experiment.model, self.task.encoder]): self.data(encoder_key(task)),
        }
        if self.task.embed:
            moves[self.data(self.task.embed)] = self.embedded.parent
        if isinstance(past, Format1):
            sources, pretrained = (self.workspace.results / n for n in ("_sources", "_pretrained"))
            pretraining = [experiment.pretraining.data] if experiment.pretraining else []
            for name in (part.source for part in experiment.slices + pretraining):
                moves[sources / past.source_key(name)] = sources / source_key(name, task)
            moves[pretrained / past.pretraining_key] = pretrained / pretraining_key(task)
        for old, new in moves.items():
            if old.exists() and not new.exists():
                old.rename(new)

    def walk(self) -> None:
        experiment, task = self.experiment, self.task
        sources = [self.source(part.source) for part in experiment.slices]
        split = self.check(self.data() / "split.json", Step("split"), *sources)
        prepared = self.prepared(split) if task.encoder else [split]
        if task.embed:
            encoder = self.model(experiment.scoring.encoder)
            self.check(self.embedded, Step("embed"), split, encoder)
        for seed in map(str, experiment.seeds):
            for strategy in experiment.strategies:
                for filter in ("none",) if strategy.use == "full" else experiment.filters:
                    self.run(seed, strategy, filter, prepared)

    def prepared(self, split: Held) -> list[Held]:
        """What a first training followed."""
        experiment, top_layers = self.experiment, self.experiment.training.top_layers
        model = self.model(experiment.model)
        path = self.data(encoder_key(self.workspace.tasks[self.setup])) / "tokenise.json"
        tokens = self.check(path, Step("tokenise"), split, model)
        if experiment.pretraining:
            source = self.source(experiment.pretraining.data.source)
            self.check(self.data() / "find_leaks.json", Step("find_leaks"), split, source)
            name = pretraining_key(self.workspace.tasks[self.setup])
            folder = self.workspace.results / "_pretrained" / name
            own = self.check(folder / "tokenise.json", Step("tokenise_pretraining"), source, model)
            model = self.check(folder / "pretrain.json", Step("pretrain"), own)
            if self.task.caches and self.pretrained_top_layers(name):
                self.held.pop(folder / "pretrain.json", None)
                model = None
        if not (top_layers and self.task.caches):
            return [tokens, model]
        path = self.data([experiment.model, top_layers]) / "cache.json"
        return [tokens, model, self.check(path, Step("cache"), tokens, model)]

    def pretrained_top_layers(self, name: str) -> bool:
        """By a fault, the releases froze the lower layers if the last to share the model did."""
        tasks = (task for task in self.workspace.tasks.values() if task.experiment.pretraining)
        *_, last = (task for task in tasks if pretraining_key(task) == name)
        return bool(last.experiment.training.top_layers)

    def run(self, seed: str, strategy: Strategy, filter: str, prepared: list[Held]) -> None:
        folder, arm = (
            self.folder / in_path(strategy.name) / filter / f"seed-{seed}",
            (strategy, filter),
        )
        if self.task.one_job:
            for read in subsets([*self.task.passes, "labels"]):
                step = Step("trajectory", seed, arm=arm, evidence=read)
                if self.check(folder / "trajectory.json", step, *prepared):
                    break
            return
        first = self.past.start_seed(seed)
        last = self.check(self.shared(first) / "train.json", Step("start", first), *prepared)
        if strategy.use == "full":
            path = self.folder / f"full/none/seed-{seed}/round-1/train.json"
            self.check(path, Step("full", seed), *prepared)
            return
        for number in range(1, self.experiment.budget.rounds + 1):
            here = folder / f"round-{number}"
            found = self.scores(here, seed, number, last)
            # No record says what a strategy read. Only the right guess gives its fingerprint.
            known = self.evidence.get(folder)
            for read in subsets([*found, "labels"]) if known is None else [known]:
                step = Step("select_batch", seed, number, arm=arm, evidence=read)
                upstream = [found.get(name) for name in read if name != "labels"]
                if picks := self.check(here / "select.json", step, last, *upstream):
                    self.evidence[folder] = read
                    break
            if not (last := self.check(here / "train.json", Step("train", seed, number), picks)):
                return

    def scores(self, folder: Path, seed: str, number: int, last: Held) -> dict[str, Held]:
        """Those that a round's strategy may have read."""
        found: dict[str, Held] = {"embed": self.embedded if self.embedded in self.held else None}
        is_drawn = self.experiment.scoring.candidates or self.experiment.pool_per_seed
        for name, each in self.task.passes.items():
            is_seeded = number > 1 or is_drawn or each.get("members")
            own = seed if is_seeded else self.past.start_seed(seed)
            path = (folder if number > 1 else self.shared(own)) / f"score-{name}.json"
            earlier = [found[each["after"]]] if "after" in each else []
            found[name] = self.check(path, Step("score", own, name=name), last, *earlier)
        return {name: path for name, path in found.items() if path}

    def source(self, name: str) -> Held:
        """The name of its folder vouches for how it was read, and its checksum for what."""
        task = self.workspace.tasks[self.setup]
        path = self.workspace.results / "_sources" / source_key(name, task) / "fetch_source.json"
        record, source = self.released(path), self.workspace.source(name, task)
        if not record or record["facts"]["checksum"] != source.fingerprint():
            return None
        self.held[path] = record
        return path

    def model(self, name: str) -> Held:
        path = self.workspace.results / "_models" / key(name) / "fetch_model.json"
        return self.check(path, Step("fetch_model", name=name))

    def data(self, differs_by: Any = None) -> Path:
        own = f"-{digest(differs_by)[:8]}" if differs_by and self.setup.learner else ""
        return self.workspace.results / in_path(self.setup.dataset) / f"_data{own}"

    def shared(self, seed: str) -> Path:
        return self.folder / f"_shared/seed-{seed}"

    @property
    def embedded(self) -> Path:
        return self.data("embeddings") / "embed.json"

    def released(self, path: Path) -> dict[str, Any] | None:
        record = read_record(path) or {}
        record = record.get(RELEASED, record) | {"facts": record.get("facts")}
        return record if record.get("format") == self.release.format else None

    def check(self, path: Path, step: Step, *upstream: Held) -> Held:
        if path in self.held:
            return path
        followed = [each for each in upstream if each]
        if len(followed) < len(upstream) or not (record := self.released(path)):
            return None
        # A cause is a fingerprint on what the jobs before had really come out with.
        own, theirs = ("cause", "outcome") if "cause" in record else ("fingerprint",) * 2
        before = sorted(self.held[p].get(theirs) or self.held[p]["fingerprint"] for p in followed)
        settings, code = self.past.of(step)
        roots = frozenset(filter(None, [f"scripts.{step.script}", *code]))
        digests, attributes = code_of(self.release, roots)
        settings = as_read(settings, attributes)
        if not any(record[own] == digest([settings, each, before]) for each in digests):
            return None
        if self.release.format == 1 and (
            has_diverged(path.with_name("model"))
            or any(self.was_read_otherwise(each, path) for each in followed)
        ):
            return None
        self.held[path] = record
        return path

    def was_read_otherwise(self, source: Path, reader: Path) -> bool:
        """Whether a job may have followed a reading of its source that the study has given up.

        Format 1 left `reading` out of its fingerprints, but gave each reading a folder of its own.
        """
        if source.name != "fetch_source.json":
            return False
        readings = source.parents[1].glob(f"{source.parent.name[:-8]}????????/{source.name}")
        given_up = (each for each in readings if each.parent.name not in self.workspace.sources)
        return any(modified(source) < modified(each) <= modified(reader) for each in given_up)


def subsets(names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return (each for size in range(len(names) + 1) for each in combinations(names, size))


def modified(path: Path) -> int:
    return path.stat().st_mtime_ns


def has_diverged(folder: Path) -> bool:
    """Format 1 stored such a model. NaN spreads to all weights, so the smallest will tell."""
    for path in folder.glob("*.safetensors"):
        with suppress(SafetensorError, TypeError), safe_open(path, "numpy") as file:
            sizes = {name: math.prod(file.get_slice(name).get_shape()) for name in file.keys()}  # noqa: SIM118
            smallest = sorted(sizes, key=sizes.__getitem__)[:8]
            if not all(np.isfinite(file.get_tensor(name)).all() for name in smallest):
                return True
    return False
