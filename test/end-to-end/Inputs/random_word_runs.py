"""Random circuits on words under TFHE, against Python's integers: random_word_runs.py COUNT."""

import operator
import random
import sys
from pathlib import Path

from compiler import ringsmith

ROWS = 6
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "^": operator.xor}
# Each leads to other mappings: for depth or for count, with prefixes, ripples or counters, or none.
FLAGS = [
    ("--batch", "1"),
    ("--batch", "256"),
    ("--batch", "2", "-O1"),
    ("--batch", "6", "--disable", "folded-gates"),
]


def draw(rng, width, depth):
    """An expression, and the function of a row that it stands for."""
    if depth == 0:
        name = rng.choice("abc")
        return name, operator.itemgetter(name)
    (left, f), (right, g) = draw(rng, width, depth - 1), draw(rng, width, rng.randrange(depth))
    ones = (1 << width) - 1
    sign = rng.choice([*OPERATORS, "*", "/", "%", "<"])
    if sign == "<":
        return f"({left} < {right} ? a : c)", lambda r: r["a" if f(r) < g(r) else "c"]
    if sign == "/":
        return f"({left} / {right})", lambda r: f(r) // g(r) if g(r) else ones
    if sign == "%":
        return f"({left} % {right})", lambda r: f(r) % g(r) if g(r) else f(r)
    return f"({left} {sign} {right})", lambda r: OPERATORS[sign](f(r), g(r)) & ones


for seed in range(int(sys.argv[1])):
    rng = random.Random(seed)
    width = rng.choice([3, 8, 14, 21])
    text, function = draw(rng, width, 2)
    ports = ", ".join(f"secret {name}: bits<{width}>" for name in "abc")
    Path("c.circ").write_text(
        f"circuit f({ports}) -> (y: bits<{width}>, z: bits<{width}>) {{ return {text}, a * b; }}"
    )
    rows = [{name: rng.getrandbits(width) for name in "abc"} for _ in range(ROWS - 1)]
    rows.append(dict.fromkeys("abc", (1 << width) - 1))
    Path("rows.csv").write_text("a,b,c\n" + "".join("{a},{b},{c}\n".format(**row) for row in rows))
    expected = [[function(row), row["a"] * row["b"] % (1 << width)] for row in rows]
    for flags in FLAGS:
        toy = ("--scheme", "tfhe", "--insecure", "--ring", rng.choice(["512", "516"]))
        lines = ringsmith("run", "c.circ", "--input", "rows.csv", *toy, *flags).split()[1:]
        found = [[int(cell, 16) for cell in line.split(",")] for line in lines]
        assert found == expected, (seed, text, toy, flags)
