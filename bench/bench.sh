#!/usr/bin/env bash
# Runs the benchmarks of a GPU bundle, one at a time, and leaves their JSON in DIR for report.py.
# usage: bench.sh DIR [PATTERN]
set -euo pipefail

bundle=$(cd "$(dirname "$0")" && pwd)
results=$1
pattern=${2-}
mkdir -p "$results"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

wanted() { [[ $1 =~ $pattern ]] && echo "measuring $1" >&2; }

# The header of a file of rows, then its rows over and over, so many in all.
repeat_rows() {
  awk -v rows="$2" 'NR == 1 { print; next } { row[n++] = $0 } END { for (i = 0; i < rows; ++i) print row[i % n] }' "$1"
}

# Times the whole process of `PROGRAM run`, with the driver's cache of compiled kernels off.
# It gets one thread on each of at most 8 cores, as two threads of one core would count twice.
time_process() {
  local program=$1 device=$2 example=$bundle/rows/example-$3 rows=$4 cores
  cores=$(lscpu --parse=CPU,CORE | awk -F, '!/^#/ && !seen[$2]++ && n++ < 8 { print $1 }' | paste -sd,)
  local TIMEFORMAT="{\"wall_seconds\": %R, \"user_seconds\": %U, \"system_seconds\": %S,"
  repeat_rows "$example.in" "$rows" >"$scratch/rows"
  repeat_rows "$example.expected" "$rows" >"$scratch/expected"
  {
    time CUDA_CACHE_DISABLE=1 taskset -c "$cores" "$bundle/bin/$program" run --device "$device" \
      --input "$scratch/rows" --output "$scratch/out"
  } 2>&1
  cmp "$scratch/expected" "$scratch/out" >&2
  echo "\"rows\": $rows, \"cores\": $(tr , '\n' <<<"$cores" | wc -l)}"
}

while read -r name; do
  wanted "$name" || continue
  "$bundle/bin/$name" info --json >"$results/$name.info.json"
  input=()
  [[ ! -e $bundle/rows/$name.in ]] || input=(--input "$bundle/rows/$name.in")
  "$bundle/bin/$name" bench --device cuda --json --profile "${input[@]}" >"$results/$name.json"
done <"$bundle/programs.txt"

while read -r program device example rows; do
  if wanted "process-$device-$program"; then
    time_process "$program" "$device" "$example" "$rows" >"$results/process-$device-$program.json"
  fi
done <<'END'
aes cuda aes128 66150
aes-2048 cpu aes128 2048
prince cpu prince 66150
prince-2048 cpu prince 2048
END

for tool in kernel-bench full-transform-bench; do
  if wanted $tool; then
    "$bundle/tools/$tool" --benchmark_filter='cuda/.*forward' --benchmark_min_time=0.2s \
      --benchmark_format=json >"$results/$tool.json"
  fi
done

for tool in bootstrap-bench ckks-bootstrap-bench gentry-halevi-bench ntru-bench period-bench \
  repack-bench scheme-bench transform-bench; do
  if wanted $tool; then
    "$bundle/tools/$tool" --benchmark_filter=cuda/ --benchmark_format=json >"$results/$tool.json"
  fi
done

if wanted bootstrap-soak; then
  "$bundle/tools/bootstrap-bench" --soak=10000000 --benchmark_filter=cuda/soak/multi-bit \
    --benchmark_format=json >"$results/bootstrap-soak.json"
fi
