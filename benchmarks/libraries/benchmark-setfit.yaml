description: >-
  SetFit on HWU64's file of five labels to a class, from the encoder that alqa uses. It is not told the
  classes' names, so alqa runs without them too.
extends: benchmark-few-shot
only: [hwu64-5]
learners:
  - {name: setfit, use: ./setfit_learner.py:SetFit}
  - {name: without-names, training: {class_names: false}}
