description: >-
  A part of the benchmark to try a strategy on: one development set of each task, with three seeds.
extends: benchmark
only: [buses, banking77, ai]
seeds: [0, 1, 2]
strategies: [random, recommended, margin, badge]
pooled:
  development: [buses, banking77, ai]
  fields-development: null
  classes-development: null
  spans-development: null
