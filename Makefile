PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
RAYCAST := workflow/raycast
PYTEST := $(BIN)/pytest -q -n auto --dist worksteal -o tmp_path_retention_policy=failed

.PHONY: demo test test-backend test-faults test-raycast lint dist raycast bench bench-peers pictures icons

demo: $(VENV)/installed
	@$(BIN)/mailspur demo

# Side by side, since each suite spends part of its time waiting.
test: $(VENV)/installed-test
	@$(MAKE) --jobs 2 test-backend test-raycast

test-backend: $(VENV)/installed-test
	$(PYTEST) --ignore=tests/faults --ignore=tests/privacy

test-faults: $(VENV)/installed-test
	$(PYTEST) tests/faults tests/privacy

test-raycast: raycast
	cd $(RAYCAST) && npm test

lint: $(VENV)/installed-lint raycast
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd $(RAYCAST) && npm run lint

dist: $(VENV)/installed
	$(BIN)/python -m workflow.pack alfred

raycast: $(VENV)/installed $(RAYCAST)/node_modules
	$(BIN)/python -m workflow.pack raycast
	cd $(RAYCAST) && npm run build

$(RAYCAST)/node_modules: $(RAYCAST)/package-lock.json
	cd $(RAYCAST) && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

bench: $(VENV)/installed-test
	$(BIN)/python -m tests.benchmarks $(ARGS)

bench-peers: $(VENV)/installed-test
	$(BIN)/python -m tests.benchmarks peers $(ARGS)

pictures: $(VENV)/installed
	$(BIN)/python -m docs.render
	$(BIN)/python -m docs.chart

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
