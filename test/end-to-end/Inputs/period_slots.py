"""Prints every slot of a result on the ring 127x31, by the docs alone: period_slots.py KEY FILE."""

import math
import sys

from stored import Stored, centred

# Each axis: its prime m = 2^d - 1, d, its least primitive root, and a primitive polynomial.
AXES = [(127, 7, 3, 0b10000011), (31, 5, 3, 0b100101)]


def cosets(m, d, root):
    return [[pow(root, a, m) * 2**j % m for j in range(d)] for a in range((m - 1) // d)]


def parities(m, d, root, polynomial):
    powers = [1]
    for _ in range(m - 1):
        powers.append(min(powers[-1] << 1, powers[-1] << 1 ^ polynomial))
    periods = [sum(powers[k] & 1 for k in coset) % 2 for coset in cosets(m, d, root)]
    return min(periods[a:] + periods[:a] for a in range(len(periods)))


columns, rows = (cosets(*axis[:3]) for axis in AXES)
places = [(row, column) for row in rows for column in columns]


def expand(coefficients):
    """As a polynomial in X and Y."""
    pairs = zip(coefficients, places, strict=True)
    return {(u, v): value for value, (row, column) in pairs for u in column for v in row}


result = Stored(sys.argv[2])
c0, c1 = result.polynomials()
secret, mask = expand(Stored(sys.argv[1]).words()), expand(c1)


def product(u, v):
    return sum(s * mask.get(((u - x) % 127, (v - y) % 31), 0) for (x, y), s in secret.items())


phase = []
for constant, ((v, *_), (u, *_)) in zip(c0, places, strict=True):
    # X^0 is minus the sum of the other powers, and so is Y^0.
    term = product(u, v) - product(u, 0) - product(0, v) + product(0, 0)
    phase.append(centred(constant + term, math.prod(result.primes())))

across, down = (parities(*axis) for axis in AXES)
slots = (
    sum(x * across[(a + b) % 18] * down[(a // 18 + b // 18) % 6] for a, x in enumerate(phase))
    for b in range(len(phase))
)
print("".join(str(slot % 2) for slot in slots))
