PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
BIN := .venv/bin

.PHONY: run cluster faults servers setup geckodriver test quick check pins release-data

run: .venv/.runtime
	@$(BIN)/python manage.py serve --host $(HOST) --port $(PORT)

cluster: .venv/.runtime
	@$(BIN)/python manage.py cluster --port $(PORT) $(ARGS)

setup: .venv/.development

# Firefox's driver, which Debian does not package. Needs micromamba.
geckodriver: .venv/.runtime
	micromamba create -y -q -p "$(CURDIR)/.venv/geckodriver" -c conda-forge geckodriver >/dev/null

# The whole fault suite, for a quiet machine. `make test` runs a short form.
faults: .venv/.development
	FAULTS=full $(BIN)/pytest tests/cluster/test_faults.py -s $(ARGS)

# The hosts' docs, followed on fresh Debian servers. As root; CONTRIBUTING.md says what it needs.
servers: .venv/.development
	$(BIN)/pytest tests/servers -v -o tmp_path_retention_policy=failed $(ARGS)

# Three workers, since the tests that start servers spend much of their time waiting. Then the calls of four, which
# would starve any test beside them.
test: .venv/.development node_modules/.installed
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder $(or $(ARGS),-m "not alone")
	$(if $(ARGS)$(TEST_DATABASE),,$(BIN)/pytest -m alone)

# The tests that start no server and no browser.
quick: .venv/.development
	$(BIN)/pytest -n 2 -m "not end_to_end" $(ARGS)

check: .venv/.development node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python manage.py makemigrations --check --dry-run
	$(BIN)/python manage.py translations --check
	npm run --silent check

# Keeps a small site's data as a release stores it, for tests/upgrades. Needs PostgreSQL.
release-data: .venv/.development
	$(BIN)/python -m tests.upgrades.add_release $(or $(COMMIT),HEAD)

# Rewrites both requirements files from pyproject.toml. Needs uv.
pins:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev \
		-c requirements.txt -o requirements-dev.txt

.venv/.runtime: requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Jackaroo needs Python 3.11 or later: make PYTHON=python3.11")'
	@echo "Installing Jackaroo into .venv; this takes about a minute."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/pip install -q --disable-pip-version-check -r requirements.txt
	@$(BIN)/pip install -q --disable-pip-version-check --no-deps -e .
	@touch $@

.venv/.development: .venv/.runtime requirements-dev.txt
	$(BIN)/pip install -q --disable-pip-version-check -r requirements-dev.txt
	@touch $@

# Only the JavaScript checks and the accessibility tests need Node; the latter skip without it.
node_modules/.installed: package-lock.json
	@if command -v npm >/dev/null; then npm ci --silent --no-audit --no-fund && touch $@; fi
