"""Tokenise a data set's pool and test set."""

from alqa.core import examples
from alqa.loop.outputs import write_tokens
from alqa.workflow.execution.runner import working_on
from alqa.workflow.jobs.preparation import Tokenise

with working_on(Tokenise) as work:
    job = work.job
    encode = job.task.load_encoder(job.fetched.model if job.task.learner.uses_model else None)
    for part in ("pool", "test"):
        write_tokens(job.examples(part), examples.read(job.split.examples(part)), encode)
    if coverage := job.task.coverage:
        work.facts["surveys"] = {
            part: coverage.count(examples.read(job.examples(part)), job.fetched.model)
            for part in ("pool", "test")
        }
        work.facts["warnings"] = job.warnings(work.facts)
