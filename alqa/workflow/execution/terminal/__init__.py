"""What a run shows while it works: one bar, or a few lines, in place of Snakemake's log."""
