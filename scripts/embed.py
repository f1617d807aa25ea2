"""Embed a pool with a frozen encoder, once for all rounds."""

from pkgutil import resolve_name

import numpy as np

from alqa.core import examples
from alqa.core.files import atomic
from alqa.workflow.execution.runner import working_on
from alqa.workflow.jobs.preparation import Embed

with working_on(Embed) as work, atomic(work.job.embeddings) as scratch:
    job = work.job
    pool = examples.read(job.split.examples("pool"))
    np.save(
        scratch, resolve_name(str(job.task.learner.embed))(pool, job.experiment, job.encoder.model)
    )
