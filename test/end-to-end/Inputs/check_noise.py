"""Holds the output of `run --trace-noise` to the model: check_noise.py DEPTH < TRACE."""

import re
import sys

# How far the bound may lie above a measurement, in bits. It covers the worst of 2^64 runs, and a
# product multiplies the slack of two switched values.
SLACK_AFTER_SWITCH = 6
SLACK_BEFORE_SWITCH = 14

pattern = r"noise: limbs +(\d+) +measured +(\S+) +predicted +(\S+)( +switched)?"
levels = set()
for match in re.finditer(pattern, sys.stdin.read()):
    print(match[0])
    slack = float(match[3]) - float(match[2])
    assert 0 <= slack <= (SLACK_AFTER_SWITCH if match[4] else SLACK_BEFORE_SWITCH), match[0]
    if match[4]:
        levels.add(match[1])
assert len(levels) >= int(sys.argv[1]), f"only {len(levels)} levels were measured"
