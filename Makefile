PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# Each process has ResourceManagers and a browser of its own, so memory sets the limit.
PARALLEL ?= --numprocesses auto --maxprocesses 3
# The tests start many Python processes. Without bytecode, each would compile the whole package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-integration lint format oracles bench recordings reference

run: .venv/installed-app
	QUEUECONF_DATA_DIR=$${QUEUECONF_DATA_DIR:-data} $(BIN)/queueconf serve --port $(PORT) --example

# The quick tests, which need only Python.
test: .venv/installed-test
	$(BIN)/pytest $(PARALLEL) --dist loadfile -m "not integration"

# The rest: the real schedulers, the browser, PostgreSQL, installs, races and the slow sweeps.
test-integration: .venv/installed-test
	$(BIN)/pytest $(PARALLEL) --dist loadfile -m integration

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/installed-lint
	$(BIN)/ruff format .
	$(BIN)/djlint templates --reformat --quiet --warn

# Every comparison with a real scheduler, at full size.
oracles: .venv/installed-test .venv/installed-kerberos
	QUEUECONF_REQUIRE_PROGRAMS=1 QUEUECONF_ORACLES=full $(BIN)/pytest $(PARALLEL) --dist worksteal -raP \
	  tests/oracle tests/schedulers/yarn/test_reuse.py

# The table of docs/development/speed.md. Fails where a target is missed.
bench: .venv/installed-test
	$(BIN)/python -m tests.bench

# Asks the real schedulers and SwarmKit again for the answers that the tests keep.
recordings: .venv/installed-test
	$(BIN)/python -m tests.oracle.yarn.record
	$(BIN)/python -m tests.oracle.nodes_reply.record
	$(BIN)/python -m tests.oracle.swarmkit.swarmkit

# Writes the pages under docs/ that come from the property and finding tables.
reference: .venv/installed-app
	$(BIN)/python -m tests.docs.reference

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed-app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
