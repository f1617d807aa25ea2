"""Count the test examples that a model meets in pretraining."""

from alqa.core import examples
from alqa.data.splits import leaks, narrow, warnings
from alqa.workflow.execution.runner import working_on
from alqa.workflow.jobs.pretraining import FindLeaks

with working_on(FindLeaks) as work:
    job = work.job
    seen = narrow(examples.read(job.pretrain.source.examples), job.pretrain.pretraining.data)
    test = examples.read(job.split.examples("test"))
    work.facts["warnings"] = warnings(leaks(seen, test, job.task, "the pretraining data"), test)
