"""Copy a model from the hub, or from its folder, to the results."""

from alqa.files import atomic
from alqa.tasks.hub import fetch_model
from alqa.workflow.preparation import FetchModel
from alqa.workflow.runner import working_on

with working_on(FetchModel) as work, atomic(work.job.model) as scratch:
    work.facts["revision"] = fetch_model(work.job.context.model(work.job.name), scratch)
