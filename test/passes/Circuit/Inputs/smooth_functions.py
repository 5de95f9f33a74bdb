"""Holds polynomials to Python's functions, across their ranges and at both ends."""

import math
import re
import sys
from collections.abc import Callable
from pathlib import Path

from approximated import approximate, measure
from compiler import ringsmith

folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
circuit = folder / "function.circ"


def sigmoid(x: float) -> float:
    return (1 + math.tanh(x / 2)) / 2


def write(expression: str, low: float, high: float, precision: float) -> None:
    circuit.write_text(
        f"circuit f(secret x: real<{low}, {high}>) -> (y: real within {precision}) "
        f"{{ return {expression}; }}"
    )


def check(
    expression: str, truth: Callable[[float], float], low: float, high: float, precision: float
) -> None:
    write(expression, low, high, precision)
    flat = approximate(circuit)
    inner = (low + (high - low) * math.sin(math.pi * step / 4002) ** 2 for step in range(1, 2001))
    points = [low, high, *inner]
    rows = folder / "rows.csv"
    rows.write_text("x\n" + "".join(f"{x}\n" for x in points))
    printed = ringsmith("simulate", flat, "--input", rows).split()[1:]
    # Half for the polynomials, and an eighth for printing.
    for x, y in zip(points, printed, strict=True):
        assert abs(float(y) - truth(x)) <= precision * 5 / 8, (expression, x, y, truth(x))

    # The range that is proven holds, and is not much too wide.
    bounds = re.search(r'"y" : !circuit.number<real, "(.*?)", "(.*?)">', flat.read_text())
    assert bounds, flat
    least, most = min(map(truth, points)), max(map(truth, points))
    assert abs(number(bounds[1]) - least) <= precision + (most - least) / 100, (expression, bounds)
    assert abs(number(bounds[2]) - most) <= precision + (most - least) / 100, (expression, bounds)
    cost = measure(flat)
    print(f"{expression}, {low} to {high}, {precision}: {cost}")


def number(text: str) -> float:
    numerator, _, denominator = text.partition("/")
    return float(numerator) / float(denominator or 1)


def check_suggestion(
    expression: str, truth: Callable[[float], float], low: float, high: float, precision: float
) -> None:
    """The precision that the error offers can be met, and a quarter of it cannot."""
    write(expression, low, high, precision)
    offer = refuse()
    check(expression, truth, low, high, offer)
    write(expression, low, high, offer / 4)
    refuse()


def refuse() -> float:
    try:
        ringsmith("compile", circuit, "--report", "-")
    except RuntimeError as refusal:
        offer = re.search(r"can be within ([-+.e\d]+),", str(refusal))
        assert offer, refusal
        return float(offer[1])
    raise AssertionError(f"this should have been refused: {circuit.read_text()}")


check("sigmoid(x)", sigmoid, -4, 4, 1e-3)
check("sigmoid(x)", sigmoid, -4, 4, 1e-6)
check("sigmoid(x)", sigmoid, -32, 32, 1e-3)
check("tanh(x)", math.tanh, -2, 2, 1e-3)
check("exp(x)", math.exp, -1, 1, 1e-3)
check("1 / x", lambda x: 1 / x, 1, 100, 1e-3)
check("sqrt(x)", math.sqrt, 1, 100, 1e-3)
check("sqrt(x)", math.sqrt, 0, 1, 1e-3)

check("tanh(x)", math.tanh, -0.5, 7, 1e-9)
check("exp(x)", math.exp, -20, 10, 1e-2)
check("1 / x", lambda x: 1 / x, -3, -0.25, 1e-5)
check("sigmoid(x)", sigmoid, 40, 50, 1e-3)
check("exp(x)", math.exp, 2, 2, 1e-3)
check("x * sigmoid(x)", lambda x: x * sigmoid(x), -6, 6, 1e-4)
check("1 / (1 + exp(-x))", sigmoid, -3, 3, 1e-4)
check("sqrt(sigmoid(x))", lambda x: math.sqrt(sigmoid(x)), -20, 5, 2e-2)
check("exp(3 * tanh(exp(x) - 2))", lambda x: math.exp(3 * math.tanh(math.exp(x) - 2)), -2, 2, 1e-3)
check("log(x)", math.log, 0.1, 10, 1e-4)
check("silu(x)", lambda x: x * sigmoid(x), -6, 6, 1e-4)
check("gelu(x)", lambda x: x * (1 + math.erf(x / math.sqrt(2))) / 2, -3, -0.25, 1e-4)
check_suggestion("sigmoid(x)", sigmoid, -1000, 1000, 1e-5)
