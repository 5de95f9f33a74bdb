"""Runs Yosys's commands, one for each argument, with the Yosys that its makers ship for Python."""

import sys

from pyosys import libyosys

for command in sys.argv[1:]:
    libyosys.run_pass(command)
