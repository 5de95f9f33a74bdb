"""Optimizes netlists, and holds each to its .vectors file, to a cost and perhaps to a depth.

usage: check_optimized.py [FLAG...] -- FILE[:GREATEST_DEPTH]...
"""

import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from bristol import Circuit


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def predicted_cost(path: Path) -> float:
    found = re.search(
        r"predicted_cost = (\d+)", run("ringsmith-opt", "-circuit-predict-cost", path)
    )
    return int(found[1]) if found else math.inf


def check(name: str, flags: list[str], greatest_depth: float, scratch: Path) -> None:
    written, folded, optimized = (scratch / stage for stage in ("written", "folded", "optimized"))
    run("ringsmith", "compile", name, *flags, "--emit", "circuit", "-o", optimized)
    circuit = Circuit(optimized)
    for line in Path(f"{name}.vectors").read_text().splitlines():
        inputs, outputs = line.split()
        result = circuit.evaluate_bits([int(bit) for bit in inputs])
        assert "".join(map(str, result)) == outputs, (name, inputs)
    assert circuit.depth() <= greatest_depth, (name, circuit.depth())
    if "depth" not in flags:
        run("ringsmith", "compile", name, "-O1", "--emit", "circuit", "-o", written)
        run(
            "ringsmith-opt",
            written,
            "-circuit-simplify",
            "-circuit-remove-dead-gates",
            "-o",
            folded,
        )
        assert predicted_cost(optimized) <= predicted_cost(folded), name


separator = sys.argv.index("--")
with tempfile.TemporaryDirectory() as folder:
    for argument in sys.argv[separator + 1 :]:
        file, _, depth = argument.removesuffix(".vectors").partition(":")
        check(file, sys.argv[1:separator], float(depth or "inf"), Path(folder))
