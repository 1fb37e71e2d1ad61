SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DELETE_ON_ERROR:
.PHONY: setup demo test lint

PYTHON ?= python3
# The folder that holds argrewrite/, argrewrite-rer.csv, rer-college/ and persuade/.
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
	.venv/bin/pytest --numprocesses 2

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
