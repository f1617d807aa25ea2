description: >-
  One seed of adapting T5-small to real medical text, English to German, in under half an hour
  on two cores. One seed cannot show which strategy is best.
task: translation
model: google-t5/t5-small
languages: [en, de]
seeds: [0]
strategies: [random, huds]
budget: {initial: 0, batch: 7500, rounds: 2, unit: words}
scoring: {candidates: 1000}
training: {epochs: 1, learning_rate: 3e-4, batch_size: 16} # from medical-rate.yaml
datasets:
  medical:
    pool: {source: multi_domain/medical/dev}
    test: {source: multi_domain/medical/test, sample: 300}
