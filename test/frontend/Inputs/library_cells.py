"""Simulates one BLIF file with a `.gate` of each cell, on all values of its inputs."""

import itertools
import subprocess
import tempfile
from collections.abc import Callable

# The inputs a, b, c and d go to the pins in the order given, and the last pin is the output.
CELLS: dict[str, Callable[[int, int, int, int], int]] = {
    "zero O": lambda a, b, c, d: 0,
    "_const1_ z": lambda a, b, c, d: 1,
    "inv2x a O": lambda a, b, c, d: ~a,
    "INVX4 A Y": lambda a, b, c, d: ~a,
    "NOT A Y": lambda a, b, c, d: ~a,
    "buffer a O": lambda a, b, c, d: a,
    "BUF_X1 A Z": lambda a, b, c, d: a,
    "nand4 a b c d O": lambda a, b, c, d: ~(a & b & c & d),
    "NOR3_X1 A1 A2 A3 ZN": lambda a, b, c, d: ~(a | b | c),
    "sky130_fd_sc_hd__or2_1 A B X": lambda a, b, c, d: a | b,
    "AND2X1 A B Y": lambda a, b, c, d: a & b,
    "xnor2b a b O": lambda a, b, c, d: ~(a ^ b),
    "ANDNOT B A Y": lambda a, b, c, d: b & ~a,
    "$_ORNOT_ A B Y": lambda a, b, c, d: a | ~b,
    "MUX S A B Y": lambda a, b, c, d: c if a else b,
    "$_NMUX_ A B S Y": lambda a, b, c, d: ~(b if c else a),
    "sky130_fd_sc_hd__mux2_1 A0 A1 S X": lambda a, b, c, d: b if c else a,
    "aoi21 a b c O": lambda a, b, c, d: ~(a & b | c),
    "AOI21_X1 A B1 B2 ZN": lambda a, b, c, d: ~(a | b & c),
    "oai12 a b c O": lambda a, b, c, d: ~(a & (b | c)),
    "oai22 a b c d O": lambda a, b, c, d: ~((a | b) & (c | d)),
    "OAI3 A B C Y": lambda a, b, c, d: ~((a | b) & c),
    "$_AOI4_ A B C D Y": lambda a, b, c, d: ~(a & b | c & d),
    "AO211x2_ASAP7 A1 A2 B C Y": lambda a, b, c, d: a & b | c | d,
}

lines = [
    ".model cells",
    ".inputs a b c d",
    ".outputs " + " ".join(f"y{i}" for i in range(len(CELLS))),
]
for index, cell in enumerate(CELLS):
    name, *pins, output = cell.split()
    connections = " ".join(f"{pin}={wire}" for pin, wire in zip(pins, "abcd", strict=False))
    lines.append(f".gate {name} {connections} {output}=y{index}")

rows = list(itertools.product((0, 1), repeat=4))
with tempfile.NamedTemporaryFile("w") as blif:
    print(*lines, ".end", sep="\n", file=blif, flush=True)
    results = subprocess.check_output(
        ["ringsmith", "simulate", blif.name, "--bits", "--input", "-"],
        input="".join("".join(map(str, row)) + "\n" for row in rows),
        text=True,
    )
for row, result in zip(rows, results.split(), strict=True):
    for (cell, function), bit in zip(CELLS.items(), result, strict=True):
        assert int(bit) == function(*row) & 1, (cell, row)
