"""Takes circuits to Bristol Fashion, and holds the result to the sample rows beside each."""

import csv
import sys
from pathlib import Path

from bristol import Circuit


def read_rows(path: Path) -> list[list[int]]:
    _, *rows = csv.reader(path.read_text().splitlines())
    return [[int(value, 0) for value in row] for row in rows]


for path in map(Path, sys.argv[1:]):
    circuit = Circuit(path)
    results = [circuit.evaluate(*row) for row in read_rows(path.with_suffix(".csv"))]
    assert results == read_rows(path.with_suffix(".expected.csv")), path
    print(f"{path.name}: {len(results)} rows")
