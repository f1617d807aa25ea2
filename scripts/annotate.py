"""Have the oracle label a round's batch."""

from alqa.loop.outputs import read_rows, write_labels
from alqa.workflow.execution.runner import working_on
from alqa.workflow.jobs.rounds import Annotate

with working_on(Annotate) as work:
    job = work.job
    this = job.round_on(job.split.examples("pool"), [])
    labels = job.oracle(this, read_rows(job.select.picks))
    work.facts["warnings"] = write_labels(job.labels_file, this.pool, labels)
