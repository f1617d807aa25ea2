"""A study file, as one validated `Experiment` for each learner on each data set."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import Field, ValidationError, model_validator

from alqa.analysis.presentation import Presentation
from alqa.core.errors import InputError, suggest
from alqa.core.recommended import serving_all
from alqa.core.settings import (
    FULL,
    WHICH_DATA,
    Experiment,
    Name,
    Section,
    describe,
    folder_name,
    override,
)
from alqa.tasks.catalogue import all_keys, has_recommended, read_settings, task_of, with_recommended
from alqa.workflow.config.defaults import with_defaults
from alqa.workflow.config.extending import CHANGES
from alqa.workflow.config.files import read_study
from alqa.workflow.config.pins import Pins
from alqa.workflow.config.variations import Variation, Variations, pairs

AUTO = "auto"


class Arm(Section):
    """A strategy with a filter."""

    strategy: str
    filter: str = "none"

    @model_validator(mode="before")
    @classmethod
    def from_a_name(cls, value: Any) -> Any:
        if isinstance(value, list):
            raise ValueError("name one strategy, or one arm as in {strategy: a, filter: b}")
        return value if isinstance(value, dict) else {"strategy": value}


class Header(Presentation):
    """The keys that belong to the study as a whole."""

    description: str = ""
    paper: Literal["lin2024", "azeemi2025", "gissin"] | None = None
    """The work that the study reproduces; its published numbers are shown beside ours."""
    int8_form: Literal["avx512", "avx2"] | None = None
    """By default, the quickest that the study's first machine has."""
    reference: Arm | None = None
    """What the verdicts compare with. By default, unfiltered `random`."""
    datasets: dict[Name, dict[str, Any] | None] = Field(min_length=1)


class Setup(NamedTuple):
    dataset: str
    learner: str = ""
    """The name of a `Variation`: empty where the data set has no `learners` or `conditions`."""


@dataclass(frozen=True, eq=False)
class Study:
    path: Path
    description: str
    paper: str | None
    experiments: dict[Setup, Experiment]
    recommended: dict[str, str]
    """The strategy that it stands for, in each task that has such an arm."""
    content: dict[Any, Any]
    """The keys as they were written."""
    variations: dict[Setup, Variation]
    presentation: Presentation
    """What only the drawing reads."""
    reference: Arm | None = None
    int8_form: str | None = None
    is_auto: bool = False
    """Whether they leave the precision open."""

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def datasets(self) -> dict[str, Experiment]:
        """Each one's first experiment, for the settings that its learners share."""
        found: dict[str, Experiment] = {}
        for setup, experiment in self.experiments.items():
            found.setdefault(setup.dataset, experiment)
        return found

    @cached_property
    def recommended_today(self) -> dict[str, str]:
        """What `recommended` would stand for, if nothing were pinned."""
        return recommended_in(self.experiments.values(), {})

    @property
    def precision(self) -> str:
        return next(iter(self.experiments.values())).precision

    def computing_in(self, precision: str | None) -> "Study":
        """With `auto` standing for that."""
        if self.precision != AUTO or not precision:
            return self
        chosen = {"precision": precision}
        experiments = {
            key: each.model_copy(update=chosen) for key, each in self.experiments.items()
        }
        return replace(self, experiments=experiments, is_auto=True)

    def setups(self, dataset: str) -> list[Setup]:
        return [setup for setup in self.experiments if setup.dataset == dataset]

    def picks_from(self, setup: Setup) -> Setup | None:
        """The setup whose picks this one trains on."""
        name = self.variations[setup].picks_from
        return Setup(setup.dataset, name) if name else None

    @property
    def comparisons(self) -> dict[str, Any]:
        """What the data files hold of the study, beyond its experiments. No run depends on it."""
        sweeps = {name: each.sweeps for name, each in self.datasets.items() if each.sweeps}
        conditions = {v.name: v.condition.name for v in self.variations.values() if v.condition}
        named = {"reference": self.reference, "sweeps": sweeps, "conditions": conditions}
        return {key: value for key, value in named.items() if value}

    @property
    def reference_arm(self) -> Arm:
        return self.reference or Arm(strategy="random")

    def pairs(self, dataset: str) -> list[tuple[str, str]]:
        """Its learners and conditions that are tested against each other, by name."""
        return pairs([self.variations[setup] for setup in self.setups(dataset)])


def load_study(path: Path) -> Study:
    return study_of(read_study(path)[0], path)


def study_of(content: dict[Any, Any], path: Path, pins: Pins | None = None) -> Study:
    """`pins` decide what the file leaves open. Without them, today's defaults do."""
    pins = pins or Pins()
    try:
        folder_name(path.stem)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    known = ["extends", *CHANGES, *Header.model_fields, *Variations.model_fields, *all_keys()]
    for key in content:
        if key not in known:
            raise InputError(f"{path}: unknown key '{key}': {suggest(str(key), known)}")
    shared = {key: value for key, value in content.items() if key not in Header.model_fields}
    try:
        header = Header.model_validate({key: content[key] for key in content.keys() - shared})
    except ValidationError as error:
        raise InputError(f"{path}: {describe(error)}") from None

    experiments: dict[Setup, Experiment] = {}
    variations: dict[Setup, Variation] = {}
    for name, own in header.datasets.items():
        try:
            for variation, each in dataset_experiments(name, shared, own or {}, pins, path.parent):
                setup = Setup(name, variation.name)
                experiments[setup], variations[setup] = each, variation
                if header.reference:
                    check_reference(header.reference, name, each)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    if len({experiment.precision for experiment in experiments.values()}) > 1:
        raise InputError(f"{path}: a study never mixes precisions: set 'precision' at the top only")
    recommended = recommended_in(experiments.values(), pins.recommended)
    study = Study(
        path=path,
        description=header.description,
        paper=header.paper,
        experiments={
            setup: with_recommended(each, recommended.get(each.task))
            for setup, each in experiments.items()
        },
        recommended=recommended,
        content=content,
        variations=variations,
        presentation=Presentation(
            **{key: getattr(header, key) for key in Presentation.model_fields}
        ),
        reference=header.reference,
        int8_form=header.int8_form,
    )
    return study.computing_in(pins.precision)


def recommended_in(experiments: Iterable[Experiment], pinned: dict[str, str]) -> dict[str, str]:
    by_task = defaultdict[str, set[str | None]](set)
    for each in filter(has_recommended, experiments):
        by_task[each.task].add(task_of(each).recommended)
    return {task: str(serving_all(task, own, pinned.get(task))) for task, own in by_task.items()}


def dataset_experiments(
    dataset: str,
    shared: dict[str, Any],
    own: dict[str, Any],
    pins: Pins,
    folder: Path,
) -> Iterator[tuple[Variation, Experiment]]:
    def within(key: Any) -> tuple[str, ...]:
        """Where a key was written."""
        return () if key in shared and key not in own else ("datasets", dataset)

    def read(values: dict[str, Any]) -> Experiment:
        whole = with_defaults(values, bool(pins.former_defaults))
        return read_settings(whole, folder)

    values = override(shared, own)
    try:
        varied = {key: values.pop(key, None) for key in Variations.model_fields}
        variations = Variations.model_validate(varied).crossed()
    except ValidationError as error:
        raise InputError(describe(error, within(error.errors()[0]["loc"][0]))) from None
    for variation in variations:
        learner, condition = variation.learner, variation.condition
        keys = learner.keys if learner else {}
        try:
            experiment = read(override(values, keys))
        except ValidationError as error:
            key = next(iter(error.errors()[0]["loc"]), None)
            place = within(key)
            if learner and key in (*keys, None, "model"):
                place = (*within("learners"), "learners", learner.name)
            raise InputError(describe(error, place)) from None
        if not experiment.slices:
            raise InputError(f"datasets.{dataset}: {WHICH_DATA}")
        if condition:
            place = (*within("conditions"), "conditions", condition.name)
            try:
                experiment = read(override(values, keys | condition.keys(experiment.budget)))
            except ValidationError as error:
                raise InputError(describe(error, place)) from None
            except ValueError as error:
                raise InputError(f"{'.'.join(place)}.batch: {error}") from None
        yield variation, experiment


def check_reference(reference: Arm, dataset: str, experiment: Experiment) -> None:
    strategies = [each.name for each in experiment.strategies if each.use != FULL]
    listed = {"strategy": strategies, "filter": experiment.filters}
    for kind, name in reference:
        if name not in listed[kind]:
            raise InputError(
                f"reference: data set '{dataset}' has no {kind} '{name}' to compare with: "
                f"{suggest(name, listed[kind])}"
            )
