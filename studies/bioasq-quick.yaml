description: >-
  One seed on real BioASQ questions, in about half an hour on two cores. It shows that training
  helps; one seed cannot show which strategy is best.
task: qa
model: distilbert/distilbert-base-cased-distilled-squad
seeds: [0]
strategies: [random, margin, kcenter]
budget: {initial: 0, batch: 20, rounds: 2}
training: {epochs: 3, learning_rate: 3e-5, batch_size: 8}
datasets:
  bioasq:
    pool: {source: mrqa/dev/BioASQ, skip: 150, sample: 300}
    test: {source: mrqa/dev/BioASQ, first: 150}
    group_by: question
