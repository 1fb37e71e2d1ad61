SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DELETE_ON_ERROR:
.PHONY: setup demo test lint models accuracy bench docs

PYTHON ?= python3
# The folder of public corpora; docs/methods.md lists them.
DATA ?= ../shared/data
override DATA := $(abspath $(DATA))
export DATA
export PATH := $(CURDIR)/.venv/bin:$(PATH)

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: setup
	bash examples/pipelines/demo.sh

test: setup
	.venv/bin/pytest --numprocesses 2 --dist worksteal

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

models accuracy: setup
	$(MAKE) -C examples/training $@

# BENCH passes options on, as in `make bench BENCH='--only essay'` or `make bench BENCH=--resume`.
# RELEASE is the revtools to compare with, as a git revision or a folder. This one is 0.1.0.
RELEASE ?= f978b92
bench: setup
	.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[bench]'
	mkdir -p out
	.venv/bin/rev import $(if $(wildcard $(DATA)/argrewrite),argrewrite $(DATA)/argrewrite --rer $(DATA)/argrewrite-rer.csv,corpus examples/corpus) -o out/bench-gold.jsonl
	.venv/bin/python examples/benchmarks/bench.py out/bench-gold.jsonl -o out/bench \
		--release $(RELEASE) $(addprefix --sefora ,$(wildcard $(DATA)/sefora)) $(BENCH)

docs: setup
	.venv/bin/python examples/docs/reference.py > docs/commands.md
	.venv/bin/python examples/docs/api.py > docs/python.md
	.venv/bin/python examples/docs/fill_page.py docs/speed.md $(sort $(wildcard out/bench/*.jsonl))
