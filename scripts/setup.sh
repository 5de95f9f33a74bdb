#!/usr/bin/env bash
# Installs what a purpose needs into the build folder, unless it is there. Nothing needs root.
# BUILD_FOLDER/toolchain gets the conda-forge packages of toolchain.lock, and BUILD_FOLDER/python
# those of PyPI.
#
# usage: setup.sh build|test|lint|package|bench|seal|lock BUILD_FOLDER
set -euo pipefail

readonly MICROMAMBA_RELEASE=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64
readonly MICROMAMBA_SHA256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
readonly OLDEST_NVCC=12.8

fail() {
  echo "$*" >&2
  exit 1
}

if (($# != 2)) || [[ ! $1 =~ ^(build|test|lint|package|bench|seal|lock)$ ]]; then
  fail "usage: setup.sh build|test|lint|package|bench|seal|lock BUILD_FOLDER"
fi
scripts=$(cd "$(dirname "$0")" && pwd)
build=$(mkdir -p "$2" && cd "$2" && pwd)
toolchain=$build/toolchain
micromamba=$(command -v micromamba || echo "$build/micromamba/bin/micromamba")

download_micromamba() {
  local part=$micromamba.part
  mkdir -p "$(dirname "$part")"
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --connect-timeout 20 -o "$part" $MICROMAMBA_RELEASE
  else
    command -v wget >/dev/null && wget --no-verbose --timeout 20 --tries 2 -O "$part" $MICROMAMBA_RELEASE
  fi && sha256sum --check --quiet <<<"$MICROMAMBA_SHA256  $part" && chmod +x "$part" &&
    mv "$part" "$micromamba"
}

# For a machine that reaches package registries, but not GitHub. A wheel's build brings py-rattler.
install_micromamba_with_python() {
  local python=${PYTHON:-python3} folder=$build/micromamba
  command -v "$python" >/dev/null || return
  "$python" -c 'import rattler' 2>/dev/null ||
    "$python" -m pip install --quiet --target "$folder/python" py-rattler==0.30.0 || return
  PYTHONPATH=$folder/python:${PYTHONPATH-} "$python" "$scripts/get_micromamba.py" "$folder"
}

find_micromamba() {
  [[ -x $micromamba ]] || download_micromamba || install_micromamba_with_python ||
    fail "Could not get micromamba. Put it on the PATH, or install curl or wget to fetch it from" \
      "GitHub, or pip to fetch it from conda-forge."
}

install_toolchain() {
  cmp -s "$scripts/toolchain.lock" "$toolchain/toolchain.lock" && return
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "Ringsmith builds on Linux for x86-64, not $(uname -sm)."
  [[ $build != *[[:space:]]* ]] || fail "The toolchain cannot run in a path with spaces: $build"
  echo "Installing the toolchain into $toolchain" >&2
  find_micromamba
  # What another toolchain configured, built or installed is stale.
  rm -rf "$toolchain" "$build"/{lib/ringsmith,CMakeCache.txt,CMakeFiles,.ninja_log}
  [[ ! -e $build/python/pyvenv.cfg ]] || rm -rf "$build/python"
  local mirror
  mirror=$("$micromamba" config list channel_alias --all)
  {
    echo @EXPLICIT
    sed "s|^|${mirror#channel_alias: }/conda-forge/|" "$scripts/toolchain.lock"
  } >"$build/toolchain.txt"
  # A second try keeps the downloads of the first.
  local create=("$micromamba" create --yes --quiet --log-level error -p "$toolchain" -f "$build/toolchain.txt")
  "${create[@]}" || { rm -rf "$toolchain" && "${create[@]}"; }
  # This line holds the toolchain's path, which would keep checkouts from sharing ccache's results.
  sed -i '/^#define __GMP_CFLAGS/d' "$toolchain/include/gmp.h"
  "$toolchain/bin/python" -B "$scripts/gather_licenses.py" "$toolchain"
  cp "$scripts/toolchain.lock" "$toolchain"
}

# pip_install REQUIREMENTS [OPTION...], unless the same list has been installed.
pip_install() {
  local environment=$build/python
  cmp -s "$scripts/$1" "$environment/$1" && return
  echo "Installing $(xargs <"$scripts/$1")" >&2
  (
    unset PYTHONPATH # A wheel's build has set it for another Python.
    [[ -x $environment/bin/pip ]] || "$toolchain/bin/python" -m venv "$environment"
    "$environment/bin/pip" install --quiet --disable-pip-version-check -r "$scripts/$1" "${@:2}"
  )
  cp "$scripts/$1" "$environment/$1"
}

# Its makers' wheel goes into the tree that is installed. conda-forge's is too old.
install_yosys() {
  local folder=$build/lib/ringsmith/yosys
  [[ -d $folder/pyosys ]] || rm -f "$build/python/yosys-requirements.txt"
  pip_install yosys-requirements.txt --upgrade --no-compile --target "$folder" --only-binary :all:
  # These serve synthesis for chips.
  rm -rf "$folder"/pyosys/{yosys-abc,sn} "$folder"/pyosys/share/*/
}

is_recent_nvcc() {
  [[ $("$1" --version 2>/dev/null) =~ release\ ([0-9.]+) ]] &&
    printf '%s\n' $OLDEST_NVCC "${BASH_REMATCH[1]}" | sort --check=quiet --version-sort
}

# Writes the path of the CUDA compiler, or nothing, to BUILD_FOLDER/nvcc.txt.
choose_nvcc() {
  local nvcc wheels=$build/cuda/nvidia/cu13
  nvcc=$(command -v "${CUDACXX:-nvcc}") || true
  if [[ $nvcc ]] && ! is_recent_nvcc "$nvcc"; then
    echo "Not using $nvcc: Ringsmith needs CUDA $OLDEST_NVCC or later." >&2
    nvcc=
  fi
  if [[ ! $nvcc ]] && nvidia-smi -L >/dev/null 2>&1; then
    pip_install cuda-requirements.txt --upgrade --target "$build/cuda"
    # A wheel holds no links, but nvcc and CMake look for these two.
    ln -sfn lib "$wheels/lib64"
    ln -sfn libcudart.so.13 "$wheels/lib/libcudart.so"
    nvcc=$wheels/bin/nvcc
  fi
  echo "$nvcc" >"$build/nvcc.txt"
}

install_toolchain
case $1 in
build)
  install_yosys
  choose_nvcc
  ;;
test)
  pip_install python-requirements.txt
  if [[ ${RINGSMITH_TEST_FULL:-} == 1 ]]; then
    pip_install ray-serve-requirements.txt
    pip_install torch-requirements.txt
  fi
  if grep -qs '^CMAKE_CUDA_COMPILER:.*nvcc' "$build/CMakeCache.txt"; then
    pip_install disassembler-requirements.txt --upgrade --target "$build/disassembler"
  fi
  ;;
lint)
  pip_install lint-requirements.txt
  pip_install python-requirements.txt # For their types.
  ;;
lock)
  find_micromamba
  "$toolchain/bin/python" -B "$scripts/lock.py" "$micromamba"
  ;;
*) pip_install "$1-requirements.txt" ;;
esac
