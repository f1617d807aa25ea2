description: >-
  The comparison of Azeemi, Qazi and Raza on medical text, English to German and counted in sentences,
  at a size for two cores. T5-small stands in for their BART, and a round labels 200 sentences, not
  1,000.
paper: azeemi2025
task: translation
model: google-t5/t5-small
languages: [en, de]
seeds: [0, 1, 2]
strategies:
  - random
  - nsp
  - idds
  - huds # rescaled, as the paper's summary page has it
  - {name: huds-unscaled, use: huds, rescale: false} # as its preprint has it
budget: {initial: 0, batch: 200, rounds: 3, unit: sentences}
scoring: {candidates: 1000}
training: {preset: plain, epochs: 3, learning_rate: 3e-4, batch_size: 8} # the rate is from learners-medical.yaml
pool_per_seed: 2500
precision: int8
int8_form: avx2
keep_last_checkpoint: false
own_pooling: false
generation: {by_sentence: false, add_characters: false, reuse: false} # whole lines, and the model's own tokens
pool_repeats: drop_exact
datasets:
  medical:
    pool: {source: multi_domain/medical/opus_sample}
    test: {source: multi_domain/medical/test, sample: 500}
