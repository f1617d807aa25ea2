"""The log that all labelling commands write to, and the warnings that several of them give."""

import logging

from alqa.core.errors import counted
from alqa.core.items import NO_ANSWER
from alqa.core.task import Task

log = logging.getLogger("alqa")

FEW_GROUPS = 20
"""With fewer, a bootstrap's interval is too narrow, and a calibration is mostly noise."""
FEWEST_TO_VARY = 10
"""Fewer predictions may well be all the same."""


def shown(answer: str) -> str:
    return f"{answer!r:.60}" if answer else NO_ANSWER


def groups_noun(task: Task) -> str:
    return task.noun if task.grouping == "id" else f"{task.grouping}s"


def warn_of_few(groups: int, task: Task) -> None:
    if groups < FEW_GROUPS:
        few = counted(groups, f"distinct {groups_noun(task).removesuffix('s')}")
        log.warning("warning: intervals are unreliable with only %s", few)


def warn_if_constant(predictions: list[str], task: Task) -> None:
    if len(predictions) >= FEWEST_TO_VARY and len(set(predictions)) == 1:
        log.warning(
            f"warning: the model gives the same answer, {shown(predictions[0])}, for all "
            f"{len(predictions):,} {task.noun}: it needs more labels of other kinds, or a starting "
            "model that was trained for the task"
        )
