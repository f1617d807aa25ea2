"""The reference: train on the whole pool, and predict the test set."""

from dataclasses import replace

from alqa.core import examples
from alqa.loop.outputs import write_predictions
from alqa.loop.training import train
from alqa.workflow.execution.runner import working_on
from alqa.workflow.jobs.start import Full

with working_on(Full) as work:
    job = work.job
    this = job.round_on(job.tokens.examples("pool"), [])
    learner = train(replace(this, labelled=this.rest), job.starting_model, resume=work.resume)
    write_predictions(job.folder, learner, examples.read(job.tokens.examples("test")))
