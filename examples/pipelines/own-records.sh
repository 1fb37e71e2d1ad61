#!/usr/bin/env bash
# Builds records with jq. A field of your own, here `topic`, passes through every stage.
set -euo pipefail
cd "$(dirname "$0")/../essays"

for topic in zoos start-times transit; do
  jq -cn --arg topic "$topic" --rawfile old "$topic/draft1.txt" --rawfile new "$topic/draft2.txt" '{$topic, $old, $new}'
done | rev align | rev label | jq -r '[.topic, (.revisions | map(select(.type == "content")) | length)] | @tsv'
