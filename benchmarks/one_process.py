"""one_process.py STUDY FIGURES: a study's steps with no workflow, no files between them and one
import of the libraries. It prints each run's last predictions, and draws the report in FIGURES.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from alqa.analysis.report import draw
from alqa.core import examples
from alqa.data.loading import store
from alqa.data.splits import pool_and_test
from alqa.loop.rounds import Stopwatch, whole_run
from alqa.loop.training import StartingModel
from alqa.tasks.neural.hub import folder_of
from alqa.workflow.config.study import load_study
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.jobs.publish import runs

study, figures = map(Path, sys.argv[1:])
workspace = Workspace(load_study(study), Path("data"), Path(), Path())
(task,) = workspace.tasks.values()
model = folder_of(task.experiment.model)
last_predictions = {}
with TemporaryDirectory() as folder:
    (part,) = task.experiment.slices
    store(workspace.source(part.source, task), path := Path(folder, "examples.arrow"))
    pool, test = map(task.load_encoder(model), pool_and_test(task, [examples.read(path)])[:2])
    for run in runs(workspace):
        start = StartingModel(task, model, run.seed_value)
        for _, learner in whole_run(start, pool, run.selector, run.seed_value, Stopwatch()):
            last_predictions[run.seed] = learner.predict(test)
draw(figures)
print(json.dumps(last_predictions))
