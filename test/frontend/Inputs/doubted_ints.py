"""Takes ints by every route to a number: `doubted_ints.py FOLDER`."""

import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

# In each, E stands for the int, and the result is x times it.
ROUTES = [
    ("", "return (E) * x;"),
    ("", "return ((E) as real) * x;"),
    ("", "return x * (-(0 - (E)) + 0 * 5);"),
    ("", "return x * 2 ** (E) / 2 ** ((E) as int) * ((E) as integer);"),
    ("", "var k = 0; k = E; for i in 0..2 { k = k * 1; } return k * x;"),
    ("", "var k = 0; for i in 0..3 { if i == 1 { k = E; } } return k * x;"),
    ("", "var s = 0.0; for i in (E)..((E) + 1) { s += i * x; } return s;"),
    ("", "let k = E; return dot([i for i in k..k + 1], [x]);"),
    ("", "return reverse([0, E])[0] * x;"),
    ("", "var s = 0.0; for k in [E, 0] { s += k * x; } return s;"),
    ("", "return sum([i == 1 ? (E) : 0 for i in 0..3]) * x;"),
    ("", "return max(E, 0) * x;"),
    ("fn f(k: int, v: real) -> real { return k * v; }", "return f(E, x);"),
    ("fn f(one: int) -> int { return (E) * one; }", "return f(1) * x;"),
    ("fn f(a: int[2]) -> int[2] { return a; } const K = f([E, 0]);", "return K[0] * x;"),
    ('import "library.circ";', "return SHARED * x;"),
]
# Each has the value 3, with N defined as 7. `same` hides its argument from the frontend.
DOUBTED = {"N / 2": "rounds down", "same(7) / 2": "rounds down", "same(2) ^ 1": "exclusive or"}
MEANT = ["(N - 1) / 2", "same(6) / 2", "(same(7) / 2) as int", "(2 ^ 1) as int"]

folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
(folder / "rows.csv").write_text("x\n0.5\n")


def simulate(declarations: str, body: str, integer: str = "0") -> subprocess.CompletedProcess[str]:
    files = {
        "base": "const N = 6; fn same(k: int) -> int { return k; }",
        "library": 'import "base.circ"; const SHARED = E;',
        "main": f'import "base.circ"; {declarations}\n'
        f"circuit c(secret x: real<0, 1>) -> (y: real within 0.001) {{ {body} }}",
    }
    for name, text in files.items():
        (folder / f"{name}.circ").write_text(re.sub(r"\bE\b", integer, text))
    command = ["ringsmith", "simulate", "main.circ", "--input", "rows.csv", "-D", "N=7"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def expect_refusal(done: subprocess.CompletedProcess[str], cause: str) -> None:
    assert done.returncode == 1 and cause in done.stderr, (
        (folder / "main.circ").read_text() + done.stdout + done.stderr
    )


def expect_value(done: subprocess.CompletedProcess[str], value: str) -> None:
    assert done.returncode == 0, done.stderr
    assert Fraction(done.stdout.split()[1]) == Fraction(value), (folder / "main.circ").read_text()


for declarations, body in ROUTES:
    for integer, cause in DOUBTED.items():
        expect_refusal(simulate(declarations, body, integer), cause)
    for integer in MEANT:
        expect_value(simulate(declarations, body, integer), "1.5")

expect_refusal(simulate("", "return x / (10 ^ 2);"), "exclusive or")
expect_refusal(simulate("", "return x ** (same(1) / 2);"), "an exponent is an int")
expect_refusal(simulate("", "return x * (3 as integer) ** (1 / 2);"), "an exponent is an int")
expect_refusal(simulate("const M = 2 ^ 16; type T = mod<M>;", "return x;"), "exclusive or")
expect_refusal(simulate("const M = 2 ^ 16; type T = int<0, M>;", "return x;"), "exclusive or")
# An index, a condition and a count are no numbers.
expect_value(simulate("", "return [x, 3 * x][same(3) / 2];"), "1.5")
expect_value(simulate("", "return x * (same(7) / 2 == 3) * (same(1) ^ 2 ? 3 : 1 / 2);"), "1.5")
expect_value(simulate("", "var s = 0.0; for i in 0..N / 2 { s += i * x; } return s;"), "1.5")
expect_value(simulate("", "return sum([i / 2 for i in 0..4] as integer[4]) * x;"), "1")
