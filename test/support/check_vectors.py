"""Takes netlists to Bristol Fashion, and holds the result to the .vectors file beside each."""

import sys
from pathlib import Path

from bristol import Circuit

for vectors in map(Path, sys.argv[1:]):
    circuit = Circuit(vectors.with_suffix(""))
    rows = [line.split() for line in vectors.read_text().splitlines()]
    for inputs, outputs in rows:
        result = circuit.evaluate_bits([int(bit) for bit in inputs])
        assert "".join(map(str, result)) == outputs, (vectors, inputs)
    print(f"{vectors.stem}: {len(rows)} rows, {circuit.count_ands()} ANDs, depth {circuit.depth()}")
