# Round 0, then score, select, annotate and train for each arm, seed and round.

from alqa.workflow.jobs.job import in_path
from alqa.workflow.jobs.runs import Trajectory
from alqa.workflow.jobs.rounds import Annotate, Score, ScoreStart, Select, Train
from alqa.workflow.jobs.start import Full, Start


def by_round(wildcards):
    """Of many runs, finish those under way first, so that few checkpoints are alive."""
    return int(wildcards.round) * (-1 if SESSION.allocation.has_few_runs else 1)


def submission(wildcards):
    """On a cluster, connected jobs of the same group are submitted together."""
    return "arm" if CONFIG.submit == "arm" else f"round-{wildcards.round}"


rule start:
    """Round 0. It is kept, with its model: making it again would rerun every arm."""
    input:
        inputs(Start),
    output:
        outputs(Start),
    log:
        log_file(Start),
    benchmark:
        benchmark_file(Start)
    priority: SHARED
    threads: threads_of(Start)
    resources:
        **resources(Start),
    params:
        command=command(Start),
    shell:
        RUN


rule score_start:
    """Round 1's evidence, which is shared and kept likewise."""
    input:
        inputs(ScoreStart),
    output:
        outputs(ScoreStart),
    log:
        log_file(ScoreStart),
    benchmark:
        benchmark_file(ScoreStart)
    priority: SHARED
    threads: threads_of(ScoreStart)
    resources:
        **resources(ScoreStart),
    params:
        command=command(ScoreStart),
    shell:
        RUN


rule score:
    """A later round's evidence."""
    input:
        inputs(Score),
    output:
        outputs(Score),
    log:
        log_file(Score),
    benchmark:
        benchmark_file(Score)
    priority: by_round
    group:
        submission
    threads: threads_of(Score)
    resources:
        **resources(Score),
    params:
        command=command(Score),
    shell:
        RUN


rule select:
    """Needs no model."""
    input:
        inputs(Select),
    output:
        outputs(Select),
    log:
        log_file(Select),
    benchmark:
        benchmark_file(Select)
    priority: by_round
    group:
        submission
    resources:
        **resources(Select),
    params:
        command=command(Select),
    shell:
        RUN


rule annotate:
    """The oracle labels the batch."""
    input:
        inputs(Annotate),
    output:
        outputs(Annotate),
    log:
        log_file(Annotate),
    priority: by_round
    group:
        submission
    resources:
        **resources(Annotate),
    params:
        command=command(Annotate),
    shell:
        RUN


rule train:
    """Its checkpoint lasts until the next round has used it."""
    input:
        inputs(Train),
    output:
        outputs(Train),
    log:
        log_file(Train),
    benchmark:
        benchmark_file(Train)
    priority: by_round
    group:
        submission
    threads: threads_of(Train)
    resources:
        **resources(Train),
    params:
        command=command(Train),
    shell:
        RUN


def last_rounds():
    """A pattern for the `study` wildcard that matches only in front of a data set's last round."""
    paths = [
        re.escape("/".join([name, *map(in_path, filter(None, setup))]))
        + f"/[^/]+/[^/]+/[^/]+/round-{each.budget.rounds}/"
        for name, workspace in STUDIES.items()
        for setup, each in workspace.study.experiments.items()
        if each.keep_last_checkpoint
    ]
    return f"(?={'|'.join(paths) or '(?!)'})[^/]+"


# The same, but the checkpoint stays, so that one more round costs one round.
use rule train as train_last with:
    output:
        outputs(Train, keep=True),
    wildcard_constraints:
        study=last_rounds(),


rule full:
    """The reference trained on the whole pool."""
    input:
        inputs(Full),
    output:
        outputs(Full),
    log:
        log_file(Full),
    benchmark:
        benchmark_file(Full)
    threads: threads_of(Full)
    resources:
        **resources(Full),
    params:
        command=command(Full),
    shell:
        RUN


rule trajectory:
    """All rounds in one job, where a round takes milliseconds."""
    input:
        inputs(Trajectory),
    output:
        outputs(Trajectory),
    log:
        log_file(Trajectory),
    benchmark:
        benchmark_file(Trajectory)
    resources:
        **resources(Trajectory),
    params:
        command=command(Trajectory),
    shell:
        RUN


ruleorder: full > train_last > train
