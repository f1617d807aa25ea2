"""Make a data set's pool and test set."""

from alqa.core import examples
from alqa.data.splits import pool_and_test
from alqa.workflow.config.checks import check_pool
from alqa.workflow.execution.runner import working_on
from alqa.workflow.jobs.sources import SplitData

with working_on(SplitData) as work:
    job = work.job
    sources = [examples.read(source.examples) for source in job.sources]
    pool, test, facts = pool_and_test(job.task, sources)
    work.facts = check_pool(job, pool, facts)
    examples.write(job.examples("pool"), pool.schema, [pool])
    examples.write(job.examples("test"), test.schema, [test])
