PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-backend lint dist bench icons

demo: $(VENV)/installed
	@$(BIN)/mailspur demo

test: test-backend

test-backend: $(VENV)/installed-test
	$(BIN)/pytest -q -n auto

lint: $(VENV)/installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

dist: $(VENV)/installed
	$(BIN)/python -m workflow.pack alfred

bench: $(VENV)/installed-test
	$(BIN)/python -m tests.benchmarks $(ARGS)

icons: $(patsubst icons/svg/%.svg,icons/png/%.png,$(wildcard icons/svg/*.svg))

icons/png/%.png: icons/svg/%.svg
	rsvg-convert --width $(if $(filter icon,$*),512,128) --output $@ $<

# The pip that comes with Python 3.9 cannot make an editable install from pyproject.toml.
$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --upgrade pip
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/installed-%: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --editable ".[$*,mcp]"
	@touch $@
