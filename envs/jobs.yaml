# The environment of every rule, for `snakemake --sdm conda`. To work in one yourself, see alqa.yaml.
# Snakemake builds it from a copy of this file, so the workflow says where the checkout is.
# It builds it anew when this file changes, hence the SHA-256 of constraints.txt: 500ff8b7c2f3
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint "${ALQA_CHECKOUT}/envs/constraints.txt"
      - --editable "${ALQA_CHECKOUT}"
