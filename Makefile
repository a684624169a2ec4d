# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH):$(CURDIR)/.tools/services/bin
# Without cached bytecode, every command that a test starts takes several times longer.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-hosts lint docs

demo: .venv/.core
	sh examples/demo.sh

test: .venv/.dev
	"$(BIN)/pytest" --quiet --numprocesses auto --dist worksteal --ignore tests/hosts

test-hosts: .venv/.dev
	.ci/hosts
	"$(BIN)/pytest" --quiet --numprocesses auto --dist worksteal tests/hosts

lint: .venv/.dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	for platform in linux darwin win32; do \
	  "$(BIN)/mypy" --platform $$platform --cache-dir .mypy_cache/$$platform || exit; \
	done
	"$(BIN)/lint-imports"

docs: .venv/.dev
	"$(BIN)/python" docs/generate_commands.py > docs/reference/commands.md
	cp skillctl/skills/fix/text/language.md docs/reference/text-rules.md

.venv/.core: pyproject.toml
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --editable '.[dev,documents]'
	touch $@ .venv/.core
