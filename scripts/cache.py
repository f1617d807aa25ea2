"""Run the frozen layers over a data set, once for all rounds."""

from typing import cast

from alqa.core import examples
from alqa.core.learner import CachingLearner
from alqa.workflow.execution.runner import working_on
from alqa.workflow.jobs.preparation import Cache

with working_on(Cache) as work:
    job = work.job
    learner = cast(CachingLearner, job.task.load_learner(job.base.model, None, seed=0))
    tables = [examples.read(job.tokens.examples(part)) for part in ("pool", "test")]
    learner.write_cache(tables, job.activations)
