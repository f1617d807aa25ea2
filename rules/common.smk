# Reads and checks the studies, and turns a kind of job into the parts of a rule.

import re

from alqa.core.errors import one_line_errors
from alqa.workflow.execution import cluster, runner
from alqa.workflow.execution.session import Session
from alqa.workflow.jobs.report import targets

with one_line_errors():
    SESSION = Session(workflow, config)
CONFIG, STUDIES = SESSION.config, SESSION.studies

RESULTS = CONFIG.results_dir / "{study}"

FIRST = 1_000_000  # a priority above that of any round
SHARED = FIRST - 1  # for what the runs wait for, once the data is ready

# All that a script prints goes to its log. Without the bar, progress and errors show too.
RUN = "{params.command} " + (
    ">>{log:q} 2>&1" if SESSION.shows_bar else "2>&1 >>{log:q} | tee -a {log:q} >&2"
)


wildcard_constraints:
    study="|".join(map(re.escape, STUDIES)),
    dataset="[^/_][^/]*",
    setup="[^/_][^/]*(?:/[^/_][^/]*)?",
    store="_data(?:-[0-9a-f]+)?",
    strategy="[^/_][^/]*",
    filter="[a-z_]+",
    seed=r"\d+|any",
    round=r"\d+",
    name="[a-z_]+",
    key="[A-Za-z0-9-]+",


def job(kind, wildcards):
    return kind.from_wildcards(STUDIES[wildcards.study], wildcards)


def inputs(kind):
    def files(wildcards):
        this = job(kind, wildcards)
        SESSION.force_if_outdated(this)
        return this.inputs()

    return files


def command(kind):
    def text(wildcards):
        this = job(kind, wildcards)
        return runner.command(
            this, wildcards, bool(CONFIG.submit and CONFIG.gpus and this.runs_model)
        )

    return text


def threads_of(kind):
    return CONFIG.threads or (lambda wildcards: SESSION.allocation.threads(job(kind, wildcards)))


def resources(kind):
    """On a cluster: time, memory and GPUs, and where to send the job."""
    if not CONFIG.submit:
        return {}

    def sized(name):
        return lambda wildcards, attempt: cluster.resource(
            name, job(kind, wildcards), attempt, CONFIG
        )

    return {name: sized(name) for name in ("runtime", "mem_mb", "gpu")} | cluster.places(CONFIG)


def file(kind, name):
    return str(RESULTS / kind.FOLDER / name)


def outputs(kind, keep=False):
    """The record first."""

    def flagged(name):
        path = directory(file(kind, name)) if name.endswith("/") else file(kind, name)
        return temp(path) if name in kind.TEMPORARY and not keep else path

    return [file(kind, f"{kind.NAME}.json"), *map(flagged, kind.OUTPUTS)]


def log_file(kind):
    return file(kind, f"{kind.NAME}.log")


def benchmark_file(kind):
    return file(kind, f"{kind.NAME}.benchmark.tsv")
