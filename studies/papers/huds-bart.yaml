description: >-
  A check that the study huds runs on BART's real weights: its pretraining, and one round of each
  strategy, on a few hundred sentences. That is too few to learn German, so its scores compare nothing.
extends: huds
only: [medical]
paper: null
seeds: [0]
pretraining:
  data: {source: wmt14/de-en/validation, sample: 256}
budget: {initial: 16, batch: 16, rounds: 1}
scoring: {candidates: 64}
training: {epochs: 1, min_updates: 2}
datasets:
  medical:
    pool: {source: multi_domain/medical/opus_sample, sample: 128}
    test: {source: multi_domain/medical/dev, sample: 24}
