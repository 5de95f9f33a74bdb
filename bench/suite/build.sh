#!/usr/bin/env bash
# The harness runs this in its checkout. It compiles the programs that are missing, with the
# `ringsmith` on the PATH. A line of programs.txt has a program, its circuit and its options.
set -euo pipefail
programs=$PWD/submission/programs
cd -P submission/workload
while read -ra line; do
  [[ -e $programs/${line[0]} ]] || ringsmith compile "${line[@]:1}" -o "$programs/${line[0]}"
done <programs.txt
