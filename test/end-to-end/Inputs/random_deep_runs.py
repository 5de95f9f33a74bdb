"""Runs random circuits of reals that need stages: random_deep_runs.py FOLDER FIRST_SEED COUNT

Rows like the samples must be right. Rows beyond them must be right or refused.
"""

import math
import random
import statistics
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

from compare_rows import compare_rows
from compiler import ringsmith
from networks import ACTIVATIONS, format_rows

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)

ELEMENTWISE = {f"{name}(@)": function for name, function in ACTIVATIONS.items()} | {
    "abs(@)": abs,
    "sqrt(@ * @ + 0.1)": lambda v: math.sqrt(v * v + 0.1),
    "log(1 + exp(@ / 2))": lambda v: math.log(1 + math.exp(v / 2)),
    "@ / (1 + @ * @)": lambda v: v / (1 + v * v),
    "min(@, 0.5)": lambda v: min(v, 0.5),
}


def softmax(row):
    powers = [math.exp(value - max(row)) for value in row]
    return [power / sum(powers) for power in powers]


def draw_layer(rng, index, width, has_totals):
    """Its source, what it does to all the rows, and its width."""
    new = rng.choice([width, rng.randint(1, 6)])
    weights = [[round(rng.gauss(0, width**-0.5), 3) for _ in range(width)] for _ in range(new)]
    biases = [round(rng.gauss(0, 0.3), 3) for _ in range(new)]
    text, function = rng.choice([*ELEMENTWISE.items(), ("softmax(@)", None)])
    is_residual, is_centred = new == width and rng.random() < 0.5, has_totals and rng.random() < 0.6
    result = text.replace("@", f"z{index}") + (f" + h{index}" if is_residual else "")
    source = f"  let z{index} = {weights} @ h{index} + {biases};\n  let a{index} = {result};\n"
    source += f"  let h{index + 1} = a{index}" + (
        f" - mean(a{index} over rows) / 2;\n" if is_centred else ";\n"
    )

    def apply_to_row(row):
        z = [
            b + sum(w * v for w, v in zip(line, row, strict=True))
            for line, b in zip(weights, biases, strict=True)
        ]
        a = list(map(function, z)) if function else softmax(z)
        return [p + q for p, q in zip(a, row, strict=True)] if is_residual else a

    def apply(rows):
        rows = list(map(apply_to_row, rows))
        means = [statistics.fmean(column) * is_centred for column in zip(*rows, strict=True)]
        return [[value - mean / 2 for value, mean in zip(row, means, strict=True)] for row in rows]

    return source, apply, new


def run_case(seed):
    rng = random.Random(seed)
    inputs = width = rng.randint(1, 5)
    has_totals = seed % 3 == 0
    body, layers = "", []
    for index in range(rng.randint(2, 4)):
        source, apply, width = draw_layer(rng, index, width, has_totals)
        body += source
        layers.append(apply)
    last = f"h{len(layers)}"
    circuit = folder / f"{seed}.circ"
    circuit.write_text(
        f"circuit c(secret x: real<-30, 30>[{inputs}]) {'over 100 rows' * has_totals}\n"
        f"    -> (y: real[{width}] within 0.01) {{\n  let h0 = x;\n{body}"
        f"  return {f'mean({last} over rows)' if has_totals else last};\n}}\n"
    )

    def reference(rows):
        for apply in layers:
            rows = apply(rows)
        return (
            [[statistics.fmean(column) for column in zip(*rows, strict=True)]]
            if has_totals
            else rows
        )

    samples = [[round(rng.uniform(-1, 1), 3) for _ in range(inputs)] for _ in range(100)]
    circuit.with_suffix(".csv").write_text(format_rows("x", samples))
    program = circuit.with_suffix("")
    flags = ("--ring", "4096", "--insecure", "--batch", rng.choice(["1", "100", "1024"]))
    ringsmith("compile", circuit, *flags, "--calibrate", circuit.with_suffix(".csv"), "-o", program)
    for push in (1, 1.3, 1.8, 2.5, 30):
        rows = [
            [round(value * push, 3) for value in samples[0]],
            *samples[1 : 100 if has_totals or push == 1 else 2],
        ]
        command = [program, "run", "--input", "-"]
        done = subprocess.run(
            command, input=format_rows("x", rows), capture_output=True, text=True, check=False
        )
        if done.returncode == 0:
            compare_rows(format_rows("y", reference(rows)), done.stdout, Fraction("0.01"))
        else:
            assert push != 1 and "--calibrate" in done.stderr and not done.stdout, done.stderr
    program.unlink()


first, count = map(int, sys.argv[2:])
for each in range(first, first + count):
    print("seed", each, flush=True)
    run_case(each)
