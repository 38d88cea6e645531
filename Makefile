PYTHON ?= python3
BIN := .venv/bin
# For example: make install EXTRAS=vision,korean
EXTRAS ?= korean

.PHONY: demo test test-install check install lock

demo: .venv/core-installed
	$(BIN)/modiste demo

test: .venv/dev-installed
	$(BIN)/pytest

# Builds modiste and installs it in a new environment, which downloads its dependencies.
test-install: .venv/dev-installed
	CHECK_INSTALL=1 $(BIN)/pytest tests/install

check: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/core-installed
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[$(EXTRAS)]'

lock: .venv/dev-installed
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --all-extras --python-version 3.11 \
		--no-annotate --no-header --output-file requirements.lock

.venv/core-installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable .
	touch $@

.venv/dev-installed: .venv/core-installed
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev]'
	touch $@
