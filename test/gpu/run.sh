#!/usr/bin/env bash
# Links and runs the programs of the bundle that `make gpu-bundle` leaves.
# shellcheck disable=SC2317 # The tests are called by the names in tests.txt.
set -euo pipefail

bundle=$(cd "$(dirname "$0")" && pwd)
readonly SKIPPED=77
# The largest programs take up to 16 GB of the device each.
jobs=${JOBS:-4}
device=${RINGSMITH_BUNDLE_DEVICE:-cuda}

usage() {
  cat >&2 <<'END'
usage: run.sh test [--device cuda|cpu] [PATTERN]   the tests, or those that match
       run.sh bench DIR                            the benchmarks, with results in DIR
       run.sh link [NAME...]                       only link, into bin/
JOBS sets how many tests run at once (default 4).
END
  exit 2
}

link_one() {
  [[ $bundle/bin/$1 -nt $bundle/objects/$1.gz ]] && return
  gzip -dc "$bundle/objects/$1.gz" >"$bundle/bin/$1.o"
  local archives=("$bundle"/lib/*.a) runtime=libringsmith_runtime.a
  [[ $1 != *word64* ]] || archives=("${archives[@]/%"/$runtime"//word64/$runtime}")
  g++ "$bundle/bin/$1.o" -o "$bundle/bin/$1" -Wl,--start-group "${archives[@]}" \
    -Wl,--end-group -static-libstdc++ -static-libgcc -Wl,--gc-sections -s -pthread -ldl -lrt
  rm "$bundle/bin/$1.o"
}

link_programs() {
  mkdir -p "$bundle/bin"
  if (($#)); then printf '%s\n' "$@"; else basename -s .gz "$bundle"/objects/*.gz; fi |
    xargs -P "$(nproc)" -n 1 bash "$0" link-one
}

skip() {
  echo "$1"
  exit $SKIPPED
}

require_gpu() { [[ $device == cuda ]] || skip "needs a GPU"; }

# Sets the words that go before each program.
use_sanitizer() {
  require_gpu
  PATH=$PATH:/usr/local/cuda/bin
  command -v compute-sanitizer >/dev/null || skip "compute-sanitizer is not installed"
  wrapper=(compute-sanitizer --tool "$1" --error-exitcode 1)
  # Racecheck keeps every access to shared memory on the host until the launch is waited for.
  [[ $1 != racecheck ]] || wrapper+=(--force-synchronization-limit 1)
}

test_absent() { skip "they were missing when the bundle was made"; }

# Compares the file `out` with what is expected: exactly, or each number within a tolerance.
check_output() {
  local rows=$bundle/rows/$1
  if [[ ! -e $rows.tolerance ]] || [[ $(<"$rows.tolerance") =~ ^0(\.0)?$ ]]; then
    diff "$rows.expected" out
    return
  fi
  [[ $(wc -l <out) == "$(wc -l <"$rows.expected")" ]]
  paste -d, "$rows.expected" out | awk -F, -v most="$(<"$rows.tolerance")" '
    NR > 1 { for (i = 1; i <= NF / 2; ++i) if (($i - $(i + NF / 2)) ^ 2 > most ^ 2) { print; wrong = 1 } }
    END { exit wrong }'
}

test_rows() {
  "${wrapper[@]}" "$bundle/bin/$1" run --device "$device" --input "$bundle/rows/$1.in" \
    --output out "${@:2}"
  check_output "$1"
}

# Programs that spill pin up to tens of gigabytes of host memory each, so they take turns.
test_vectors() {
  "$bundle/bin/$1" info --json | grep -q '"host_bytes": 0' || wrapper=(flock "$bundle/tests.txt")
  test_rows "$1" --bits
}

test_noise() {
  test_rows "$1" --trace-noise 2>&1 | tee trace
  awk '/^noise:/ { ++probes; if ($5 > $7) ++over } END { exit !probes || over }' trace
}

# Each run makes keys of its own.
test_noise_of_many_keys() { for _ in {1..8}; do test_noise "$1"; done; }

# `bench` draws rows at random, and checks each of them in every evaluation.
test_million_rows() {
  local checked=0
  while ((checked < 1000000)); do
    "$bundle/bin/$1" bench --device "$device" --json | tee report
    checked=$((checked + $(awk -F '[:,]' '/"(rows|evaluations)"/ { n = (n ? n : 1) * $2 } END { print n }' report)))
  done
}

# Each role is a process of its own.
cross() {
  local program=$bundle/bin/$1 client=$2 server=$3 key=${4:-public}
  "$program" keygen --device "$client" --keys keys
  "$program" encrypt --device "$client" --key "keys/$key.key" --input "$bundle/rows/$1.in" \
    --output in.ct
  "$program" eval --device "$server" --key keys/eval.key --input in.ct --output out.ct
  "$program" decrypt --device "$client" --key keys/secret.key --input out.ct --output out
  check_output "$1"
}

test_client_on_cpu() { cross "$1" cpu "$device"; }
test_seeded() { cross "$1" cpu "$device" secret; }
test_server_on_cpu() { cross "$1" "$device" cpu; }

test_hosted() {
  require_gpu
  local library=$bundle/tools/$1
  g++ -std=c++20 -I "$library" "$bundle/tools/Host.cpp" "$library/libhosted.so" \
    -Wl,-rpath,"$library" -l:libcuda.so.1 -pthread -o host
  "${wrapper[@]}" ./host "${@:2}" <"$bundle/rows/$1.in"
  check_output "$1"
}

test_kept() { test_hosted "$1" keep; }

test_backend() {
  require_gpu
  RINGSMITH_REQUIRE_GPU=1 "${wrapper[@]}" "$bundle/tools/runtime${2-}-backend-tests" \
    --gtest_filter="$1" | tee report
  grep -q 'PASSED  \] [1-9]' report # A filter that matches nothing also exits with 0.
}

test_backend_word64() { test_backend "$1" 64; }
test_memcheck() { use_sanitizer memcheck; test_rows "$1"; }
test_kept_memcheck() { use_sanitizer memcheck; test_kept "$1"; }
test_racecheck() { use_sanitizer racecheck; test_rows "$1"; }
test_backend_memcheck() { use_sanitizer memcheck; test_backend "$1"; }
test_backend_racecheck() { use_sanitizer racecheck; test_backend "$1"; }

# Prints one line, followed by the end of the log if the test failed.
test_one() {
  local size=$1 kind=$2 subject=$3 wrapper=() status
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  set +e # In a condition, the subshell would ignore its own `set -e`.
  (
    set -e
    cd "$scratch"
    [[ $size != large ]] || require_gpu
    "test_$kind" "$subject"
  ) >"$scratch/log" 2>&1
  status=$?
  case $status in
    0) echo "PASS $kind $subject ($SECONDS s)" ;;
    "$SKIPPED") echo "SKIP $kind $subject: $(cat "$scratch/log")" ;;
    *) printf 'FAIL %s %s\n%s\n' "$kind" "$subject" "$(tail -n 25 "$scratch/log" | sed 's/^/    /')" ;;
  esac
}

run_tests() {
  if [[ ${1-} == --device ]]; then
    [[ ${2-} == cuda || ${2-} == cpu ]] || usage
    export RINGSMITH_BUNDLE_DEVICE=$2
    shift 2
  fi
  local selected
  selected=$(grep -E -e "${1-}" "$bundle/tests.txt") || usage
  link_programs
  log=$(mktemp)
  trap 'rm -f "$log"' EXIT
  xargs -P "$jobs" -L 1 bash "$0" test-one <<<"$selected" | tee "$log"
  awk '
    /^[A-Z]/ { ++count[$1] }
    END {
      printf "%d passed, %d failed, %d skipped\n", count["PASS"], count["FAIL"], count["SKIP"]
      exit count["FAIL"] > 0
    }' "$log"
}

run_benchmarks() {
  (($# >= 1)) || usage
  local names
  mapfile -t names < <(awk '!/^#/ && NF { print $1 }' "$bundle/programs.txt")
  link_programs "${names[@]}"
  bash "$bundle/bench.sh" "$@"
}

case ${1-} in
  test) run_tests "${@:2}" ;;
  bench) run_benchmarks "${@:2}" ;;
  link) link_programs "${@:2}" ;;
  link-one) link_one "$2" ;;
  test-one) test_one "${@:2}" ;;
  *) usage ;;
esac
