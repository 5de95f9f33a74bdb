"""Runs rows that pass every check, but are unlike the samples: unlike_rows.py FOLDER"""

import math
import random
import statistics
import sys
from fractions import Fraction
from pathlib import Path

from compare_rows import compare_rows
from compiler import ringsmith
from networks import ACTIVATIONS

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
rng = random.Random(1)
sigmoid = ACTIVATIONS["sigmoid"]
spread = [round(rng.uniform(-3, 3), 2) for _ in range(40)]


def check(result, heading, samples, rows, expected, within="0.01"):
    def write(name, pairs):
        (folder / name).write_text("x,f\n" + "".join(f"{x},{f}\n" for x, f in pairs))
        return folder / name

    (folder / "c.circ").write_text(
        f"circuit c(secret x: real<-4, 4>, secret f: int<0, 1000>) {heading}\n"
        f"    -> (y: real within {within}) {{ return {result}; }}\n"
    )
    files = ("--calibrate", write("samples.csv", samples), "--input", write("rows.csv", rows))
    found = ringsmith("run", folder / "c.circ", "--ring", "4096", "--insecure", *files)
    compare_rows("y\n" + "".join(f"{y}\n" for y in expected), found, Fraction(within))


# A factor that was small, or always 0, magnifies an error.
for most in (0, 2):
    rows = [(x, 1000) for x in spread]
    samples = [(x, rng.randint(0, most)) for x in spread]
    check("f * sigmoid(x)", "", samples, rows, [f * sigmoid(x) for x, f in rows])

# The errors of equal rows do not cancel, and those of many add up.
samples = [(x, 0) for x in spread]
check("mean(relu(x) over rows)", "over 1000 rows", samples, [(0, 0)], [0])
rows = [(0.3, 0)] * 3000
check("sum(sigmoid(x) over rows)", "over 3000 rows", samples, rows, [3000 * sigmoid(0.3)], "0.05")

# The mean of centred samples is no guide to that of other rows.
centred, xs = [(-0.1, 0), (-0.2, 0), (0.3, 0)], [0.3, -0.25, 0]
rows = [(x, 0) for x in xs]
check("mean(x over rows)", "over 1000 rows", centred, rows, [statistics.fmean(xs)])
check("tanh(mean(x over rows))", "over 1000 rows", centred, rows, [math.tanh(statistics.fmean(xs))])
