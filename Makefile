PYTHON ?= python3
BIN := .venv/bin
SOURCES := analysis corpus crawler models service
# An editable install links to each file, so a file that comes or goes needs another install.
FILES := $(shell find $(SOURCES) -type f -not -path '*/__pycache__/*' | sort | cksum | cut -d' ' -f1)
EDITABLE := $(BIN)/pip install --quiet --config-settings editable_mode=strict -e

.PHONY: install demo test lint wheel reference

install: .venv/installed-$(FILES)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed-$(FILES): pyproject.toml | $(BIN)/python
	$(EDITABLE) .
	rm -f .venv/installed-*
	touch $@

.venv/dev-$(FILES): pyproject.toml | $(BIN)/python
	$(EDITABLE) '.[dev]'
	rm -f .venv/dev-* .venv/installed-*
	touch $@ .venv/installed-$(FILES)

demo: install
	$(BIN)/policytopics demo

test: lint
	$(BIN)/pytest -n 2 --dist loadfile
	$(MAKE) wheel

lint: .venv/dev-$(FILES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p policytopics

# The wheel must work in a clean environment, away from the checkout.
wheel: .venv/dev-$(FILES)
	set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	$(BIN)/python -m build --outdir "$$scratch" . >"$$scratch/log" 2>&1 || { cat "$$scratch/log"; exit 1; }; \
	$(PYTHON) -m venv "$$scratch/venv"; \
	"$$scratch/venv/bin/pip" install --quiet --no-compile "$$scratch"/*.whl; \
	cp examples/policy.md "$$scratch"; cd "$$scratch"; unset POLICYTOPICS_WORKSPACE; \
	venv/bin/policytopics demo; \
	venv/bin/policytopics analyze policy.md >/dev/null

# Each step uses what the one before it wrote. docs/how-it-works.md says where the data must be.
reference: install
	$(BIN)/python -m training.policy_classifier
	$(BIN)/python -m training.notice_classifier
	$(BIN)/python -m training.categories
	$(BIN)/python -m training.vagueness
	$(BIN)/python -m training.reference
