description: >-
  Does picking still help where 10% or 20% of the labels are wrong, or where the budget is spent in
  two large batches? One data set of each task of the benchmark.
extends: benchmark
only: [homes, hwu64, bc5cdr]
strategies: [random, recommended, margin]
pooled: {fields: null, classes: null, spans: null}
figures: null
datasets:
  homes:
    conditions:
      - &usual {name: usual}
      - &tenth {name: wrong-10, oracle: {noise: 0.1}}
      - &fifth {name: wrong-20, oracle: {noise: 0.2}}
      - {name: two-batches, batch: 64}
  hwu64:
    conditions: [*usual, *tenth, *fifth, {name: two-batches, batch: 200}]
  bc5cdr:
    conditions: [*usual, *tenth, *fifth, {name: two-batches, batch: 1200}]
