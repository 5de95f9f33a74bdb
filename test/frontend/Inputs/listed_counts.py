"""Holds each netlist in a folder to the ANDs and depth that the folder's README lists for it."""

import re
import sys
from pathlib import Path

from bristol import Circuit

folder = Path(sys.argv[1])
row = re.compile(r"^\| `(\S+/\S+)`.* \| (\d+) \| \d+ \| (\d+) \|$", re.MULTILINE)
listed = row.findall((folder / "README.md").read_text())
for name, ands, depth in listed:
    circuit = Circuit(folder / name)
    found = circuit.count_ands(), circuit.depth()
    assert found == (int(ands), int(depth)), (name, found)
print(len(listed), "files agree")
