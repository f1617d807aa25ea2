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
        lambda _: [path for study in STUDIES.values() for path in targets(study)],
    localrule: True


onstart:
    with one_line_errors():
        SESSION.start()


onerror:
    with one_line_errors():
        SESSION.fail()


onsuccess:
    SESSION.succeed()
