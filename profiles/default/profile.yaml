# Snakemake loads this profile by itself.
cores: all
keep-going: true # a failing arm or data set does not stop the others
rerun-incomplete: true
nolock: true # alqa holds a lock of its own, which ends with its process
rerun-triggers: mtime # edits are found by the fingerprints kept beside the results
