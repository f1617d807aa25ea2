# From predictions to metrics, and from those to tables and figures.

from alqa.workflow.plan import Collect, Draw


rule collect:
    """The small data files in the study's figures folder."""
    input:
        inputs(Collect),
    output:
        record(Collect),
        FIGURES / "metrics.csv",
        FIGURES / "comparison.csv",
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
        record(Draw),
        FIGURES / "report.html",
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
