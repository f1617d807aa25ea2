PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
PIP := $(BIN)/pip install --quiet --constraint envs/constraints.txt

.PHONY: run test test-slow test-install test-slurm test-label-studio test-gpu versions figures paper findings docs bench bench-unipelt

run: $(READY)
	$(BIN)/alqa run $(STUDY)

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile rules alqa/workflow/doctor/Snakefile
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

test-slow test-install: test-%: $(READY)
	$(BIN)/pytest -m $*

test-label-studio: $(READY)
	$(BIN)/pytest -m label_studio

test-slurm: $(READY)
	tests/cluster/sandbox.sh pytest -m slurm -p no:cacheprovider tests/cluster

# With any Python that has torch, transformers, annotated-types, psutil and pytest. It needs a GPU.
GPU_PYTHON = $(if $(wildcard $(READY)),$(BIN)/python,$(PYTHON))
test-gpu:
	$(GPU_PYTHON) -c "import torch; print(torch.cuda.get_device_name(), torch.__version__)"
	HF_HUB_OFFLINE=1 $(GPU_PYTHON) -m pytest --confcutdir tests/gpu tests/gpu

# After a change to alqa's code: see CONTRIBUTING.md.
versions: $(READY)
	$(BIN)/python -m tests.versions

figures: $(READY)
	$(BIN)/alqa figures

paper: $(READY)
	$(BIN)/snakemake paper

# After a change to a committed run or to paper/text/: the README's and the docs' figures.
findings: $(READY)
	$(BIN)/python -m paper

docs: .venv/.docs
	$(BIN)/mkdocs build

.venv/.docs: $(READY)
	$(PIP) --editable '.[docs]'
	touch $@

bench: .venv/.peers
	$(BIN)/python -m benchmarks $(BENCH)

bench-unipelt: .venv/unipelt/.ready
	.venv/unipelt/bin/python -m benchmarks.unipelt $(BENCH)

.venv/unipelt/.ready: benchmarks/unipelt.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@

# Without their declared dependencies, which bring Jupyter and replace torch.
# small-text installs a package `tests`, which would hide ours.
.venv/.peers: $(READY) benchmarks/requirements.txt
	$(PIP) --no-deps --requirement benchmarks/requirements.txt
	rm -rf .venv/lib/python*/site-packages/tests
	touch $@

# Most installed modules are never imported, so none is compiled ahead.
# batchbald_redux is a reference for the tests. Its declared dependencies would replace torch.
$(READY): pyproject.toml envs/constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --no-compile --editable '.[dev]'
	$(PIP) --no-deps batchbald_redux
	touch $@
