# Every target sets up what it needs in .venv. `make` alone lists the targets.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SITE_VENV ?= .venv-site
INSTALL := @echo "Setting up $(VENV). The first time, this takes a few minutes." && \
	$(BIN)/python -m pip install --quiet --editable
MASTERS := $(wildcard notebooks/instructor/*.ipynb)
NOTEBOOKS ?= $(sort $(wildcard notebooks/[0-9]*.ipynb) $(MASTERS))
# The homework that gives each student one of 30 data sets.
VARIED := $(patsubst %,notebooks/instructor/hw%.ipynb,0 4 5)
RELEASED = $(filter $(MASTERS),$(NOTEBOOKS))
BENCHMARKS ?= $(shell grep -l __main__ benchmarks/*.py)
# The benchmarks' peers need a newer Python than the kit. uv finds or fetches one, but cannot see pyenv's.
BENCH_PYTHON ?= $(or $(lastword $(wildcard $(HOME)/.pyenv/versions/3.13*/bin/python)),3.13)
# With the browser's version of Python, the site is compiled to bytecode and starts sooner.
SITE_PYTHON ?= $(or $(lastword $(wildcard $(HOME)/.pyenv/versions/3.12*/bin/python)),$(shell command -v python3.12),$(BIN)/python)

.PHONY: help install lab test test-browser test-site notebooks handouts site api lint bench
.NOTPARALLEL:

help:
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-14s %s\n", $$1, $$2}' Makefile

install: $(VENV)/.has-kit ## only set up .venv, which has the bayesgrid command

lab: $(VENV)/.has-kit ## open the start notebook (OPTIONS="--no-browser --port 8890")
	$(BIN)/bayesgrid lab notebooks $(OPTIONS)

test: $(VENV)/.has-test ## unit tests, the examples in docstrings and docs, and every notebook
	$(BIN)/python -m pytest --nbval $(OPTIONS)

test-browser: $(VENV)/.has-dev ## drive the lectures and handouts in browsers
	$(BIN)/python -m pytest tests/browser $(OPTIONS)

test-site: $(SITE_VENV)/.has-test ## drive the course site in browsers (PYODIDE=pyodide.tar.bz2)
	PYODIDE="$(PYODIDE)" $(SITE_VENV)/bin/python -m pytest tests/site $(OPTIONS)

notebooks: $(VENV)/.has-test ## re-run the lectures and masters (or NOTEBOOKS="a.ipynb b.ipynb")
	$(BIN)/bayesgrid check --update $(NOTEBOOKS)
	$(if $(filter-out $(VARIED),$(RELEASED)),$(BIN)/bayesgrid release $(filter-out $(VARIED),$(RELEASED)))
	$(if $(filter $(VARIED),$(RELEASED)),$(BIN)/bayesgrid release --variants 30 $(filter $(VARIED),$(RELEASED)))

handouts: $(VENV)/.has-kit ## write the lectures as offline pages in build/handouts
	$(BIN)/bayesgrid handouts --out build/handouts

site: $(SITE_VENV)/.has-site ## write the course site in build/site (PYODIDE=... to include it)
	$(SITE_VENV)/bin/bayesgrid site --out build/site $(if $(PYODIDE),--pyodide "$(PYODIDE)") $(OPTIONS)

api: $(VENV)/.has-test ## rewrite docs/api.md from the docstrings
	$(BIN)/python tools/api_reference.py

lint: $(VENV)/.has-dev ## ruff on code, tests and notebooks; mypy on the package
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: build/bench/.ready build/preliz/.ready ## time the kit beside its peers (or BENCHMARKS=a.py)
	@build/bench/bin/python -m compileall -q bayesgrid  # as an install does, and the peers' did
	@status=0; for script in $(BENCHMARKS); do \
		printf '\n## %s\n\n' $$script; \
		PATH="$(CURDIR)/build/bench/bin:$$PATH" python $$script || status=1; \
	done; exit $$status

# The peers are installed outside .venv. PreliZ pins other versions, so it has its own environment.
build/bench/.ready: PEERS = arviz bqplot empiricaldist nbgrader playwright pytest
build/preliz/.ready: PEERS = arviz-base preliz
build/%/.ready: pyproject.toml Makefile | $(VENV)/.has-dev
	$(BIN)/uv venv --quiet --clear --python $(BENCH_PYTHON) $(@D)
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(@D) --editable . $(PEERS)
	@touch $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "bayesgrid needs Python 3.11 or later. Name one: make PYTHON=python3.13 ..."; exit 1; }
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/.has-kit: pyproject.toml | $(BIN)/python
	$(INSTALL) .
	@touch $@

$(VENV)/.has-test $(VENV)/.has-dev: $(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(INSTALL) ".[$*]"
	@touch $(VENV)/.has-kit $(VENV)/.has-test $@

# The site's exact versions, and its kernel's JupyterLab extension, stay out of .venv.
$(SITE_VENV)/.has-site: pyproject.toml | $(BIN)/python
	@echo "Setting up $(SITE_VENV). The first time, this takes a few minutes."
	@$(SITE_PYTHON) -m venv --clear $(SITE_VENV)
	@$(SITE_VENV)/bin/python -m pip install --quiet --editable ".[site]"
	@touch $@

$(SITE_VENV)/.has-test: $(SITE_VENV)/.has-site
	@$(SITE_VENV)/bin/python -m pip install --quiet --editable ".[site,test]" playwright selenium
	@touch $@
