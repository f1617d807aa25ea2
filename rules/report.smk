# From predictions to a file a run, and from those to metrics, tables and figures.

from alqa.workflow.jobs.report import Collect, Draw
from alqa.workflow.jobs.publish import Publish


rule publish:
    """As soon as a run has finished, so that a study that is cut short loses none."""
    input:
        inputs(Publish),
    output:
        outputs(Publish),
    log:
        log_file(Publish),
    priority: FIRST
    localrule: True
    params:
        command=command(Publish),
    shell:
        RUN


rule collect:
    """The small data files in the study's figures folder."""
    input:
        inputs(Collect),
    output:
        outputs(Collect),
    log:
        log_file(Collect),
    benchmark:
        benchmark_file(Collect)
    resources:
        **resources(Collect),
    params:
        command=command(Collect),
    shell:
        RUN


rule draw:
    """Reads those files alone."""
    input:
        inputs(Draw),
    output:
        outputs(Draw),
    log:
        log_file(Draw),
    benchmark:
        benchmark_file(Draw)
    resources:
        **resources(Draw),
    params:
        command=command(Draw),
    shell:
        RUN
