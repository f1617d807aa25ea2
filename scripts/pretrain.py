"""Train the starting model on data from another domain."""

from alqa.core import examples
from alqa.core.plugins import named_by
from alqa.loop.outputs import write_model
from alqa.workflow.execution.runner import check_still_wanted, working_on
from alqa.workflow.jobs.pretraining import Pretrain

with working_on(Pretrain) as work:
    job, pretraining = work.job, work.job.pretraining
    check_still_wanted(job)
    learner = job.task.load_learner(job.fetched.model, None, pretraining.seed)
    resume = named_by(learner.fit, {"resume": work.resume})
    learner.fit(examples.read(job.tokens), pretraining.training, pretraining.seed, **resume)
    write_model(job.model, learner)
