# Every target sets up what it needs in .venv, with uv. If uv is missing, it goes in .tools.
PYTHON ?= python3
UV := $(or $(shell uv --version >/dev/null 2>&1 && command -v uv),$(CURDIR)/.tools/bin/uv)
BIN := .venv/bin
INSTALL := $(UV) pip install --quiet --python $(BIN)/python --constraint constraints.txt
RECIPE := pyproject.toml constraints.txt hatch_build.py package-lock.json

# Otherwise each worker process would compile every library that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all test-range lint docs bench validity pins

demo: .venv/.base
	$(BIN)/impasto demo

test: .venv/.group-test
	$(BIN)/pytest -q -n auto $(if $(ALL),,-m "not slow") $(ARGS)

test-all: .venv/.group-full .venv/.verifiers
	IMPASTO_VF_EVAL=$(CURDIR)/.venv/verifiers/bin/vf-eval $(MAKE) test ALL=1

# The providers' tests, with the oldest and the newest pydantic-ai that pyproject.toml allows.
test-range: .venv/.group-test
	for end in lowest-direct highest; do \
		grep -o 'pydantic-ai-slim\[anthropic[^"]*' pyproject.toml | $(UV) pip install --quiet \
			--python $(BIN)/python --target .venv/$$end --resolution $$end --no-deps --upgrade -r - \
		&& PYTHONPATH=.venv/$$end $(BIN)/pytest -q -n auto tests/models -m "not slow" $(ARGS) \
		|| exit 1; \
	done

lint: .venv/.group-lint .venv/.group-full
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm ci --silent --no-audit --no-fund
	npm run --silent check

# Any warning fails the build, such as a link to a page or a heading that does not exist.
docs: .venv/.group-docs
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning --conf-dir docs/site \
		--doctree-dir .venv/doctrees . site
	@echo "Open site/index.html"

bench: .venv/.group-bench
	$(BIN)/python -m benchmarks $(ARGS)

validity: .venv/.base
	$(BIN)/python -m benchmarks.validity $(PICTURES)
	$(BIN)/python -m benchmarks.solid_validity $(if $(MESHES),--meshes $(MESHES))

# Add ARGS=--upgrade to move to the newest versions that pyproject.toml allows.
pins: | $(UV)
	echo . | $(UV) pip compile - --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--no-emit-package impasto --group full --group lint --group docs --group bench $(ARGS) \
		--output-file constraints.txt >/dev/null

.venv/.base: $(RECIPE) | $(UV)
	test -x $(BIN)/python || $(UV) venv --quiet .venv
	$(INSTALL) --editable .
	touch $@

.venv/.group-%: .venv/.base
	$(INSTALL) --compile-bytecode --editable . --group $*
	touch $@

# verifiers needs an older openai than constraints.txt has. Without uv beside it, it would fetch one.
.venv/.verifiers: .venv/.base
	$(UV) venv --quiet --allow-existing .venv/verifiers
	$(UV) pip install --quiet --python .venv/verifiers/bin/python --editable . uv 'verifiers==0.4.*'
	touch $@

$(CURDIR)/.tools/bin/uv:
	$(PYTHON) -m pip install --quiet --target .tools uv \
		|| { $(PYTHON) -m venv .tools && .tools/bin/pip install --quiet uv; }
