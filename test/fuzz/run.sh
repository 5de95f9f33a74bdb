#!/usr/bin/env bash
# usage: run.sh FUZZ_BUILD circuits|rows|weights|arrays|models|files CORPUS [OPTION OF LIBFUZZER...]
# Starts from the test inputs of that kind. What it learns or finds goes into CORPUS.
set -euo pipefail
tests=$(cd "$(dirname "$0")/.." && pwd)
target=$2
corpus=$3/$target
mkdir -p "$corpus"

case $target in
circuits) seeds=("$tests"/fuzz/Inputs/circuits/* "$tests"/format-1/*/*.circ) ;;
rows | weights) seeds=("$tests/fuzz/Inputs/$target"/*) ;;
arrays | models)
  seeds=()
  PYTHONPATH=$tests/models "${1%-fuzz}/python/bin/python" -B "$tests/fuzz/Inputs/seeds.py" "$target" "$corpus"
  ;;
files) seeds=("$tests"/{format-?/*,runtime/format-?}/*.{key,ct}) ;;
esac
for seed in "${seeds[@]}"; do
  cp "$seed" "$corpus/$(basename "$(dirname "$seed")")-$(basename "$seed")"
done

# MLIR's libraries are not instrumented, so they and our code disagree on what is poisoned.
export ASAN_OPTIONS=allow_user_poisoning=0:detect_container_overflow=0
# Most models leave something in a cache, and a search for leaks after each is slow. One at exit stays.
[[ $target != models ]] || set -- "${@:1:3}" -detect_leaks=0 "${@:4}"
exec "$1/bin/fuzz-$target" "$corpus" -artifact_prefix="$3/" -close_fd_mask=3 -timeout=60 \
  -rss_limit_mb=4096 "${@:4}"
