description: >-
  The recommended strategy beside the two best of scikit-activeml and of small-text, as
  libraries-banking77 ranked them, on the same embeddings of two of the benchmark's sets of intents.
extends: benchmark
only: [clinc150, hwu64]
strategies:
  - random
  - recommended
  - {name: activeml-maxherding, use: ./strategies.py:scikit_activeml, method: MaxHerding}
  - {name: activeml-typiclust, use: ./strategies.py:scikit_activeml, method: TypiClust}
  - {name: small-text-kmeans, use: ./strategies.py:small_text, method: EmbeddingKMeans}
  - {name: small-text-ties, use: ./strategies.py:small_text, method: BreakingTies}
pooled: null
figures: null
