# The project's own paper, from the runs that are committed in a clone.

PAPER_READS = ["paper/*.py", "paper/text/*", "figures/*/*.csv", "figures/*/*.json"]
PAPER_READS += ["figures/*/runs/**/*.npz", "alqa/analysis/**/*.py", "alqa/analysis/**/*.csv"]


rule paper:
    """Fill in the paper's numbers, tables and figures, and typeset it. It trains nothing."""
    input:
        lambda _: sorted(path for pattern in PAPER_READS for path in HOME.glob(pattern)),
    output:
        CONFIG.results_dir / "paper.pdf",
    log:
        CONFIG.results_dir / "_paper.log",
    localrule: True
    conda:
        "../envs/jobs.yaml"
    resources:
        **figures.RESOURCES,
    params:
        python=SESSION.python,
        home=lambda _: HOME,
    shell:
        "PYTHONPATH={params.home:q} {params.python} -P -m paper {output:q}"
        " 2>&1 >{log:q} | tee -a {log:q} >&2"
