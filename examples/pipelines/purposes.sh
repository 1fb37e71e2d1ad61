#!/usr/bin/env bash
# Counts the purposes of an essay's revisions, the commonest first.
set -euo pipefail
cd "$(dirname "$0")/../essays"

rev align transit/draft{1,2}.txt | rev label | jq -r '.revisions[].purpose' | sort | uniq -c | sort -rn
