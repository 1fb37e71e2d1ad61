#!/usr/bin/env bash
# Follows one writer through three drafts: each pair's number of revisions and its largest role.
set -euo pipefail
cd "$(dirname "$0")/../essays"

rev align start-times/draft{1,2,3}.txt | rev label | rev roles |
  jq -r '[.id, (.revisions | length), (.roles | to_entries | max_by(.value).key)] | @tsv'
