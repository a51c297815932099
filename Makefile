PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	@exec $(BIN)/ustrack demo $(if $(PORT),--port $(PORT))

test: .venv/installed-test
	$(BIN)/pytest $(TESTS)

# mypy's Django plugin loads the settings, which would otherwise make a home folder.
lint: export USTRACK_HOME := $(CURDIR)/.mypy_cache/home
lint: .venv/installed-lint node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/tsc

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable ".[deep]"
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$*]"
	touch $@

node_modules: package.json
	npm install --no-package-lock
	touch $@
