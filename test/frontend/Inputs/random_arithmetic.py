"""Checks every operator on bit vectors against Python's integers, at many widths."""

import itertools
import operator
import random
import sys
from pathlib import Path

from compiler import ringsmith

BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul}
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
COMPARISONS |= {"==": operator.eq, "!=": operator.ne}


def cases(width: int, signed: bool, a: int, b: int, constant: int) -> list[tuple[str, int, int]]:
    """Each is an expression, its number of bits and its value."""
    x, y = ("signed(a)", "signed(b)") if signed else ("a", "b")
    if signed:
        a, b, constant = (n - (n >> (width - 1) << width) for n in (a, b, constant))
    operands = [(x, y, a, b), (x, f"({constant})", a, constant), (f"({constant})", y, constant, b)]
    found = []
    for left, right, p, q in operands:
        found += [(f"{left} {s} {right}", width, f(p, q)) for s, f in BINARY.items()]
        found += [(f"{left} {s} {right}", 1, int(f(p, q))) for s, f in COMPARISONS.items()]
        found += [(f"{f.__name__}({left}, {right})", width, f(p, q)) for f in (min, max)]
        found += [(f"a[0] ? {left} : {right}", width, p if a & 1 else q)]
    wide = 2 * width
    return found + [
        (f"-{x}", width, -a),
        (f"{x} >> {width // 2}", width, a >> width // 2),
        (f"extend({x}, {wide}) * extend({y}, {wide})", wide, a * b),
        (f"{x} < {y} ? 1 : {x} == {y} ? 2 : 3", 2, 1 if a < b else 2 if a == b else 3),
    ]


def check(folder: Path, width: int, signed: bool, rng: random.Random) -> int:
    edges = {0, 1, 2**width - 1, 2 ** (width - 1), 2 ** (width - 1) - 1}
    values = sorted(edges | {rng.getrandbits(width) for _ in range(12)})
    pairs = list(itertools.product(values, repeat=2))
    constant = rng.getrandbits(width)
    shape = cases(width, signed, 0, 0, constant)
    outputs = ", ".join(f"y{i}: bits<{bits}>" for i, (_, bits, _) in enumerate(shape))
    circuit, rows = folder / "numbers.circ", folder / "numbers.csv"
    circuit.write_text(
        f"circuit c(secret a: bits<{width}>, secret b: bits<{width}>) -> ({outputs}) {{\n"
        f"  return {', '.join(text for text, _, _ in shape)};\n}}\n"
    )
    rows.write_text("a,b\n" + "".join(f"{a},{b}\n" for a, b in pairs))
    lines = ringsmith("simulate", circuit, "--input", rows).splitlines()[1:]
    for (a, b), line in zip(pairs, lines, strict=True):
        expected = cases(width, signed, a, b, constant)
        for (text, bits, value), field in zip(expected, line.split(","), strict=True):
            assert int(field, 16) == value % 2**bits, f"{text} at {width} bits, a={a}, b={b}"
    return len(pairs) * len(shape)


def main() -> None:
    rng = random.Random(4)
    settings = itertools.product((1, 2, 3, 7, 8, 13, 33, 70), (False, True))
    print(sum(check(Path(sys.argv[1]), *setting, rng) for setting in settings), "values agree")


main()
