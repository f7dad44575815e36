PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
export PATH := $(PATH):$(abspath $(VENV))/redis/bin

.PHONY: demo test bench experiments redis corpora-given

demo: $(VENV)/installed
	$(BIN)/prattle demo

test: $(VENV)/installed-dev redis
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest -q --numprocesses=auto --maxprocesses=4 --dist=worksteal

bench: corpora-given $(VENV)/installed-dev redis
	$(if $(filter quality answers,$(or $(ONLY),answers)),$(BIN)/python -m pip install --quiet -e ".[judge]")
	$(BIN)/python -m benchmarks "$(CORPORA)" $(ONLY)

experiments: corpora-given $(VENV)/installed
	$(BIN)/python -m benchmarks.experiments "$(CORPORA)" $(ONLY)

corpora-given:
	@test -d "$(CORPORA)" || { echo "Give CORPORA=folder; docs/performance.md says what to put there."; exit 1; }

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	sh .ci/install-torch $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/python -m pip install --quiet -e ".[dev]"
	touch $@

redis: $(VENV)/installed
	@sh .ci/install-redis $(VENV)/redis
