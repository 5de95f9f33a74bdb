"""Runs totals that meet the rows again: several_passes.py FOLDER EXAMPLES"""

import json
import math
import random
import statistics
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

from compare_rows import compare_rows
from compiler import ringsmith

folder, examples = map(Path, sys.argv[1:])
folder.mkdir(parents=True, exist_ok=True)
rng = random.Random(1)
TOY = ("--ring", "4096", "--insecure")


def table(header, rows):
    return "".join(f"{line}\n" for line in [header, *(",".join(map(str, row)) for row in rows)])


def through_files(name, source, rows, *flags):
    """The report, and what decrypt did."""
    work = folder / name
    subprocess.run(["rm", "-rf", work], check=True)
    work.mkdir()
    (work / "c.circ").write_text(source)
    (work / "rows.csv").write_text(rows)
    report = json.loads(
        ringsmith("compile", work / "c.circ", *TOY, *flags, "-o", work / "c", "--report", "-")
    )
    for step in (
        "keygen --keys k",
        "encrypt --key k/public.key --input rows.csv --output in.ct",
        "eval --key k/eval.key --input in.ct --output out.ct",
    ):
        subprocess.run(["./c", *step.split()], cwd=work, check=True)
    decrypt = ["./c", "decrypt", "--key", "k/secret.key", "--input", "out.ct"]
    return report, subprocess.run(decrypt, cwd=work, capture_output=True, text=True, check=False)


def check(name, source, rows, expected, within, *flags):
    report, done = through_files(name, source, rows, *flags)
    assert done.returncode == 0, done.stderr
    compare_rows(expected, done.stdout, Fraction(within))
    return report


# A batch has 1,024 reals, or 2,048 integers.
for count in (1, 1024, 2500):
    xs = [round(rng.uniform(0, 100), 2) for _ in range(count)]
    column, mean = table("x", zip(xs)), statistics.fmean(xs)
    heading = "circuit c(secret x: real<0, 100>) over 3000 rows"
    centred = f"{heading} -> (d: real within 0.01) {{ return x - mean(x over rows); }}"
    check("centred", centred, column, table("d", [[x - mean] for x in xs]), "0.01")
    deviation = "sqrt(mean((x - mean(x over rows)) ** 2 over rows))"
    spread = f"{heading} -> (s: real within 0.1) {{ return {deviation}; }}"
    check("spread", spread, column, table("s", [[statistics.pstdev(xs)]]), "0.1")

ns = [rng.randrange(10) for _ in range(2500)]
exact = (
    "circuit c(secret n: int<0, 9>) over 2500 rows -> (d: integer) {\n"
    "  return n * len(rows) - sum(n over rows);\n}\n"
)
check("exact", exact, table("n", zip(ns)), table("d", [[n * len(ns) - sum(ns)] for n in ns]), "0")

# A breach in the last batch spoils the total, and so the results of the first.
xs = [round(rng.uniform(-1, 1), 2) for _ in range(1500)]
squashed = (
    "circuit c(secret x: real<-9, 9>) over 1500 rows -> (d: real within 0.01) {\n"
    "  return x - mean(tanh(assume(x, -1, 1)) over rows);\n}\n"
)
mean = statistics.fmean(map(math.tanh, xs))
check("squashed", squashed, table("x", zip(xs)), table("d", [[x - mean] for x in xs]), "0.01")
_, done = through_files("breached", squashed, table("x", zip([*xs[1:], 1.6])))
assert (done.returncode, done.stdout) == (1, "") and "'assume'" in done.stderr, done

FEATURES, STEPS = 11, 4
for count, flags in (
    (100, ("--batch", "128")),
    (300, ("--batch", "128")),
    (100, ("--disable", "packing")),
):
    rows = [[round(rng.random(), 2) for _ in range(FEATURES)] for _ in range(count)]
    labels = [int(row[0] + rng.gauss(0, 0.2) > row[1]) for row in rows]
    model = [0.0] * (FEATURES + 1)
    for _ in range(STEPS):
        gradient = [0.0] * len(model)
        for row, label in zip(rows, labels, strict=True):
            miss = label - 1 / (
                1 + math.exp(-sum(w * x for w, x in zip(model, [*row, 1], strict=True)))
            )
            gradient = [g + miss * x for g, x in zip(gradient, [*row, 1], strict=True)]
        model = [w + 0.25 * g / count for w, g in zip(model, gradient, strict=True)]
    names = [f"[{i}]" for i in range(FEATURES)]
    text = table(
        "x" + ",x".join(names) + ",label", [[*row, y] for row, y in zip(rows, labels, strict=True)]
    )
    (folder / "samples.csv").write_text(text)
    report = check(
        "train",
        (examples / "train.circ").read_text(),
        text,
        table("weights" + ",weights".join(names) + ",bias", [model]),
        "0.01",
        *(
            "-D",
            f"FEATURES={FEATURES}",
            "-D",
            f"STEPS={STEPS}",
            "--calibrate",
            folder / "samples.csv",
            *flags,
        ),
    )
    assert (report["lanes"] > 1) == ("--batch" in flags), report["lanes"]
