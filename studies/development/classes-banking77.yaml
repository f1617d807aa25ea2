description: >-
  What the classes' names and the unlabelled pool add to logistic regression, on a bank's 77
  intents (Casanueva et al. 2020). In `only-20`, 57 of the classes that the learner is told of never
  occur. `encoders` compares larger encoders. This is development data.
task: text_classification
model: sentence-transformers/all-MiniLM-L6-v2
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
strategies: [random, uncertainty_herding]
budget: {initial: 0, batch: [8, 24, 68, 28, 72, 200, 112, 288]}
precision: int8
int8_form: avx2
classes: ../classes/banking77.yml
learners:
  - {name: frozen, use: frozen}
  - {name: names-and-pool}
  - {name: names, training: {unlabelled_texts: 0}}
  - {name: pool, training: {class_names: false}}
datasets:
  banking77:
    pool: {source: intents/banking77/pool}
    test: {source: intents/banking77/test, sample: 1000}
    pool_per_seed: 4000
  only-20: # Both files are sorted by class.
    pool: {source: intents/banking77/pool, first: 2511}
    test: {source: intents/banking77/test, first: 800}
    pool_per_seed: 1500
    budget: {batch: [8, 24, 96, 384]}
    learners:
      - {name: frozen, use: frozen}
      - {name: names-and-pool}
  encoders:
    pool: {source: intents/banking77/pool, sample: 3000}
    test: {source: intents/banking77/test, sample: 1000}
    pool_per_seed: 2000
    budget: {batch: [100, 100]}
    learners:
      - {name: minilm-l6}
      - {name: minilm-l12, model: sentence-transformers/all-MiniLM-L12-v2}
      - {name: mpnet, model: sentence-transformers/all-mpnet-base-v2}
