#!/usr/bin/env bash
# Compiles a program for each of the harness's sizes.
set -euo pipefail
cd submission/target/release
for size in single=1 small=1000 medium=100000 large=10000000; do
  ringsmith compile product.circ --batch "${size#*=}" -o "product-${size%=*}"
done
