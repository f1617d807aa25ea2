description: >-
  The default learner beside published results on intents with five and ten labels to a class, on the
  whole test sets. It trains on the files that those papers use (Zhang et al. 2021), and on as many
  labels that it picks from the whole pool. It is told the classes' names, and where it picks, it also
  learns from the pool's unlabelled texts.
task: text_classification
model: sentence-transformers/all-MiniLM-L6-v2
precision: int8
int8_form: avx2
# The papers' files stay whole, and training on one draws nothing.
seeds: [0]
strategies: [full]
budget: {initial: 0, batch: [1]}
pool_repeats: keep

datasets:
  banking77-5: &banking77
    classes: ../classes/banking77.yml
    pool: {source: intents/banking77/5-shot}
    test: {source: intents/banking77/test}
  banking77-10:
    <<: *banking77
    pool: {source: intents/banking77/10-shot}
  banking77:
    <<: [*banking77, &picked {seeds: [0, 1, 2], strategies: [random, recommended, full], pool_repeats: drop}]
    budget: {batch: [77, 77, 77, 154, 385]}
    pool: {source: intents/banking77/pool}

  clinc150_balanced-5: &clinc150
    classes: ../classes/clinc150.yml
    pool: {source: intents/clinc150_balanced/5-shot}
    test: {source: intents/clinc150_balanced/test}
  clinc150_balanced-10:
    <<: *clinc150
    pool: {source: intents/clinc150_balanced/10-shot}
  clinc150_balanced:
    <<: [*clinc150, *picked]
    budget: {batch: [150, 150, 150, 300, 750]}
    pool: {source: intents/clinc150_balanced/pool}

  hwu64-5: &hwu64
    classes: ../classes/hwu64.yml
    pool: {source: intents/hwu64/5-shot}
    test: {source: intents/hwu64/test}
  hwu64-10:
    <<: *hwu64
    pool: {source: intents/hwu64/10-shot}
  hwu64:
    <<: [*hwu64, *picked]
    budget: {batch: [64, 64, 64, 128, 320]}
    pool: {source: intents/hwu64/pool}
