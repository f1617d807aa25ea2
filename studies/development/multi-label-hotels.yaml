description: >-
  Several classes for a text: which strategy to recommend, and what the classes' names add,
  on requests to a hotel with 40 intents (Casanueva et al. 2022). `logistic` is a logistic
  regression for each class, on the embeddings alone. This is development data.
task: text_classification
multi_label: true
model: sentence-transformers/all-MiniLM-L6-v2
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
budget: {initial: 0, batch: [8, 24, 32, 64, 128]}
precision: int8
int8_form: avx2
classes: ../classes/hotels.yml
pool: {source: multi_label/hotels/pool}
test: {source: multi_label/hotels/test}
pool_per_seed: 600
datasets:
  strategies:
    strategies: [random, margin, least_confidence, badge, gradient_herding, uncertainty_herding, bait]
  learners:
    strategies: [random]
    learners:
      - {name: default}
      - {name: labels-only, use: frozen}
      - {name: logistic, classifier: sklearn.linear_model.LogisticRegression, C: 300}
