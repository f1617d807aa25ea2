"""trial.py OUT PRECISION…: takes every task through one round, and writes what its model then says.

It makes its models in the current folder.
"""

import sys
from pathlib import Path

from alqa.core import examples
from alqa.core.learner import Arrays
from alqa.core.task import Task
from alqa.data.loading import store
from alqa.data.splits import pool_and_test
from alqa.loop.outputs import write_arrays
from alqa.loop.round import Round
from alqa.loop.rounds import Stopwatch, whole_run
from alqa.loop.scoring import score
from alqa.loop.selection import Selector
from alqa.loop.training import StartingModel
from alqa.tasks.neural import tiny_models
from alqa.workflow.config.files import read_study
from alqa.workflow.config.study import study_of
from alqa.workflow.config.workspace import Workspace

STUDY = Path(__file__).with_suffix(".yaml")


def one_round(workspace: Workspace, task: Task) -> Arrays:
    experiment, path = task.experiment, Path("examples.arrow")
    store(workspace.source(experiment.slices[0].source, task), path)
    pool = pool_and_test(task, [examples.read(path)])[0]
    model = Path(experiment.model) if task.learner.uses_model else None
    if model and task.learner.encoder:
        pool = task.load_encoder(model)(pool)
    selector = Selector(experiment.strategies[0], "none", workspace.folder)
    *_, (picks, learner) = whole_run(StartingModel(task, model, 0), pool, selector, 0, Stopwatch())
    this = Round(experiment, pool, picks.rows, 0, 1)
    first = next(iter(task.learner.passes))
    return score(learner, first, this, {}) | score(learner, "predictions", this, {})


def main(out: str, *precisions: str) -> None:
    tiny_models.save_encoder(Path("encoder"))
    tiny_models.save_translator(Path("translator"))
    found: Arrays = {}
    for precision in precisions:
        study = study_of(read_study(STUDY)[0] | {"precision": precision}, STUDY)
        workspace = Workspace(study, Path(), Path(), Path())
        for setup, task in workspace.tasks.items():
            if precision == precisions[0] or "precision" in task.learner.settings:
                print(f"{setup.dataset} in {precision}", flush=True)
                arrays = one_round(workspace, task)
                found |= {f"{setup.dataset} in {precision}:{key}": arrays[key] for key in arrays}
    write_arrays(Path(out), found)


if __name__ == "__main__":
    main(*sys.argv[1:])
