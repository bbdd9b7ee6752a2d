PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: install demo test lint model accuracy speed scale

install: $(VENV)/.has-solpred

demo: install
	$(BIN)/solpred train data/delaney.csv -o runs/demo --force
	$(BIN)/solpred predict -m runs/demo "CC(=O)Nc1ccc(O)cc1" "c1ccc2ccccc2c1C" "OCCCCCCCl"

test: $(VENV)/.has-test
	$(BIN)/pytest -q -n 2

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

model: install
	$(BIN)/solpred train data/aqsoldb.csv --config configs/builtin.toml -o runs/builtin --force
	cp runs/builtin/model.joblib solpred/model/builtin.joblib

# The benchmarks take DATA=FOLDER, the reference data that docs/accuracy.md lists.
accuracy scale: $(VENV)/.has-dev
	$(BIN)/python benchmarks/$@.py $(DATA)

speed: $(VENV)/.has-dev .venv-peers/.has-peers
	$(BIN)/python benchmarks/speed.py $(DATA) .venv-peers

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-solpred: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@ $(VENV)/.has-solpred

.venv-peers/.has-peers:
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet torch==2.13.0
	.venv-peers/bin/pip install --quiet chemprop admet-ai
	touch $@
