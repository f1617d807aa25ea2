"""Copy a model from the hub, or from its folder, to the results."""

from alqa.core.files import atomic
from alqa.tasks.neural.hub import fetch_model
from alqa.workflow.execution.runner import working_on
from alqa.workflow.jobs.sources import FetchModel

with working_on(FetchModel) as work, atomic(work.job.model) as scratch:
    work.facts["revision"] = fetch_model(work.job.workspace.model(work.job.name), scratch)
