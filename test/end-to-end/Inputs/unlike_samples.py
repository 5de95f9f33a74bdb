"""Runs calibrated circuits far from their samples: unlike_samples.py FOLDER [FLAG...]"""

import random
import sys
from math import exp, prod, tanh
from pathlib import Path
from statistics import fmean

from compiler import ringsmith

folder, *flags = sys.argv[1:]
Path(folder).mkdir(parents=True, exist_ok=True)
WITHIN = 0.01
SPREAD = [step / 50 - 1 for step in range(101)]
uniform = random.Random(1).uniform


def check(name, source, header, samples, data_sets, compute):
    def save(suffix, rows):
        path = Path(folder, name + suffix)
        path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")
        return path

    circuit = Path(folder, name + ".circ")
    circuit.write_text(source.replace("OUT", f"(y: real within {WITHIN})"))
    calibrated = [*flags, "--calibrate", save(".samples.csv", samples)]
    for rows in data_sets:
        printed = ringsmith("run", circuit, *calibrated, "--input", save(".csv", rows))
        for found, expected in zip(printed.split()[1:], compute(rows), strict=True):
            assert abs(float(found) - expected) <= WITHIN, (name, found, expected)


def train(rows):
    weight = bias = 0
    for _ in range(3):
        misses = [(label - 1 / (1 + exp(-weight * x - bias)), x) for x, label in rows]
        weight += fmean(miss * x for miss, x in misses)
        bias += fmean(miss for miss, _ in misses)
    return [weight]


def apply_gates(a, b):
    for _ in range(8):
        a, b = a + 0.5 * tanh(a - b) * b, b - 0.5 * tanh(a + b) * a
    return a


def draw_pairs(count):
    return [(uniform(-1, 1), uniform(-1, 1)) for _ in range(count)]


def draw_labelled():
    return [(x, int(x > 1.5)) for x in (uniform(1, 2) for _ in range(300))]


check(
    "chain",
    """circuit c(secret a: real<0, 2>[10], secret z: real<-50, 50>) -> OUT {
      var p: real = tanh(z); for v in a { p = p * v; } return p; }""",
    ",".join(f"a[{index}]" for index in range(10)) + ",z",
    [[*(uniform(0, 1) for _ in range(10)), z] for z in SPREAD],
    [[[2] * 10 + [z] for z in SPREAD]],
    lambda rows: [prod(row[:-1]) * tanh(row[-1]) for row in rows],
)
check(
    "rare",
    """circuit c(public k: int<0, 9999>, secret z: real<-50, 50>) -> OUT {
      return (k == 777 ? 100 : 1) * tanh(z); }""",
    "k,z",
    list(enumerate(SPREAD)),
    [[(777, z) for z in SPREAD]],
    lambda rows: [100 * tanh(z) for _, z in rows],
)
check(
    "means",
    """circuit c(secret w: real<-30, 30>, secret z: real<-50, 50>) over 1000 rows -> OUT {
      return mean(w over rows) ** 2 * tanh(mean(z over rows)); }""",
    "w,z",
    [(uniform(-1, 1), z + 0.5) for z in SPREAD],
    [[(30, z)] * 10 for z in (0.3, 0.8)],
    lambda rows: [900 * tanh(rows[0][1])],
)
check(
    "count",
    """circuit c(secret z: real<-50, 50>) over 1000 rows -> OUT {
      return len(rows) * tanh(mean(z over rows)); }""",
    "z",
    [(z / 2 + 1,) for z in SPREAD[:5]],
    [[(z,)] * 1000 for z in (0.3, 0.8)],
    lambda rows: [1000 * tanh(rows[0][0])],
)
check(
    "gates",
    """circuit c(secret x: real<-4, 4>[2]) -> OUT {
      var a: real = x[0]; var b: real = x[1];
      for layer in 0..8 {
        let next = a + 0.5 * tanh(a - b) * b;
        b = b - 0.5 * tanh(a + b) * a; a = next;
      }
      return a; }""",
    "x[0],x[1]",
    draw_pairs(1000),
    [draw_pairs(20)],
    lambda rows: [apply_gates(*row) for row in rows],
)
# Nearly balanced labels make each total small, so it differs much between data sets.
check(
    "fresh",
    """circuit c(secret x: real<1, 2>, secret label: int<0, 1>) over 300 rows -> OUT {
      var w: real = 0; var b: real = 0;
      for step in 0..3 {
        let miss = label - sigmoid(w * x + b);
        w = w + mean(miss * x over rows); b = b + mean(miss over rows);
      }
      return w; }""",
    "x,label",
    draw_labelled(),
    [draw_labelled() for _ in range(5)],
    train,
)
