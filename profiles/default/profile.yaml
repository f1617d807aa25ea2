# Snakemake loads this profile by itself.
cores: all
keep-going: true # a failing arm or data set does not stop the others

# A job is finished when its record exists, and outdated when the fingerprint in it differs.
# That replaces what Snakemake keeps in .snakemake/, which a crash or a move leaves wrong.
rerun-triggers: mtime
ignore-incomplete: true
keep-incomplete: true
nolock: true # alqa's own lock ends with its process
