"""Gives a schedule for a toy ring the largest primes there are, where sums overflow soonest."""

import math
import re
import sys

NTT_SIZE = 2048

candidates = range(2**30 - NTT_SIZE + 1, 0, -NTT_SIZE)
primes = (p for p in candidates if all(p % d for d in range(3, math.isqrt(p) + 1, 2)))


def widen(match: re.Match[str]) -> str:
    return re.sub(r"\d+", lambda _: str(next(primes)), match[0])


text, lists = re.subn(r"(chain|special) = \[[\d, ]*\]", widen, sys.stdin.read())
assert lists == 2
sys.stdout.write(text)
