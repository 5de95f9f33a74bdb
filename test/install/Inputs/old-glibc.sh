#!/usr/bin/env bash
# Fails if an ELF file asks for a version of glibc after 2.28.
# usage: old-glibc.sh FILE...
set -euo pipefail
newest=$(llvm-readelf --version-info "$@" | grep -o 'Name: GLIBC_[^ ]*' | sort --version-sort | tail -n 1)
echo "$newest"
printf '%s\n' "$newest" 'Name: GLIBC_2.28' | sort --version-sort --check
