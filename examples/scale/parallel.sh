#!/usr/bin/env bash
# The whole pipe under GNU parallel, with the output of the plain pipe. Options after the file go to parallel:
#   parallel.sh pairs.jsonl > checked.jsonl
#   parallel.sh pairs.jsonl --sshloginfile hosts > checked.jsonl
set -euo pipefail

# Each block pays for one start, so blocks are large. `rev check --jsonl` is the five filters in one process.
parallel --pipe --keep-order --block 2M "${@:2}" rev check --jsonl < "$1"
