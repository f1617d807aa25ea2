from snakemake.utils import min_version

min_version("9.27")


configfile: f"{workflow.basedir}/config.yaml"


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/pretraining.smk"
include: "rules/rounds.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        lambda _: [path for study in STUDIES.values() for path in plan.targets(study)],
    localrule: True


onstart:
    with one_line_errors():
        hooks.start(STUDIES.values())


onerror:
    hooks.report_after_failure(STUDIES.values())
    if CLOSED_BY_CALLER not in os.environ:
        hooks.show_failures(STUDIES.values())


onsuccess:
    if not workflow.storage_settings.notemp:
        hooks.sweep(STUDIES.values())
    if CLOSED_BY_CALLER not in os.environ:
        hooks.show_results(STUDIES.values())
