description: >-
  A first real study: sorting a bank's customer queries into 77 intents (Casanueva et al. 2020).
  This is development data.
task: text_classification
classes: ../classes/banking77.yml
seeds: [0, 1, 2, 3, 4]
strategies: [random, margin, recommended]
budget: {initial: 0, batch: [50, 50, 100, 200, 400]}
pool_per_seed: 3000
datasets:
  banking77:
    pool: {source: intents/banking77/pool}
    test: {source: intents/banking77/test}
