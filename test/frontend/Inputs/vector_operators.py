"""Division, secret shifts and indices, and ordering, against Python's integers.

The arguments are a command of `ringsmith`, the widths with commas, and that command's flags.
"""

import random
import sys
from pathlib import Path

from compiler import ringsmith

command, widths, *flags = sys.argv[1:]
rng = random.Random(16)


def check(n):
    mask, count = 2**n - 1, n % 7 + 4
    constant = rng.randrange(1, 2**n)

    def signed(x):
        return x - (x >> n - 1 << n)

    def divide(a, b):
        if b == 0:
            return -1, a
        quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
        return quotient, a - quotient * b

    def rotate(x, by):
        return x << by % n | x >> n - by % n

    cases = {
        "a / b": lambda a, b, s, v: divide(a, b)[0],
        "a % b": lambda a, b, s, v: divide(a, b)[1],
        "signed(a) / signed(b)": lambda a, b, s, v: divide(signed(a), signed(b))[0],
        "signed(a) % signed(b)": lambda a, b, s, v: divide(signed(a), signed(b))[1],
        f"a / {constant}": lambda a, b, s, v: a // constant,
        f"a % {constant}": lambda a, b, s, v: a % constant,
        f"{constant} % b": lambda a, b, s, v: divide(constant, b)[1],
        "a % (b | 1)": lambda a, b, s, v: a % (b | 1),
        "signed(a) / -1": lambda a, b, s, v: -signed(a),
        "a << s": lambda a, b, s, v: a << s,
        "a >> s": lambda a, b, s, v: a >> s,
        "signed(a) >> s": lambda a, b, s, v: signed(a) >> s,
        "a <<< s": lambda a, b, s, v: rotate(a, s),
        "a >>> s": lambda a, b, s, v: rotate(a, -s),
        "(v <<< s)[0]": lambda a, b, s, v: v[s % count],
        "(v << s)[1]": lambda a, b, s, v: v[s + 1] if s + 1 < count else 0,
        "v[s[0..2]]": lambda a, b, s, v: v[s % 4],
        f"extend(s[s[0..2]], {n})": lambda a, b, s, v: s >> s % 4 & 1,
        f"extend(v[0..2] == [a, b], {n})": lambda a, b, s, v: v[:2] == [a, b],
        "min(v)": lambda a, b, s, v: min(v),
        "max(v)": lambda a, b, s, v: max(v),
    }
    outputs = ", ".join(f"y{i}: W" for i in range(len(cases)))
    Path("c.circ").write_text(
        f"type W = bits<{n}>;\n"
        f"circuit c(secret a: W, secret b: W, secret s: bits<7>, secret v: W[{count}])\n"
        f"  -> ({outputs}, sorted: W[{count}]) {{ return {', '.join(cases)}, sort(v); }}\n"
    )

    edges = [0, 1, mask, mask >> 1, mask ^ mask >> 1]
    pairs = [(a, b) for a in edges for b in edges]
    pairs += [(rng.getrandbits(n), rng.getrandbits(rng.randint(1, n))) for _ in range(200)]
    rows = []
    for a, b in pairs:
        v = [rng.choice([a, b, rng.getrandbits(n)]) for _ in range(count)]
        rows.append((a, b, rng.choice([n - 1, n, rng.randrange(n), rng.randrange(128)]), v))
    lines = [["a", "b", "s", *(f"v[{i}]" for i in range(count))]]
    lines += [[a, b, s, *v] for a, b, s, v in rows]
    Path("rows.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))

    printed = ringsmith(command, "c.circ", "--input", "rows.csv", *flags).splitlines()[1:]
    for row, line in zip(rows, printed, strict=True):
        found = [int(cell, 16) for cell in line.split(",")]
        for (text, reference), value in zip(cases.items(), found, strict=False):
            assert value == reference(*row) & mask, (n, text, row, value)
        assert found[len(cases) :] == sorted(row[3]), (n, row, found)


for width in widths.split(","):
    check(int(width))
