"""From the files of a run's finished rounds to all that a report needs of them."""

from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow as pa

from alqa.analysis.baselines import label_texts
from alqa.core import examples
from alqa.core.task import Task
from alqa.versions.code import digest
from alqa.workflow.jobs.job import Job, jobs_behind
from alqa.workflow.jobs.preparation import Tokenise
from alqa.workflow.jobs.publish import Publish
from alqa.workflow.jobs.sources import FetchModel, FetchSource
from alqa.workflow.results.baselines import baseline_arrays
from alqa.workflow.results.finished_rounds import FinishedRound, finished_rounds
from alqa.workflow.results.identity import identity
from alqa.workflow.results.run_file import About, Cost, Maker, RoundFacts, RunFile


def summed_up(run: Publish) -> RunFile | None:
    """As far as the run has got; None before round 0."""
    if not run.split.is_current():
        return None
    task = run.task
    parts = {part: examples.read(run.split.examples(part)) for part in ("pool", "test")}
    if not (rounds := list(finished_rounds(run, parts))):
        return None
    arrays = {}
    for name, metric in task.metrics.items():
        part = parts[metric.on]
        by_round = [metric.statistics(part, each.predictions[metric.on]) for each in rounds]
        arrays[f"statistics.{name}"] = np.stack(by_round)
        arrays[f"groups.{metric.on}"] = examples.group_numbers(part, task.grouping)
    arrays.update(baseline_arrays(task, parts["test"], [r.predictions["test"] for r in rounds]))
    if task.questions:
        marked = [values_marked(task, examples.take(parts["pool"], each.rows)) for each in rounds]
        arrays["values"] = np.cumsum(marked)
    records = {job: job.stored() or {} for job in jobs_behind(run.upstream()) if job.is_current()}
    about = About(
        identity=identity(run),
        parts=run.code.versions,
        edits=run.code.edits,
        recommended=(run.experiment.task, run.variant.use) if run.variant.is_recommended else None,
        maker=maker(run, records),
        data=data(run, records, parts["test"]),
        examples=digest([part["id"].to_pylist() for part in parts.values()]),
        rounds=round_facts(run, rounds, parts["pool"]),
    )
    return RunFile(about, arrays)


def values_marked(task: Task, labelled: pa.Table) -> int:
    columns = task.model_columns(label_texts(task, labelled))
    return sum(bool(value) for column in columns.values() for value in column)


def maker(run: Publish, records: dict[Job, dict[str, Any]]) -> Maker:
    """The commit and the hardware are those of the run's own rounds."""
    versions = defaultdict(set)
    for record in records.values():
        for package, version in record["versions"].items():
            versions[package].add(version)
    ended = [records[job] for job in run.endings if job in records]
    own = ended[1:] or ended
    return Maker(
        commit=", ".join(sorted({each["commit"] for each in own if each.get("commit")})),
        hardware="; ".join(sorted({each["hardware"] for each in own})),
        versions={package: sorted(versions[package]) for package in sorted(versions)},
    )


def data(run: Publish, records: dict[Job, dict[str, Any]], test: pa.Table) -> dict[str, Any]:
    facts = {job: record["facts"] for job, record in records.items()}
    leaks = facts[run.leaks]["warnings"] if run.leaks and run.leaks in facts else []
    surveyed = run.tokens.warnings(facts[run.tokens]) if isinstance(run.tokens, Tokenise) else []
    groups = len(test[run.task.grouping].unique())
    split = facts[run.split]
    return {
        "models": {
            job.name: facts[job]["revision"] for job in facts if isinstance(job, FetchModel)
        },
        # A source's warnings quote its text.
        "sources": {
            job.source.name: {key: value for key, value in facts[job].items() if key != "warnings"}
            for job in facts
            if isinstance(job, FetchSource) and not job.source.for_oracle
        },
        "facts": split | {"test_groups": groups, "warnings": split["warnings"] + leaks + surveyed},
    }


def round_facts(run: Publish, rounds: list[FinishedRound], pool: pa.Table) -> list[RoundFacts]:
    task = run.task
    labelled = examples.take(pool, np.concatenate([each.rows for each in rounds]))
    words = np.r_[0, examples.count_words(labelled, task.columns).cumsum()]
    contexts = examples.group_numbers(labelled, task.context or "id")
    contexts = np.r_[0, np.maximum.accumulate(contexts) + 1]
    found, count = [], 0
    for number, each in enumerate(rounds):
        picks = (
            []
            if run.is_full and number
            else labelled["id"][count : count + len(each.rows)].to_pylist()
        )
        count += len(each.rows)
        predicted = set(each.predictions["test"])
        found.append(
            RoundFacts(
                picks=picks,
                labelled=count,
                words=int(words[count]) if task.columns.texts else None,
                contexts=int(contexts[count]) if task.context else None,
                filter_ran_out=int(each.filter_ran_out),
                constant=digest(*predicted) if len(predicted) == 1 else None,
                costs=[Cost(**cost) for cost in each.costs],
            )
        )
    return found
