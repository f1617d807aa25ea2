description: >-
  The pretraining of Lin's thesis at a size for two cores: RoBERTa-base, for one epoch on a tenth of
  SQuAD. Round 0 is its F1 with no labels, on SQuAD and on the thesis's BioASQ and DROP test sets.
task: qa
model: FacebookAI/roberta-base
seeds: [0]
strategies: [random]
pretraining:
  data: {source: mrqa/sample/SQuAD-train}
  training: {epochs: 1, learning_rate: 3e-5, batch_size: 8}
# Only round 0 matters here, but a study needs one round. So that one is tiny.
budget: {initial: 0, batch: 8, rounds: 1}
training: {preset: plain, epochs: 1}
reading: {first_listed_span: true}
keep_last_checkpoint: false
windows: {length: 512, overlap: 128, answer: 30}
pool_repeats: keep
datasets:
  squad:
    pool: {source: mrqa/sample/SQuAD-train}
    test: {source: mrqa/dev/SQuAD, sample: 2000}
  bioasq:
    pool: {source: mrqa/dev/BioASQ, skip: 150}
    test: {source: mrqa/dev/BioASQ, first: 150}
    group_by: question
  drop:
    pool: {source: mrqa/early/DROP, skip: 150}
    test: {source: mrqa/early/DROP, first: 150}
