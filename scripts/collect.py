"""Compare the arms, and write the study's data files."""

from alqa.workflow.config.checks import naming
from alqa.workflow.execution.runner import changed_meanwhile, working_on
from alqa.workflow.jobs.report import Collect
from alqa.workflow.results.data_files import DATA_FILES, Collection

with working_on(Collect) as work:
    workspace = work.job.workspace
    collection = Collection(workspace)
    if collection.missing:
        with naming(workspace, collection.missing[0]["dataset"]):
            raise changed_meanwhile()
    collection.write(workspace.figures)
    collection.remove_duplicate_runs()
    work.facts = work.job.checksums(DATA_FILES)
