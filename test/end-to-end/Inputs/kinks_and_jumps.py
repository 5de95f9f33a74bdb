"""Runs functions that no polynomial equals: kinks_and_jumps.py FOLDER ROWS..."""

import json
import math
import random
import subprocess
import sys
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

from compare_rows import compare_rows
from compiler import ringsmith

Function = Callable[[float, float], float]

GAP = 0.2
HELPERS = """
fn bump(x: real) -> real { return exp(-x * x) + max(x, 0.5) / 4; }
"""
# The expression, what it computes, and a precision that a table meets.
FUNCTIONS: dict[str, tuple[Function, float]] = {
    "relu(a - b)": (lambda a, b: max(a - b, 0), 0.2),
    "abs(a)": (lambda a, b: abs(a), 0.1),
    "bump(a)": (lambda a, b: math.exp(-a * a) + max(a, 0.5) / 4, 0.2),
    f"sign(a, {GAP})": (lambda a, b: math.copysign(1, a), 0.05),
    f"a >= b within {GAP}": (lambda a, b: float(a >= b), 0.05),
}
POLYNOMIALS_ONLY: dict[str, Function] = {
    "min(a, b) + 2 * max(a, 0.25)": lambda a, b: min(a, b) + 2 * max(a, 0.25),
    f"a < b within {GAP} ? a * a : b": lambda a, b: a * a if a < b else b,
}
TOY = ("--ring", "4096", "--insecure")


def draw_rows(count: int) -> list[tuple[float, float]]:
    rng = random.Random(count)
    rows = [(1.0, -1.0), (-1.0, 1.0), (GAP, 2 * GAP)][:count]
    while len(rows) < count:
        a, b = (round(rng.uniform(-1, 1), 4) for _ in range(2))
        if abs(a) >= GAP and abs(a - b) >= GAP:
            rows.append((a, b))
    return rows


def compile_program(
    path: Path, outputs: dict[str, float], *flags: str, heading: str = ""
) -> dict[str, object]:
    ports = ", ".join(f"y{i}: real within {within}" for i, within in enumerate(outputs.values()))
    path.with_suffix(".circ").write_text(
        f"{HELPERS}circuit c(secret a: real<-1, 1>, secret b: real<-1, 1>) {heading}\n"
        f"    -> ({ports}) {{ return {', '.join(outputs)}; }}\n"
    )
    report: dict[str, object] = json.loads(
        ringsmith("compile", path.with_suffix(".circ"), *TOY, *flags, "-o", path, "--report", "-")
    )
    return report


def run(program: Path, rows: list[tuple[float, float]]) -> list[list[str]]:
    text = "a,b\n" + "".join(f"{a},{b}\n" for a, b in rows)
    printed = subprocess.run(
        [program, "run", "--input", "-"], input=text, capture_output=True, text=True, check=True
    ).stdout
    return [line.split(",") for line in printed.splitlines()]


def check(
    program: Path, rows: list[tuple[float, float]], columns: list[tuple[Function, float]]
) -> None:
    found = run(program, rows)
    for column, (function, within) in enumerate(columns):
        due = "".join(f"{function(a, b)}\n" for a, b in rows)
        got = "".join(f"{line[column]}\n" for line in found)
        compare_rows(f"y{column}\n{due}", got, Fraction(within))


folder = Path(sys.argv[1])
polynomials = {text: function for text, (function, _) in FUNCTIONS.items()} | POLYNOMIALS_ONLY
report = compile_program(folder / "polynomials", dict.fromkeys(polynomials, 0.02))
assert report["bootstraps"] == 0, report
check(
    folder / "polynomials", draw_rows(200), [(function, 0.02) for function in polynomials.values()]
)

tables = {f"table({text})": within for text, (_, within) in FUNCTIONS.items()}
report = compile_program(folder / "tables", tables, "--batch", "64")
assert report["bootstraps"] == len(tables), report
for count in sys.argv[2:]:
    check(folder / "tables", draw_rows(int(count)), list(FUNCTIONS.values()))
subprocess.run([folder / "tables", "bench"], check=True)  # It must keep out of the gaps.

# A slot without a row holds another row's look-up, which no range after it may count on.
chained: dict[str, tuple[Function, float]] = {
    "table((min(table(relu(2 * a)), 1.5) > 1 within 0.25) > 0.5 within 0.2)": (
        lambda a, b: float(a > 0.5),
        0.05,
    ),
    "table(abs(table(abs(a)) - 0.5))": (lambda a, b: abs(abs(a) - 0.5), 0.3),
}
compile_program(folder / "chained", {text: within for text, (_, within) in chained.items()})
check(folder / "chained", [(a, 0) for a in (0, 1, -1, 0.95, -0.5, 0.05, 0.9)], [*chained.values()])

# Deep jumps are composed in stages, with no table. A jump on integers would be too cheap.
deep = "sign(" + "0.9 * sign(" * 7 + "a" + f", {GAP})" * 8
report = compile_program(folder / "deep", {deep: 0.05})
assert report["bootstraps"] == 0, report
check(folder / "deep", draw_rows(7), [FUNCTIONS[f"sign(a, {GAP})"]])

# Tables before totals and after one, with a second batch that is partly filled.
totals: dict[str, float] = {
    f"mean(table(a > b within {GAP}) over rows)": 0.02,
    f"sum(table(sign(a, {GAP})) over rows)": 20,
    "table(abs(mean(b over rows) / 2 - 0.5))": 0.1,
}
compile_program(folder / "totals", totals, heading="over 1100 rows")
for rows in (draw_rows(1), draw_rows(1100)):
    share = sum(a > b for a, b in rows) / len(rows)
    signs = sum(math.copysign(1, a) for a, _ in rows)
    distance = abs(sum(b for _, b in rows) / len(rows) / 2 - 0.5)
    found = run(folder / "totals", rows)[1]
    for got, due, within in zip(found, (share, signs, distance), totals.values(), strict=True):
        assert abs(float(got) - due) <= within, (len(rows), got, due)
