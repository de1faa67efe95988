#!/bin/sh
# Runs `claude -p` in a CI job, with its cards going to your DM through the relay.
# Usage: ci-job.sh PROMPT [more of claude's arguments]
# It needs a config with a [relay] table and no chat; see docs/reference/relay.md.
set -eu

beckon install claude --yes
beckon serve --ephemeral &
serve=$!

# However the job ends, serve delivers what is pending. The job fails if it could not.
finish() {
  status=$?
  kill "$serve" 2>/dev/null || true
  wait "$serve" || [ "$status" != 0 ] || status=1
  exit "$status"
}
trap finish EXIT
trap 'exit 143' INT TERM

beckon relay wait || echo "No answer can reach this job yet; going on." >&2
claude -p "$@"
