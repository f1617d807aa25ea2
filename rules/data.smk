# From sources to tokens. These go first, so that bad input shows before any training.

from alqa.workflow.jobs.preparation import Cache, Embed, Tokenise
from alqa.workflow.jobs.sources import FetchModel, FetchSource, SplitData


rule fetch_source:
    """Local, because compute nodes may have no network."""
    input:
        inputs(FetchSource),
    output:
        outputs(FetchSource),
    log:
        log_file(FetchSource),
    priority: FIRST + 1
    localrule: True
    params:
        command=command(FetchSource),
    shell:
        RUN


rule fetch_model:
    """Local too."""
    input:
        inputs(FetchModel),
    output:
        outputs(FetchModel),
    log:
        log_file(FetchModel),
    priority: FIRST + 1
    localrule: True
    params:
        command=command(FetchModel),
    shell:
        RUN


rule split:
    """A data set's pool and test set."""
    input:
        inputs(SplitData),
    output:
        outputs(SplitData),
    log:
        log_file(SplitData),
    priority: FIRST + 1
    resources:
        **resources(SplitData),
    params:
        command=command(SplitData),
    shell:
        RUN


rule tokenise:
    """Once for all arms."""
    input:
        inputs(Tokenise),
    output:
        outputs(Tokenise),
    log:
        log_file(Tokenise),
    benchmark:
        benchmark_file(Tokenise)
    priority: FIRST
    threads: threads_of(Tokenise)
    resources:
        **resources(Tokenise),
    params:
        command=command(Tokenise),
    shell:
        RUN


rule embed:
    """Sentence embeddings from a frozen encoder."""
    input:
        inputs(Embed),
    output:
        outputs(Embed),
    log:
        log_file(Embed),
    benchmark:
        benchmark_file(Embed)
    priority: FIRST
    threads: threads_of(Embed)
    resources:
        **resources(Embed),
    params:
        command=command(Embed),
    shell:
        RUN


rule cache:
    """With training.top_layers: what the frozen layers make of the pool and the test set."""
    input:
        inputs(Cache),
    output:
        outputs(Cache),
    log:
        log_file(Cache),
    benchmark:
        benchmark_file(Cache)
    priority: FIRST
    threads: threads_of(Cache)
    resources:
        **resources(Cache),
    params:
        command=command(Cache),
    shell:
        RUN
