"""The fingerprint that the release of format 1 would give each job of today's study.

A record that holds it was made by that release's own code, from these settings and data. This file
describes a fixed past: it changes only where the names that it reads from today's code do.
"""

import ast
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from alqa.core.settings import override
from alqa.core.task import Task
from alqa.strategies.catalogue import STRATEGIES, find_filter
from alqa.strategies.machinery.custom import fields_of_file
from alqa.workflow.cache.fingerprint import digest, imported, parse
from alqa.workflow.config.workspace import key
from alqa.workflow.jobs.job import Job
from alqa.workflow.jobs.preparation import Cache, Embed, Tokenise
from alqa.workflow.jobs.pretraining import Pretrain, PretrainingJob, TokenisePretraining
from alqa.workflow.jobs.rounds import Score, ScoreStart, Scoring, Select, Train
from alqa.workflow.jobs.runs import Run, Trajectory
from alqa.workflow.jobs.sources import FetchModel, FetchSource, SplitData
from alqa.workflow.jobs.start import Full, SeededJob, Start

COMMIT = "a75ea9a"
RECOMMENDED = {"qa": "gradient_herding", "translation": "ngram_coverage"}
LEARNER_KEYS = {
    "qa": {"precision", "windows", "allow_no_answer"},
    "translation": {"precision", "languages", "generation"},
    "classification": {"model"},
}
DECODING = {"generation": {"beams"}, "windows": {"answer"}}
ROLES = ("id", "question", "context", "answer", "answer_start", "source", "target")
DESCRIBED = {"ids", "texts", "labelled_texts", "words", "contexts", "labelled_contexts"}
KEYS = {
    *("task", "model", "seeds", "strategies", "filters", "budget", "pool", "test", "split"),
    *("group_by", "pretraining", "training", "scoring", "precision", "keep_last_checkpoint"),
    *("windows", "allow_no_answer", "languages", "generation", "reading", "label_column"),
    *("source", "skip", "first", "sample", "seed", "data", "rank", "alpha"),
    *("initial", "batch", "rounds", "unit", "same_initial"),
    *("epochs", "min_updates", "learning_rate", "batch_size", "weight_decay", "max_grad_norm"),
    *("adapter", "top_layers", "restart", "occurrences"),
    *("length", "overlap", "question", "answer", "prefix", "max_tokens", "beams"),
    *("candidates", "spans", "members", "encoder", "plane"),
    *("columns", "no_answer", "skip_unusable", *ROLES),
}
"""Of a study, at any depth."""
PYTHONS = (0, 1)
"""The two columns of digests in code.txt."""


def known(values: Any) -> Any:
    """Settings, without the keys that came later."""
    if isinstance(values, dict):
        return {name: known(value) for name, value in values.items() if name in KEYS}
    return values


def could_run(task: Task) -> bool:
    chosen = task.experiment.model_dump(exclude={"strategies"}, exclude_defaults=True)
    return task.experiment.task in LEARNER_KEYS and known(chosen) == chosen


@cache
def modules() -> dict[str, list[str]]:
    lines = Path(__file__).with_name("code.txt").read_text("utf-8").splitlines()
    return {line.split()[0]: line.split()[1:] for line in lines if not line.startswith("#")}


@cache
def code_digest(roots: frozenset[str | Path], python: int) -> str:
    """`roots` are the release's modules, and the file of a user's strategy."""
    own = [root for root in roots if isinstance(root, Path)]
    waiting = [root for root in roots if isinstance(root, str)]
    waiting += [name for file in own for name in imported(ast.parse(file.read_bytes()))]
    seen = set()
    while waiting:
        if (name := waiting.pop()) in modules() and name not in seen:
            seen.add(name)
            waiting += modules()[name][len(PYTHONS) :]
    digests = [modules()[name][python] for name in seen] + [parse(file)[0].digest for file in own]
    return digest(sorted(digests))


@dataclass
class Release:
    """How it saw one data set."""

    task: Task
    written: dict[str, Any]
    """The data set's keys as they stand in the file: it also counted those of other tasks."""
    python: int = 0
    fingerprints: dict[Job, str] = field(default_factory=dict)

    @classmethod
    def of(cls, content: dict[Any, Any], dataset: str, task: Task, python: int) -> "Release":
        own = next(keys for name, keys in content["datasets"].items() if str(name) == dataset)
        return cls(task, override(content, own or {}), python)

    def dump(self, name: str) -> Any:
        return known(self.task.experiment.model_dump(mode="json", include={name}))[name]

    def learner_settings(self, **options: Any) -> dict[str, Any]:
        keys = {"task", *LEARNER_KEYS[self.task.experiment.task]}
        return known(self.task.experiment.model_dump(include=keys, **options))

    def module(self, name: str) -> str:
        return f"alqa.tasks.{self.task.experiment.task}.{name}"

    def folder(self, job: Job) -> Path:
        """Two kinds of folder had other digests in their names."""
        experiment = self.task.experiment
        match job:
            case FetchSource():
                reading = self.dump("reading")
                reading["columns"] = dict.fromkeys(ROLES) | reading["columns"]
                others = [self.written.get(name) for name in ("languages", "label_column")]
                name = key(job.source.name, experiment.task, *others, reading)
            case PretrainingJob():
                inputs = self.learner_settings(exclude=DECODING)
                name = key(experiment.model, self.dump("pretraining"), inputs)
            case _:
                return job.folder
        return job.folder.with_name(name)

    def fingerprint(self, job: Job) -> str:
        if job not in self.fingerprints:
            settings, code = self.settings_and_code(job)
            roots = frozenset([f"scripts.{job.SCRIPT}", *code])
            upstream = sorted(map(self.fingerprint, self.upstream(job)))
            self.fingerprints[job] = digest([settings, code_digest(roots, self.python), upstream])
        return self.fingerprints[job]

    def upstream(self, job: Job) -> list[Job]:
        if not isinstance(job, Select):
            return job.upstream()
        reads = needs(job) | ({"nll", "embeddings"} if keeps_plane(job) else set())
        scores = [
            ScoreStart.of(job, name) if job.round == 1 else job.in_round(Score, job.round, name)
            for name in job.task.passes_for(reads)
        ]
        embeds = job.task.embed and reads & {"embeddings", "labelled_embeddings"}
        return [
            job.last_trained,
            *scores,
            *([Embed.of(job.workspace, job.setup)] if embeds else []),
        ]

    def settings_and_code(self, job: Job) -> tuple[Any, list[str | Path]]:
        experiment, learner = self.task.experiment, self.module("learner")
        match job:
            case FetchSource():
                source = job.source
                is_mrqa = source.credit and source.name.startswith("mrqa/")
                parts = source.fingerprint(), source.named_columns.get("label")
                reader = "alqa.data.readers.mrqa" if is_mrqa else source.reader
                return " ".join(filter(None, parts)), [reader]
            case FetchModel():
                return job.settings(), []
            case SplitData():
                slices = [known(part.model_dump()) for part in experiment.slices]
                grouping = self.task.grouping if experiment.split else None
                return (slices, grouping, self.written.get("allow_no_answer", False)), []
            case Tokenise():
                return self.learner_settings(exclude=DECODING), [self.module("tokens")]
            case Embed():
                return experiment.precision, [self.module("embeddings")]
            case TokenisePretraining():
                return self.folder(job).name, [self.module("tokens")]
            case Pretrain():
                return self.folder(job).name, [learner]
            case Cache():
                return experiment.training.top_layers, [learner]
            case SeededJob():
                return self.of_a_run(job)
        return None, []

    def of_a_run(self, job: SeededJob) -> tuple[Any, list[str | Path]]:
        budget, scoring = job.experiment.budget, job.experiment.scoring
        learner, evidence = self.module("learner"), self.module("evidence")
        training = self.dump("training")
        match job:
            case Start():
                trained = budget.initial, budget.in_words, budget.same_initial, training
                own = job.seed, self.learner_settings(), trained if budget.initial else None
                return own, [learner]
            case Full():
                return (job.seed, job.start.seed, self.learner_settings(), training), [learner]
            case Train():
                return training, [learner]
            case Scoring():
                members = scoring.members if job.pass_name == "dropout" else None
                own_pass = job.pass_name, job.seed, scoring.candidates, scoring.spans, members
                return own_pass, [evidence]
            case Select():
                plane = ["alqa.strategies.plane"] if keeps_plane(job) else []
                chosen = selection(job, budget.size(job.round))
                return (chosen, keeps_plane(job)), [*selection_code(job), *plane]
            case Trajectory():
                code: list[str | Path] = ["alqa.loop", "alqa.outputs", "alqa.picks", learner]
                if not job.is_full:
                    code += [evidence] * bool(job.task.passes_for(needs(job))) + selection_code(job)
                whole = self.dump("budget"), self.dump("scoring"), self.learner_settings()
                return (selection(job, budget.batch), *whole), code
        return None, []


def needs(run: Run) -> frozenset[str]:
    """Without `@needs`, a user's function was taken to need all that its file reads."""
    method = run.selector.method
    own = method.needs if hasattr(method.function, "needs") else needs_of_file(method.file)
    costs = {"words"} if run.experiment.budget.in_words else set()
    return own | find_filter(run.filter).needs | costs


needs_of_file = cache(fields_of_file)


def keeps_plane(run: Run) -> bool:
    wanted = run.experiment.scoring.plane
    by_default = run.experiment.task == "translation"
    return bool(needs(run) - DESCRIBED) and (by_default if wanted is None else wanted)


def selection(run: Run, size: Any) -> Any:
    experiment = run.experiment
    drawn = run.seed, size, experiment.budget.in_words, experiment.scoring.candidates
    return run.variant.use, run.variant.options, run.filter, drawn


def selection_code(run: Run) -> list[str | Path]:
    file = run.selector.method.file
    strategy = f"alqa.strategies.{file.stem}" if run.variant.use in STRATEGIES else file
    filter_module = f"alqa.strategies.{find_filter(run.filter).file.stem}"
    return ["alqa.strategies.selection", strategy, filter_module]
