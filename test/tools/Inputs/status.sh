#!/usr/bin/env bash
# status.sh STATUS COMMAND...: requires that status, no results, and no change to this folder.
# What the command says on standard error comes out on standard output.
set -uo pipefail

snapshot() { find . -type f -exec cksum {} + | sort; }

before=$(snapshot)
{ results=$("${@:2}" 2>&3); } 3>&1
status=$?
if [[ $status != "$1" || -n $results || $before != "$(snapshot)" ]]; then
  echo "${*:2}: status $status, where $1 was expected; results: '$results'; files:" >&2
  diff <(echo "$before") <(snapshot) >&2
  exit 1
fi
