"""Tokenise the data that a model is pretrained on."""

from alqa.core import examples
from alqa.data.splits import check_labels, narrow
from alqa.loop.outputs import write_tokens
from alqa.workflow.execution.runner import working_on
from alqa.workflow.jobs.pretraining import TokenisePretraining

with working_on(TokenisePretraining) as work:
    job = work.job
    table = narrow(examples.read(job.source.examples), job.pretraining.data)
    check_labels(table, job.pretraining.data, job.task)
    write_tokens(job.tokens, table, job.task.load_encoder(job.fetched.model))
