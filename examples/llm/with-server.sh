#!/usr/bin/env bash
# Usage: with-server.sh MODEL LOG COMMAND...
# Serve MODEL on a free loopback port, run COMMAND with --base-url added, and stop the server.
set -euo pipefail
model=$1 log=$2
shift 2

port=$(python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
transformers serve "$model" --host 127.0.0.1 --port "$port" > "$log" 2>&1 &
server=$!
trap '{ kill "$server" && wait "$server"; } 2> /dev/null || true' EXIT

echo "Starting $model. The first run downloads it." >&2
until (: < "/dev/tcp/127.0.0.1/$port") 2> /dev/null; do
  if ! kill -0 "$server" 2> /dev/null || ((SECONDS > 1800)); then
    tail "$log" >&2
    echo "The server did not start. Its log is $log." >&2
    exit 1
  fi
  sleep 1
done

env -u OPENAI_API_KEY "$@" --base-url "http://127.0.0.1:$port/v1"
