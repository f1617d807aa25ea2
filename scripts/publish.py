"""Write a finished run's picks, test statistics and provenance beside the figures."""

from alqa.workflow.execution.runner import changed_meanwhile, working_on
from alqa.workflow.jobs.publish import Publish
from alqa.workflow.results.run_summary import summarise

with working_on(Publish) as work:
    job = work.job
    run = summarise(job)
    if not run or len(run.about.rounds) <= job.rounds:
        raise changed_meanwhile()
    work.facts["file"] = run.write(job.place_in(job.workspace.figures)).name
