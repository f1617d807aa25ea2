description: >-
  All three tasks on tiny samples, with real pretrained models. The questions and the sentences
  are model-written. It shows the workflow, and says nothing about which strategy is best.
seeds: [0]

datasets:
  questions:
    task: qa
    model: distilbert/distilbert-base-cased-distilled-squad
    strategies: [random, margin]
    budget: {initial: 0, batch: 16, rounds: 2}
    training: {epochs: 3, learning_rate: 5e-5, batch_size: 4}
    split: {source: demo/qa, test: 60}
  sentences:
    task: translation
    model: google-t5/t5-small
    languages: [en, de]
    strategies: [random, huds]
    budget: {initial: 0, batch: 24, rounds: 2}
    training: {epochs: 3, learning_rate: 5e-4, batch_size: 8}
    scoring: {encoder: google/bert_uncased_L-2_H-128_A-2}
    split: {source: demo/translation, test: 40}
  digits:
    task: classification
    model: logistic_regression
    seeds: [0, 1, 2, 3, 4]
    strategies: [random, margin]
    budget: {initial: 10, batch: 2, rounds: 30}
    split: {source: digits/all, test: 600}
