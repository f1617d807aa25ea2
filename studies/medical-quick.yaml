description: >-
  One seed of adapting T5-small to real medical text, English to German, in under half an hour
  on two cores. It shows that training helps; one seed cannot show which strategy is best.
task: translation
model: google-t5/t5-small
languages: [en, de]
seeds: [0]
strategies: [random, nsp, idds, huds]
budget: {initial: 0, batch: 1200, rounds: 2, unit: words}
scoring: {candidates: 400}
training: {epochs: 3, learning_rate: 3e-4, batch_size: 8}
datasets:
  medical:
    pool: {source: multi_domain/medical/dev, sample: 1000}
    test: {source: multi_domain/medical/test, sample: 300}
