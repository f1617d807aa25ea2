# Set these for your cluster, here or with: --config partition=gpu account=lab
partition: null # by default the cluster's; with several, as in "gpu,cpu", Slurm picks one that fits
account: null

gpus: 1 # for each job that runs a model; 0 runs them on processors
threads: 4
max_minutes: 1440 # the partition's time limit; longer training resumes in its next attempt
submit: round # one submission a round, or "arm" for one for all rounds of a seed

studies: [lin2024, huds, classic]
