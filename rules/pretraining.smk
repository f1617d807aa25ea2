# Training the starting model on another domain, once for the data sets that share it.

from alqa.workflow.jobs.pretraining import FindLeaks, Pretrain, TokenisePretraining


rule tokenise_pretraining:
    """The pretraining data as tokens."""
    input:
        inputs(TokenisePretraining),
    output:
        outputs(TokenisePretraining),
    log:
        log_file(TokenisePretraining),
    benchmark:
        benchmark_file(TokenisePretraining)
    priority: FIRST
    threads: threads_of(TokenisePretraining)
    resources:
        **resources(TokenisePretraining),
    params:
        command=command(TokenisePretraining),
    shell:
        RUN


rule find_leaks:
    """Warns where the test set is among that data."""
    input:
        inputs(FindLeaks),
    output:
        outputs(FindLeaks),
    log:
        log_file(FindLeaks),
    priority: FIRST
    resources:
        **resources(FindLeaks),
    params:
        command=command(FindLeaks),
    shell:
        RUN


rule pretrain:
    """Resumes after a time limit or a crash."""
    input:
        inputs(Pretrain),
    output:
        outputs(Pretrain),
    log:
        log_file(Pretrain),
    benchmark:
        benchmark_file(Pretrain)
    priority: SHARED
    threads: threads_of(Pretrain)
    resources:
        **resources(Pretrain),
    params:
        command=command(Pretrain),
    shell:
        RUN
