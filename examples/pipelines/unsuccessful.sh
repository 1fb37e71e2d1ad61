#!/usr/bin/env bash
# Lists the additions that probably did not help: the chance of success, the reason, the sentence.
set -euo pipefail
cd "$(dirname "$0")/../essays"

rev align zoos/draft{1,2}.txt | rev label | rev context | rev predict |
  jq -r '.revisions[] | select(.op == "add" and .quality == "unsuccessful") | [.probability.successful, .rer, .new] | @tsv'
