description: >-
  The regular setting of Lin's thesis, for random picks: RoBERTa-base with all its weights trained,
  on 500 + 4 x 500 labels of SQuAD. The pool and the test set are samples of the thesis's.
paper: lin2024
task: qa
model: FacebookAI/roberta-base
seeds: [0, 1]
strategies: [random]
budget: {initial: 500, batch: 500, rounds: 4, same_initial: true}
training: {preset: plain, epochs: 3, learning_rate: 3e-5, batch_size: 8}
precision: bf16
reading: {first_listed_span: true}
keep_last_checkpoint: false
windows: {length: 512, overlap: 128, answer: 30}
pool_repeats: keep
datasets:
  squad:
    pool: {source: mrqa/sample/SQuAD-train}
    test: {source: mrqa/dev/SQuAD, sample: 2000}
