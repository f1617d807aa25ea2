description: >-
  Do picked labels still beat random ones when they train another model than the one that picked
  them? One data set of each task of the benchmark.
extends: benchmark
only: [homes, hwu64, bc5cdr]
strategies: [random, recommended, margin]
pooled: {fields: null, classes: null, spans: null}
figures: null
datasets:
  homes:
    learners:
      - {name: picker}
      - {name: other, picks_from: picker, model: distilbert/distilbert-base-cased-distilled-squad}
  hwu64:
    learners:
      - {name: picker}
      - {name: other, picks_from: picker, model: sentence-transformers/all-mpnet-base-v2}
  bc5cdr:
    learners:
      - {name: picker}
      - {name: other, picks_from: picker, model: dslim/bert-base-NER}
