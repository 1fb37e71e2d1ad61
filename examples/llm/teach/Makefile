# Have a language model judge some pairs, and teach local models its labels. See docs/llm.md.
SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DELETE_ON_ERROR:
.PHONY: models

ROOT := $(abspath $(dir $(abspath $(lastword $(MAKEFILE_LIST))))../../..)
export PATH := $(ROOT)/.venv/bin:$(PATH)

OUT ?= out
# Aligned records, as `rev align` writes them.
PAIRS =
# Naming a model sends the essays to it, so the environment cannot set this.
LLM =
# Anything else for the judge, such as --base-url URL or --examples FILE.
OPTIONS =
FOLDS = 5
# Set it to go on without the pairs that the model will not judge.
SKIP_ERRORS =

ifeq ($(and $(PAIRS),$(LLM)),)
$(error Name the records and the model: make PAIRS=/path/to/pairs.jsonl LLM=NAME)
endif

# Other settings must not find the earlier labels up to date.
settings := $(OUT)/.settings-$(firstword $(shell echo '$(subst ',,$(PAIRS) $(LLM) $(OPTIONS) $(SKIP_ERRORS))' | cksum))
# Nor must a changed rubric, or changed examples.
named := $(wildcard $(filter %.txt %.md %.docx %.pdf %.jsonl,$(subst =, ,$(subst ',,$(OPTIONS)))))

# The scores say how well each model agrees with its teacher, on writers that it has not seen.
models: $(OUT)/purpose.jsonl $(OUT)/rer.jsonl
	revtools eval $^ --format table
	@echo "To use them: rev check OLD NEW --purpose-model $(abspath $(OUT))/purpose --quality-model $(abspath $(OUT))/rer"

$(OUT)/purpose.jsonl $(OUT)/rer.jsonl: $(OUT)/%.jsonl: $(OUT)/gold.jsonl
	revtools train $< --target $* --save $(OUT)/$* --folds $(FOLDS) $(if $(SKIP_ERRORS),--skip-errors) -o $@

# A pair that fails stops `make`. Run it again: the cache has the others.
# A run that stops leaves no gold, and so fails with SKIP_ERRORS too.
$(OUT)/gold.jsonl: $(PAIRS) $(named) $(settings)
	$(if $(SKIP_ERRORS),set +o pipefail;) revtools label '$<' --llm '$(LLM)' $(OPTIONS) | revtools predict --llm '$(LLM)' $(OPTIONS) \
	  | revtools import predictions - -o $@
	@test -s $@

$(settings):
	@mkdir -p $(@D) && rm -f $(OUT)/.settings-* && touch $@
