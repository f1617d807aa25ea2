"""Reads and checks the studies, and turns a kind of job into the parts of a rule."""

import re
from pathlib import Path

from alqa.errors import one_line_errors
from alqa.workflow import checks, hooks, plan, runner
from alqa.workflow.context import contexts

OUTDATED = set()
with one_line_errors():
    STUDIES = contexts(config)
    if workflow.is_main_process:
        for study in STUDIES.values():
            checks.check_study(study)
            OUTDATED.update(plan.outdated(study))

RESULTS = Path(str(config["results_dir"])).expanduser() / "{study}"
FIGURES = Path(str(config["figures_dir"])).expanduser() / "{study}"
MODEL_THREADS = config["threads"] or workflow.cores

# All that a script prints goes to its log; progress and errors reach the terminal too.
RUN = "{params.command} 2>&1 >>{log:q} | tee -a {log:q} >&2"


wildcard_constraints:
    study="|".join(map(re.escape, STUDIES)),
    dataset="[^/_][^/]*",
    strategy="[^/_][^/]*",
    filter="[a-z_]+",
    seed=r"\d+|any",
    round=r"\d+",
    name="[a-z]+",
    key="[A-Za-z0-9-]+",


def job(kind, wildcards):
    return kind.from_wildcards(STUDIES[wildcards.study], wildcards)


def inputs(kind):
    def files(wildcards):
        this = job(kind, wildcards)
        # As --forcerun would. Snakemake's own triggers are lost with .snakemake/; records are not.
        if this in OUTDATED:
            workflow.dag.forcefiles.add(str(this.record))
        return this.inputs()

    return files


def command(kind):
    return lambda wildcards: runner.command(job(kind, wildcards), wildcards)


def file(kind, name):
    return str(RESULTS / kind.FOLDER / name)


def record(kind):
    return file(kind, f"{kind.NAME}.json")


def log_file(kind):
    return file(kind, f"{kind.NAME}.log")


def benchmark_file(kind):
    return file(kind, f"{kind.NAME}.benchmark.tsv")
