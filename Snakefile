from snakemake.utils import min_version

from alqa.core.files import HOME

min_version("9.27")


configfile: f"{HOME}/config.yaml"


include: "rules/common.smk"


rule all:
    input:
        finished_studies,
    localrule: True


include: "rules/data.smk"
include: "rules/pretraining.smk"
include: "rules/rounds.smk"
include: "rules/report.smk"


if (HOME / "paper").is_dir() and not SESSION.is_module:  # Only a clone has the paper.

    include: "rules/paper.smk"
