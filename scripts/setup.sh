#!/usr/bin/env bash
# Installs what building or linting needs and this machine lacks. System packages are installed only
# on Debian 12, with root; elsewhere they are named. Python packages go into the build folder.
#
# usage: setup.sh build|test|lint|fuzz|package|bench|seal BUILD_FOLDER
set -euo pipefail

scripts=$(dirname "$0")
purpose=${1:?build, test, lint, fuzz, package, bench or seal}
build=${2:?the build folder}
llvm=${LLVM_ROOT:-/usr/lib/llvm-22}
missing=()

# need PACKAGE TEST...: the Debian package is missing unless the test passes.
need() {
  "${@:2}" >/dev/null 2>&1 || missing+=("$1")
}

has_header() {
  echo "#if !__has_include(<$1>)"$'\n#error\n#endif' | "${CXX:-g++}" -E -x c++ -
}

find_missing_for_build() {
  local program
  for program in g++ cmake bison flex ccache pkg-config python3; do
    need "$program" command -v "$program"
  done
  need python3 test -x /usr/bin/python3
  need ninja-build command -v ninja
  need libmlir-22-dev test -e "$llvm/lib/cmake/mlir/MLIRConfig.cmake"
  need mlir-22-tools test -x "$llvm/bin/mlir-tblgen"
  need llvm-22-dev test -e "$llvm/lib/cmake/llvm/LLVMConfig.cmake"
  need llvm-22-tools test -x "$llvm/bin/FileCheck"
  need lld-22 test -x "$llvm/bin/ld.lld"
  need libbenchmark-dev has_header benchmark/benchmark.h
  need libcadical-dev has_header cadical.hpp
  need libcli11-dev has_header CLI/CLI.hpp
  need libgmock-dev has_header gmock/gmock.h
  need libgmp-dev has_header gmp.h
  need libgtest-dev has_header gtest/gtest.h
  need libminizip-dev has_header minizip/unzip.h
  need libmpfr-dev has_header mpfr.h
  need libonnx-dev has_header onnx/onnx_pb.h
  need libprotobuf-dev has_header google/protobuf/message.h
  need libsodium-dev has_header sodium.h
  need libxxhash-dev has_header xxhash.h
  need nlohmann-json3-dev has_header nlohmann/json.hpp
  need zlib1g-dev has_header zlib.h
}

find_missing_for_lint() {
  local program
  for program in clang-format-22 clang-tidy-22 shellcheck; do
    need "$program" command -v "$program"
  done
  need clang-22 command -v clang++-22
}

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

install_missing() {
  ((${#missing[@]})) || return 0
  if ! is_debian_12; then
    echo "Ringsmith needs these Debian 12 packages, or their equivalents: ${missing[*]}" >&2
    echo "If LLVM and MLIR 22 are not in $llvm, set LLVM_ROOT to their folder." >&2
    exit 1
  fi
  local as_root=(env)
  if ((EUID != 0)); then
    if ! sudo -n true 2>/dev/null; then
      echo "Packages are missing. As root, run: apt-get update && apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo -n env)
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}"
}

# pip_install REQUIREMENTS [OPTION...], unless the same list has been installed.
pip_install() {
  local environment=$build/python
  cmp -s "$scripts/$1" "$environment/$1" && return 0
  echo "Installing $(xargs <"$scripts/$1")" >&2
  [[ -x $environment/bin/pip ]] || python3 -m venv "$environment"
  "$environment/bin/pip" install --quiet --disable-pip-version-check -r "$scripts/$1" "${@:2}"
  cp "$scripts/$1" "$environment/$1"
}

# Debian's Yosys is too old. Its makers' wheel goes into the tree that is installed, for the system's
# Python, which the compiler runs it with.
install_yosys() {
  local folder=$build/lib/ringsmith/yosys
  [[ -d $folder/pyosys ]] || rm -f "$build/python/yosys-requirements.txt"
  pip_install yosys-requirements.txt --upgrade --no-compile --target "$folder" --only-binary :all: \
    --python-version "$(/usr/bin/python3 -c 'import platform; print(platform.python_version())')"
  # These serve synthesis for chips.
  rm -rf "$folder"/pyosys/{yosys-abc,sn} "$folder"/pyosys/share/*/
}

has_gpu_but_no_toolkit() {
  nvidia-smi -L >/dev/null 2>&1 && ! command -v "${CUDACXX:-nvcc}" >/dev/null
}

case $purpose in
build)
  find_missing_for_build
  need python3-venv python3 -c 'import ensurepip'
  install_missing
  install_yosys
  if has_gpu_but_no_toolkit; then
    pip_install cuda-requirements.txt --upgrade --target "$build/cuda"
    # A wheel holds no links, but nvcc and CMake look for these two.
    ln -sfn lib "$build/cuda/nvidia/cu13/lib64"
    ln -sfn libcudart.so.13 "$build/cuda/nvidia/cu13/lib/libcudart.so"
  fi
  ;;
test)
  need iverilog command -v iverilog
  need time test -x /usr/bin/time
  need openssl command -v openssl
  need python3-venv python3 -c 'import ensurepip'
  install_missing
  pip_install python-requirements.txt
  if [[ ${RINGSMITH_TEST_FULL:-} == 1 ]]; then
    pip_install ray-serve-requirements.txt
    pip_install torch-requirements.txt
  fi
  if grep -qs '^CMAKE_CUDA_COMPILER:.*nvcc' "$build/CMakeCache.txt"; then
    pip_install disassembler-requirements.txt --upgrade --target "$build/disassembler"
  fi
  ;;
fuzz)
  find_missing_for_build
  need clang-22 command -v clang++-22
  need libclang-rt-22-dev compgen -G "$llvm/lib/clang/22/lib/*/libclang_rt.fuzzer*"
  install_missing
  ;;
package)
  need dpkg-dev command -v dpkg-shlibdeps
  need file command -v file
  need python3-venv python3 -c 'import ensurepip'
  install_missing
  [[ -x $build/python/bin/pip ]] || python3 -m venv "$build/python"
  ;;
lint)
  find_missing_for_lint
  need python3-venv python3 -c 'import ensurepip'
  install_missing
  pip_install lint-requirements.txt
  pip_install python-requirements.txt # For their types.
  ;;
bench | seal)
  [[ $purpose == seal ]] || need dataset-fashion-mnist test -d /usr/share/datasets/fashion-mnist
  need python3-venv python3 -c 'import ensurepip'
  install_missing
  pip_install "$purpose-requirements.txt"
  ;;
*)
  echo "usage: setup.sh build|test|lint|fuzz|package|bench|seal BUILD_FOLDER" >&2
  exit 2
  ;;
esac
