PYTHON ?= python3
BIN := .venv/bin
SOURCES := analysis corpus crawler models service
# An editable install links to each file, so a file that comes or goes needs another install.
FILES := $(shell find $(SOURCES) -type f -not -path '*/__pycache__/*' | sort | cksum | cut -d' ' -f1)
EDITABLE := install --quiet --config-settings editable_mode=strict -e
# The tests start hundreds of processes, and without cached bytecode each compiles spaCy and Scrapy again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test lint wheel docs reference

install: .venv/installed-$(FILES)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed-$(FILES): pyproject.toml | $(BIN)/python
	$(BIN)/pip $(EDITABLE) .
	rm -f .venv/installed-*
	touch $@

# The tests need two environments, which uv fills in seconds and pip in minutes.
$(BIN)/uv: | $(BIN)/python
	$(BIN)/pip install --quiet uv

.venv/dev-$(FILES): pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip $(EDITABLE) '.[dev]' --python $(BIN)/python
	rm -f .venv/dev-* .venv/installed-*
	touch $@ .venv/installed-$(FILES)

demo: install
	$(BIN)/policytopics demo

# Three test processes keep two cores busy, since one often waits for a server. BLAS's own threads would only slow them.
test: .venv/dev-$(FILES)
	$(MAKE) --jobs 2 lint wheel
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder

lint: .venv/dev-$(FILES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p policytopics

# The wheel must work in a clean environment, away from the checkout.
wheel: .venv/dev-$(FILES)
	set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	$(BIN)/uv build --python $(BIN)/python --out-dir "$$scratch" . >"$$scratch/log" 2>&1 || { cat "$$scratch/log"; exit 1; }; \
	$(BIN)/uv venv --quiet --python $(BIN)/python "$$scratch/venv"; \
	$(BIN)/uv pip install --quiet --python "$$scratch/venv" "$$scratch"/*.whl; \
	cp examples/policy.md "$$scratch"; cd "$$scratch"; unset POLICYTOPICS_WORKSPACE; \
	venv/bin/policytopics demo; \
	venv/bin/policytopics analyze policy.md >/dev/null

docs: .venv/dev-$(FILES)
	$(BIN)/python -m docs.generate

# Each step uses what the one before it wrote. CONTRIBUTING.md says where the data must be.
reference: install
	$(BIN)/pip $(EDITABLE) '.[training]'
	$(BIN)/python -m training.policy_classifier
	$(BIN)/python -m training.notice_classifier
	$(BIN)/python -m training.categories
	$(BIN)/python -m training.vagueness
	$(BIN)/python -m training.reader
	$(BIN)/python -m training.reference
