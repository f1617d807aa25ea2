"""Fetch a source if it is not at hand, and store its examples."""

from alqa.data.loading import store
from alqa.workflow.execution.runner import working_on
from alqa.workflow.jobs.sources import FetchSource

with working_on(FetchSource) as work:
    work.facts = store(work.job.source, work.job.examples)
