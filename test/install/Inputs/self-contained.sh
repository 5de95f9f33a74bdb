#!/usr/bin/env bash
# Fails unless an installed tree loads only its own files, and parts of glibc 2.28.
# usage: self-contained.sh TREE
set -euo pipefail
tree=$(realpath "$1")
programs=("$tree"/bin/* "$tree"/lib/ringsmith/bin/*)
bash "$(dirname "$0")/old-glibc.sh" "${programs[@]}" "$tree"/lib/ringsmith/{lib,yosys/pyosys}/*.so*
loaded=$(ldd "${programs[@]}")
! grep -F '=>' <<<"$loaded" | grep -Fv "=> $tree/" | grep -Ev '^\s*lib(c|m|dl|rt|pthread|util)\.so'
