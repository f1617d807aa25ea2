description: >-
  Azeemi, Qazi and Raza, To Label or Not to Label: Hybrid Active Learning for Neural Machine
  Translation (2025), in full, with the settings of its preprint. It needs a cluster.
paper: azeemi2025
task: translation
model: facebook/bart-base
languages: [en, de]
seeds: [0, 1, 2]
strategies:
  - random
  - nsp
  - idds
  - huds # rescaled, as the paper's summary page has it
  - {name: huds-unscaled, use: huds, rescale: false} # as its preprint has it
keep_last_checkpoint: false
pretraining:
  data: {source: wmt14/de-en/train}
  training: {epochs: 1, learning_rate: 3e-5, batch_size: 32}
budget: {initial: 50, batch: 1000, rounds: 10, unit: sentences} # 50 is a guess
scoring: {candidates: 20000}
training:
  preset: plain
  epochs: 6 # a guess
  min_updates: 350 # a guess
  learning_rate: 2e-5
  warmup: 0.1
  batch_size: 16
  weight_decay: 0.028
  max_grad_norm: 0.28
own_pooling: false
generation: {beams: 4, by_sentence: false, add_characters: false, reuse: false} # whole lines, and the model's own tokens
pool_repeats: drop_exact

datasets:
  medical: &medical
    pool: {source: multi_domain/medical/train}
    test: {source: multi_domain/medical/dev}
  it: &it
    pool: {source: multi_domain/it/train}
    test: {source: multi_domain/it/dev}
  law: &law
    pool: {source: multi_domain/law/train}
    test: {source: multi_domain/law/dev}
  iwslt:
    languages: [en, fr]
    pretraining: {data: {source: wmt14/fr-en/train}}
    pool: {source: iwslt/train}
    test: {source: iwslt/dev}
  it-5000: {<<: *it, budget: {batch: 5000}}
  medical-lambda:
    <<: *medical
    budget: &one_round {rounds: 1}
    strategies: &sweep
      - random
      - {name: huds-unscaled, use: huds, rescale: false, sweep: {weight: [0.1, 0.3, 0.5, 0.7, 0.9]}}
  it-lambda: {<<: *it, budget: *one_round, strategies: *sweep}
  law-lambda: {<<: *law, budget: *one_round, strategies: *sweep}
