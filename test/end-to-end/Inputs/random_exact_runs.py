"""Holds random exact circuits to Python: random_exact_runs.py FOLDER CHECK FIRST_SEED COUNT."""

import random
import subprocess
import sys
from pathlib import Path

from compiler import ringsmith
from random_exact import draw_case

GATES = ("--scheme", "tfhe", "--ring", "512", "--insecure")
BITS = ("--scheme", "bgv", "--ring", "257", "--insecure")
NUMBERS = ("--ring", "4096", "--insecure")


class Files:
    def __init__(self, stem, case):
        self.case, self.stem = case, stem
        self.circuit, self.rows = stem.with_suffix(".circ"), stem.with_suffix(".csv")
        self.circuit.write_text(case.source)
        self.rows.write_text(case.rows)

    def check(self, verb, circuit, *flags):
        lines = ringsmith(verb, circuit, "--input", self.rows, *flags).splitlines()[1:]
        found = [[int(cell, 0) for cell in line.split(",")] for line in lines]
        assert found == self.case.expected, (verb, str(circuit), flags)

    def hold(self, options):
        """The circuit in one form, or None if it is too deep for a ring of numbers."""
        held = self.stem.with_suffix(".mlir")
        written = subprocess.check_output(["ringsmith-translate", self.circuit])
        command = ["ringsmith-opt", "-circuit-flatten", f"-circuit-hold={options}", "-o", held]
        done = subprocess.run(command, input=written, capture_output=True, check=False)
        if b"products deep" in done.stderr:
            return None
        assert done.returncode == 0, (str(self.circuit), options, done.stderr)
        return held


def draw_digits(rng, case):
    widths = ",".join(str(rng.choice([1, 2, 3, 5])) for _ in range(case.ports))
    splits = rng.choice(["true", "false"])
    return f"form=digits digit-bits={widths} arity-bits={rng.randint(1, 3)} split-outputs={splits}"


def check_clear(stem, seed, rng):
    """Every form gives the same in the clear. That is quick, so these circuits are the largest."""
    widest = rng.choice([20, 300, 100_000, 2**40])
    files = Files(stem, draw_case(seed, depth=rng.randint(1, 3), rows=40, widest=widest))
    files.check("simulate", files.circuit)
    for options in ("form=bits", "form=ripple-bits", draw_digits(rng, files.case)):
        if held := files.hold(options):
            files.check("simulate", held)


def check_bits(stem, seed, rng):
    """A batch of the ring has 16 rows."""
    files = Files(stem, draw_case(seed, depth=1, rows=rng.choice([15, 16, 17])))
    files.check("run", files.circuit, *BITS, "-O1")
    files.check("run", files.circuit, *GATES, "--batch", "16")


def check_digits(stem, seed, rng):
    """A batch has 2,048 rows."""
    files = Files(stem, draw_case(seed, depth=1, rows=rng.choice([9, 2048, 2049]), widest=20))
    flags = (*NUMBERS, "--scheme", rng.choice(["bgv", "bfv"]))
    files.check("run", files.circuit, *flags)
    files.check("run", files.hold(draw_digits(rng, files.case)), *flags)


def check_tournament(stem, seed, rng):
    most = rng.choice([1, 2, 5, 8, 16])
    case = draw_case(
        seed, depth=0, rows=rng.choice([1, most - 1, most]) or 1, max_rows=most, widest=20
    )
    files = Files(stem, case)
    files.check("simulate", files.circuit)
    flags = (*NUMBERS, "--scheme", rng.choice(["bgv", "bfv"]))
    files.check("run", files.hold(draw_digits(rng, case)), *flags)


def check_fold(stem, seed, rng):
    """A batch has 4 rows."""
    rows = rng.choice([1, 3, 4, 5, 9])
    most = rng.choice([rows, 9, 1000])
    case = draw_case(seed, depth=1, rows=rows, max_rows=most, compares_totals=True, widest=20)
    files = Files(stem, case)
    files.check("simulate", files.circuit)
    files.check("run", files.circuit, *GATES, "--batch", "4")


def check_chosen(stem, seed, rng):
    """With no flag but the rows, at real parameters."""
    most = rng.choice([0, 0, 4])
    files = Files(stem, draw_case(seed, depth=1 - most // 4, rows=4, max_rows=most, widest=20))
    files.check("run", files.circuit, "--batch", rng.choice(["4", "2048"]))


folder, check, first, count = Path(sys.argv[1]), sys.argv[2], *map(int, sys.argv[3:])
folder.mkdir(exist_ok=True)
for each in range(first, first + count):
    globals()[f"check_{check}"](folder / f"{check}-{each}", each, random.Random(each))
