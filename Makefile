# Needs only Python 3.11 or later. Choose one with: make run PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
COMPILE := $(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --quiet --no-header --no-annotate

.PHONY: run install test test-slow test-long lint check chaos bench eval eval-reading screenshots requirements

# Where the embedded model's engine cannot be installed, the demo says why and uses the stand-in.
run: .venv/base.done
ifneq ($(COPYDESK_MODEL),stand-in)
	@$(MAKE) --no-print-directory --silent .venv/local.done || true
endif
	@$(BIN)/copydesk run

install: .venv/base.done
	@echo "Installed. To use the copydesk command in this shell: . $(BIN)/activate"

test: .venv/dev.done
	$(BIN)/pytest -n 3 --dist worksteal

# The stories on Redis, the page in Chromium, the 360M model and the built wheel.
# The model runs alone, because its engine crawls when it shares its cores.
test-slow: .venv/dev.done .venv/local.done
	$(BIN)/pytest -m 'slow and not real_model' -n 3 --dist worksteal --timeout 600
	$(BIN)/pytest -m real_model --timeout 600

# Full installs, kills of real processes, a short chaos run and the manual's examples.
test-long: .venv/dev.done .venv/local.done
	$(BIN)/pytest -m long --timeout 600

lint: .venv/dev.done
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test

# 100 campaigns under 100 kills, on SQLite and then on Redis. Needs redis-server.
chaos: .venv/dev.done
	$(BIN)/python -m benchmarks.chaos

# The golden briefs, on whichever model is set. About an hour on the embedded one.
eval: .venv/dev.done .venv/local.done
	$(BIN)/python -m evals.golden

# How messages are read, on whichever model is set. Choose with: make eval-reading ARGS='--only 1-25'
eval-reading: .venv/dev.done .venv/local.done
	$(BIN)/python -m evals.reading $(ARGS)

# The manual's pictures, from a real run. Needs Chromium.
screenshots: .venv/dev.done .venv/local.done
	$(BIN)/python -m docs.screenshots

# Speed, cost and scale, beside the peers. About an hour. Choose with: make bench ARGS=campaign
bench: .venv/dev.done .bench/peers.done
	$(BIN)/python -m benchmarks.speed $(ARGS)

.bench/peers.done: benchmarks/speed/peers.txt
	@echo "Installing the peers into .bench/peers"
	@$(PYTHON) -m venv .bench/peers
	@.bench/peers/bin/python -m pip --quiet --disable-pip-version-check install -r $<
	@touch $@

# Pins again after a change to pyproject.toml.
requirements: .venv/dev.done
	$(COMPILE) -o requirements/base.txt
	$(COMPILE) -c requirements/base.txt --extra local -o requirements/local.txt
	$(COMPILE) -c requirements/local.txt --extra otel --group dev -o requirements/dev.txt
	$(subst pyproject.toml,benchmarks/speed/peers.in,$(COMPILE)) -o benchmarks/speed/peers.txt

.venv/base.done: requirements/base.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Copydesk needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	@echo "Installing Copydesk into .venv (about a minute, once)"
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(PIP) install -r requirements/base.txt
	@$(PIP) install --no-deps -e .
	@touch $@

.venv/%.done: .venv/base.done requirements/%.txt
	@echo "Installing the $* requirements"
	@$(PIP) install -r requirements/$*.txt
	@touch $@
