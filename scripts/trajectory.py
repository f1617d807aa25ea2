"""Run all rounds of one seed of one arm."""

from alqa.core import examples
from alqa.loop.rounds import Stopwatch, whole_run
from alqa.loop.trajectory import write_trajectory
from alqa.workflow.execution.runner import working_on
from alqa.workflow.jobs.runs import Trajectory

with working_on(Trajectory) as work:
    job = work.job
    parts = {part: examples.read(job.tokens.examples(part)) for part in ("pool", "test")}
    seconds = work.facts["steps"] = Stopwatch()
    rounds = whole_run(job.starting_model, parts["pool"], job.selector, job.seed_value, seconds)
    write_trajectory(job.folder, rounds, job.task, parts)
