"""Run one pass of the last round's model over the unlabelled pool."""

from alqa.loop.outputs import read_arrays, write_arrays
from alqa.loop.scoring import score
from alqa.workflow.execution.runner import working_on
from alqa.workflow.jobs.rounds import Score, ScoreStart, Scoring

kinds: tuple[type[Scoring], ...] = (Score, ScoreStart)
with working_on(*kinds) as work:
    job = work.job
    this = job.round_on(job.tokens.examples("pool"), job.earlier_labels)
    learner = job.starting_model.load(job.last_trained.checkpoint)
    earlier = read_arrays(each.evidence for each in job.earlier_passes)
    write_arrays(job.evidence, score(learner, job.pass_name, this, earlier))
