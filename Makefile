# Every target sets up what it needs. Pass flags to the server with ARGS, as in: make run ARGS="--host 0.0.0.0"

ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif

WEBSITE := actionblocks_website
SITE := actionblocks_server/site/index.html
NODE_PROJECTS := $(WEBSITE) examples tests/clients

.PHONY: run test lint

run: .venv/.server $(SITE)
	$(BIN)/actionblocks serve $(ARGS)

test: lint $(SITE) $(NODE_PROJECTS:=/node_modules/.package-lock.json)
	npm test --prefix $(WEBSITE)
	$(BIN)/pytest

lint: .venv/.tools $(WEBSITE)/node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run check --prefix $(WEBSITE)

.venv/.server: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@echo done > $@

.venv/.tools: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@echo done > $@
	@echo done > .venv/.server

%/node_modules/.package-lock.json: %/package-lock.json
	npm ci --prefix $*

$(SITE): $(WEBSITE)/node_modules/.package-lock.json $(shell git ls-files $(WEBSITE))
	npm run build --prefix $(WEBSITE)
