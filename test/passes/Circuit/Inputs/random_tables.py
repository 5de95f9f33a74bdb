"""Holds the gates of random tables to their entries, and their depth to the algebraic degree."""

import math
import random
import sys
from functools import reduce
from operator import xor
from pathlib import Path

from bristol import Circuit

rng = random.Random(2)


def check_table(path: Path, inputs: int, outputs: int, most_degree: int) -> None:
    points = range(1 << inputs)
    terms = {m: rng.getrandbits(outputs) for m in points if m.bit_count() <= most_degree}
    degree = max((m.bit_count() for m, term in terms.items() if term), default=0)
    table = [reduce(xor, (term for m, term in terms.items() if m & x == m)) for x in points]
    path.write_text(
        f"const T: bits<{outputs}>[{len(table)}] = {table};\n"
        f"circuit c(secret x: bits<{inputs}>) -> (y: bits<{outputs}>) {{ return T[x]; }}\n"
    )
    circuit = Circuit(path)
    for x in points if inputs <= 8 else rng.sample(points, 100):
        assert circuit.evaluate(x) == [table[x]], (path, x)
    assert circuit.depth() == math.ceil(math.log2(max(degree, 1))), path
    if inputs <= 4:
        assert circuit.count_fed_products() <= max(degree - 2, 0), path
    elif inputs == 8 and degree > 4:
        assert circuit.count_fed_products() <= 22, path


for inputs in range(1, 11):
    for degree in range(inputs + 1):
        for _ in range(4 if inputs <= 4 else 1):
            check_table(Path(sys.argv[1]), inputs, rng.randint(1, 8), degree)
