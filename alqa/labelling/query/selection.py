"""Batches to label: picked by a strategy, or drawn at random to test on."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from alqa.core.errors import InputError
from alqa.core.examples import count_words, group_numbers, take
from alqa.core.items import Item
from alqa.core.learner import EMBEDDINGS
from alqa.core.settings import FULL, Experiment
from alqa.core.tally import Tally
from alqa.labelling.annotations.ledger import Ledger, log
from alqa.labelling.base import BaseProject, task_attrs, training_labels, warn_of_few
from alqa.labelling.io.extra_columns import ExtraColumns
from alqa.labelling.io.sources import DataSource, name_of, read_items
from alqa.labelling.model.forecast import forecast
from alqa.labelling.model.starting_model import Model
from alqa.labelling.query.passage_ranking import pick_passages
from alqa.loop.checks import check_arms
from alqa.loop.selection import Selector
from alqa.tasks.catalogue import task_of


def selection_experiment(
    project: BaseProject,
    size: int,
    strategy: str | dict[str, Any] | None,
    filter: str,
    candidates: int | None,
    unit: str,
) -> Experiment:
    keys: dict[str, Any] = {"budget": {"batch": size, "unit": unit}, "filters": filter}
    keys |= {"strategies": variant_of(strategy)} if strategy else {}
    keys |= {} if candidates is None else {"scoring": {"candidates": candidates}}
    experiment = project.experiment(**keys)
    if experiment.strategies[0].use == FULL:
        raise InputError(f"'{FULL}' picks nothing: name a strategy")
    if candidates and candidates < size and not experiment.budget.in_words:
        raise InputError(
            f"{candidates:,} candidates cannot fill the batch: raise them to {size:,} or more"
        )
    check_arms(experiment, Path())
    return experiment


def variant_of(strategy: str | dict[str, Any]) -> dict[str, Any]:
    """In a study the name is a folder's, which a path to a user's own function cannot be."""
    if isinstance(strategy, dict):
        return strategy
    return {"name": "own" if ".py" in strategy else strategy, "use": strategy}


def pick_batch(project: BaseProject, experiment: Experiment, pool: DataSource) -> pd.DataFrame:
    selector = Selector(experiment.strategies[0], experiment.filters[0])
    ledger = project.ledger(experiment, pool)
    others = ExtraColumns(pool, ledger.task)
    unlabelled = ledger.table(others.noting(ledger.open_items(pool, ledger.held_out)))
    ledger.report_problems()
    check_enough(unlabelled, experiment, pool)

    labels = training_labels(ledger)
    # Pending items will be labelled, so a batch should differ from them too.
    known = pa.concat_tables([labels, ledger.table(ledger.waiting())])
    everything = pa.concat_tables([known, unlabelled])
    model = Model.for_labels(experiment, labels)
    model.warn_if_untrained(labels)
    times = readings(selector, ledger, len(unlabelled))
    with forecast(model, project.seed, labels, [len(labels)], unlabelled, times):
        learner = model.trained(everything, project.seed, labelled=len(labels))
    this = model.round_on(everything, len(known), project.seed, 1 + len(project.labels))
    # One growing file of labels keeps the round's number, but not the count.
    this = replace(this, salt=len(ledger.taken))
    this, picks = pick_passages(this, learner, selector, ledger)
    if filled_up := picks.columns["filter_ran_out"].sum():
        message = "warning: %s ran out of groups: %s items repeat one"
        log.warning(message, selector.filter, filled_up)
    picked = take(this.pool, picks.rows)
    model.warn_of_losses(picked, "the batch")
    answers = this.task.model_columns(model.predictions(learner, picked))
    batch = blank_batch(picked, ledger, known_labels(project, ledger))
    return others.beside(batch.assign(score=picks.columns["score"], **answers))


def readings(selector: Selector, ledger: Ledger, size: int) -> float:
    """How often the model reads a pool of that size, in which a long text is one passage."""
    task, scoring = ledger.task, ledger.task.experiment.scoring
    needs = selector.needs(task)
    passes = task.learner.passes_for(needs.difference(EMBEDDINGS) if task.learner.embed else needs)
    times: float = sum(
        scoring.members if task.learner.passes[name].members else 1 for name in passes
    )
    times = min(times, 1) if task.learner.encoder_runs_model else times
    passages = sum(len(each.open) for each in ledger.passage_index.divided.values())
    times += passages / size if needs - {"ids"} else 0
    return times * min((scoring.candidates or size) / size, 1)


def draw_test_set(project: BaseProject, pool: DataSource, size: int) -> pd.DataFrame:
    experiment = project.experiment(budget={"batch": size})
    ledger = project.ledger(experiment, pool)
    used = [*ledger.labelled.values(), *ledger.pending.values()]
    others = ExtraColumns(pool, ledger.task)
    unlabelled = ledger.table(others.noting(ledger.open_items(pool, used)))
    ledger.report_problems()
    check_enough(unlabelled, experiment, pool)
    groups = group_numbers(unlabelled, ledger.task.grouping)
    rng = np.random.default_rng(project.seed)
    order = np.lexsort((rng.random(len(groups)), rng.permutation(groups.max() + 1)[groups]))
    warn_of_few(len(set(groups[order[:size]])), ledger.task)
    drawn = take(unlabelled, order[:size]).to_pylist()
    whole = ledger.table(ledger.passage_index.in_full(drawn))
    return others.beside(blank_batch(whole, ledger, known_labels(project, ledger)))


def known_labels(project: BaseProject, ledger: Ledger) -> Iterator[Item]:
    """The test set is often labelled first. Its labels reach the labeller, and no model."""
    yield from ledger.labelled.values()
    for data in project.held_out:
        yield from read_items(data, ledger.task, Tally())


def blank_batch(batch: pa.Table, ledger: Ledger, known: Iterable[Item]) -> pd.DataFrame:
    """The items, with empty columns for the labeller, who may choose among `known` labels."""
    task, column, form = ledger.task, ledger.task.label_role(), ledger.task.form()
    frame = batch.select(["id", *task.columns.inputs]).to_pandas()
    frame = frame.assign(**dict.fromkeys(task.form_columns, ""))
    ledger.passage_index.locate(frame)
    frame.attrs = task_attrs(task) | {"instructions": {column: form.instruction}}
    if task.questions:
        frame.attrs["questions"] = task.questions
    if form.offers_choices:
        labelled = (item for item in known if item.is_labelled)
        frame.attrs["choices"] = {column: form.choices(task.experiment, labelled)}
    return frame


def check_enough(unlabelled: pa.Table, experiment: Experiment, pool: DataSource) -> None:
    budget = experiment.budget
    columns, size = task_of(experiment).columns, budget.size(1)
    left = int(count_words(unlabelled, columns).sum()) if budget.in_words else len(unlabelled)
    if left < size:
        raise InputError(
            f"{name_of(pool)}: only {left:,} {budget.unit} are left to offer, "
            f"not {size:,}: lower the size, or widen the pool"
        )
