#!/usr/bin/env bash
# usage: install.sh WORKLOAD CHECKOUT
# Makes the folder WORKLOAD beside this script the submission of a checkout of its harness.
set -euo pipefail
suite=$(cd "$(dirname "$0")" && pwd)
workload=$suite/${1:?products, similarity or transciphering}
cd "${2:?a checkout of the harness}"
test -f harness/run_submission.py -a -f "$workload/links.txt"

rm -rf submission/programs
mkdir -p submission/programs scripts
ln -sfn "$workload" submission/workload
ln -sf "$suite/build.sh" scripts/build_task.sh
while read -r link file; do
  mkdir -p "$(dirname "$link")"
  ln -sf "$workload/$file" "$link"
done <"$workload/links.txt"
