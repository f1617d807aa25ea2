description: >-
  Which strategy to recommend for the learner that knows the classes' names and the pool: on a
  bank's 77 intents (Casanueva et al. 2020), and on abstracts of which 45 in 1,702 were included in a
  systematic review (Kitchenham et al. 2010). `batches` asks whether it pays to train again after
  every label, or every fourth. This is development data.
task: text_classification
model: sentence-transformers/all-MiniLM-L6-v2
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
strategies: [random, margin, badge, gradient_herding, uncertainty_herding, bait, anchoral]
budget: {initial: 0, batch: [8, 24, 32, 64, 128, 256]}
precision: int8
int8_form: avx2
datasets:
  banking77:
    classes: ../classes/banking77.yml
    pool: {source: intents/banking77/pool}
    test: {source: intents/banking77/test, sample: 1000}
    pool_per_seed: 2000
  kitchenham:
    classes: [include, exclude]
    metric: macro_f1
    max_tokens: 256
    split: {source: rare/kitchenham, test: 700}
    budget: {batch: [8, 8, 16, 32, 64, 128]}
  batches:
    classes: ../classes/banking77.yml
    pool: {source: intents/banking77/pool}
    test: {source: intents/banking77/test, sample: 1000}
    pool_per_seed: 2000
    strategies: [random, uncertainty_herding]
    budget: {batch: 32, rounds: 2}
    conditions:
      - {name: batch-32}
      - {name: batch-4, batch: 4}
      - {name: batch-1, batch: 1}
