#!/bin/sh
# Runs a command only if the owner agrees within ten minutes: confirm.sh ./deploy production
set -eu

card=$(beckon ask "Run this command?" --fact "$*" --wait --json --deadline 10m \
  --option 'run|Run it' --option 'skip|Skip it' --default skip)
case $card in
  *'"answer":{"option":"run"'*) exec "$@" ;;
  *) echo "Not run: the owner did not agree." >&2; exit 1 ;;
esac
