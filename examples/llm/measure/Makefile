# Measure the LLM judge on answers that a model wrote to its recorded requests. docs/llm.md gives the method.
# Run `make requests ROUND=1`, have those answered into OUT/answers, and repeat until none is left.
# Then `make scores`, and after that `make table5`.
SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.PHONY: requests replay scores table5 plain college argrewrite contexts

HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
ROOT := $(abspath $(HERE)../../..)
export PATH := $(ROOT)/.venv/bin:$(PATH)

DATA ?= $(ROOT)/../shared/data
OUT ?= out
ROUND = 1
GROUPS = 0 1 2 3
SHOTS = 16
RECIPE = fast
KINDS = $(foreach prompt,single cot,$(addsuffix -$(prompt),claim reasoning evidence))

sets := $(OUT)/sets
runs := $(OUT)/runs
# The name of a run, and a command to run against the stand-in.
ask = python '$(HERE)stand_in.py' $(OUT) $1 revtools $2 --llm recorded > $(runs)/$1.jsonl 2> $(runs)/$1.log; tail -1 $(runs)/$1.log
college = --labels gold --scheme liu-college

requests: replay
	python '$(HERE)batches.py' $(OUT) $(ROUND)

scores: replay
	python '$(HERE)plain_cases.py' $(runs)/plain-verdicts.jsonl
	revtools eval $(runs)/college-alone.jsonl --where purpose=reasoning --format table
	revtools eval $(runs)/college-shots.jsonl --where purpose=reasoning --format table
	revtools eval $(runs)/argrewrite.jsonl --format table

# The paper's design, with the two baselines to compare with.
table5: $(addprefix $(OUT)/table5-$(RECIPE)/,$(addsuffix .jsonl,short long $(KINDS)))
	revtools eval $^ --format table

$(OUT)/table5-$(RECIPE)/%.jsonl: $(sets)/plain.jsonl
	@mkdir -p $(@D)
	revtools train $(if $(filter $*,$(KINDS)),$(runs)/$*.jsonl,$(sets)/reasoning.jsonl) --context $* -o $@ \
	  --recipe $(RECIPE) --where purpose=reasoning --scheme liu-college --folds 10 --split revision --from-scratch

replay: plain college argrewrite contexts

plain: $(sets)/plain.jsonl
	@$(call ask,plain-purposes,label $<)
	@$(call ask,plain-verdicts,predict $(runs)/plain-purposes.jsonl)

college: $(sets)/plain.jsonl
	@$(call ask,college-alone,predict $(sets)/college.jsonl $(college))
	@for n in $(GROUPS); do \
	  $(call ask,college-shots-$$n,predict $(sets)/college-$$n.jsonl $(college) --examples $(sets)/college-$$n.examples.jsonl --shots $(SHOTS)); \
	done
	@# Each group had other examples, for which `eval` would score it apart.
	@sed -E 's/ shots from [0-9a-f]{8}/ shots/' $(GROUPS:%=$(runs)/college-shots-%.jsonl) > $(runs)/college-shots.jsonl

argrewrite: $(sets)/plain.jsonl
	@$(call ask,argrewrite,label $(sets)/argrewrite.jsonl --examples $(sets)/argrewrite.examples.jsonl --shots 32)

contexts: $(sets)/plain.jsonl
	@for kind in $(KINDS); do $(call ask,$$kind,context $(sets)/reasoning.jsonl --labels gold --kind $$kind); done

$(sets)/plain.jsonl:
	mkdir -p $(runs) $(OUT)/answers
	python '$(HERE)sets.py' '$(DATA)' $(sets)
