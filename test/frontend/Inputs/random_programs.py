"""Writes random .circ programs, and holds their gates to a model on strings of 0 and 1.

A string reads as on paper, so a vector and every array that it can be cast to are the same string.
"""

import operator
import random
import sys
from collections.abc import Callable
from pathlib import Path

from bristol import Circuit

Values = dict[str, str]
Expression = tuple[str, Callable[[Values], str]]

WIDTH = 12
GATES = {"^": operator.xor, "&": operator.and_, "|": operator.or_}
rng = random.Random(1)


def to_bits(value: int, width: int) -> str:
    return format(value, f"0{width}b")


def gate(symbol: str, a: str, b: str) -> str:
    return to_bits(GATES[symbol](int(a, 2), int(b, 2)), len(a))


def shift(symbol: str, bits: str, amount: int) -> str:
    zeros, turn = "0" * amount, amount % len(bits)
    return {
        "<<": (bits + zeros)[amount:],
        ">>": (zeros + bits)[: len(bits)],
        "<<<": bits[turn:] + bits[:turn],
        ">>>": bits[len(bits) - turn :] + bits[: len(bits) - turn],
    }[symbol]


def chunks(bits: str, size: int) -> list[str]:
    return [bits[start : start + size] for start in range(0, len(bits), size)]


def leaf(width: int) -> Expression:
    if rng.random() < 0.2:
        value = rng.getrandbits(width)
        return f"({value:#x} as bits<{width}>)", lambda _: to_bits(value, width)
    name, low = rng.choice("abv"), rng.randint(0, WIDTH - width)
    return f"{name}[{low}..{low + width}]", lambda v: v[name][::-1][low : low + width][::-1]


def expression(width: int, depth: int) -> Expression:
    if depth == 0:
        return leaf(width)
    (x, f), (y, g) = expression(width, depth - 1), expression(width, depth - 1)
    size = rng.choice([size for size in range(1, width + 1) if width % size == 0])
    array, vector = f"({x} as bits<{size}>[{width // size}])", f"as bits<{width}>"
    logic, move, by = (
        rng.choice("^&|"),
        rng.choice(["<<", ">>", "<<<", ">>>"]),
        rng.randint(0, width + 1),
    )
    choices: list[Expression] = [
        (f"~{x}", lambda v: gate("^", f(v), "1" * width)),
        (f"({x} {logic} {y})", lambda v: gate(logic, f(v), g(v))),
        (f"({x} {move} {by})", lambda v: shift(move, f(v), by)),
        (f"(({array} {move} {by}) {vector})", lambda v: shift(move, f(v), by * size)),
        (f"reverse({x})", lambda v: f(v)[::-1]),
        (f"(reverse({array}) {vector})", lambda v: "".join(chunks(f(v), size)[::-1])),
        (f"repeat({array}[0], {width // size})", lambda v: f(v)[:size] * (width // size)),
    ]
    if width > 1:
        cut = rng.randint(1, width - 1)
        (high, h), (low, k) = expression(cut, depth - 1), expression(width - cut, depth - 1)
        choices.append((f"({high} ++ {low})", lambda v: h(v) + k(v)))
    return rng.choice(choices)


def statement() -> Expression:
    """A loop that updates parts of `v`, and the value that `v` has after it."""
    size, logic, skipped = rng.choice([1, 2, 3, 4]), rng.choice("^&|"), rng.randint(0, 3)
    (x, f), (y, g) = expression(size, 2), expression(size, 2)
    part = f"v[{size} * i .. {size} * (i + 1)]"

    def run(values: Values) -> str:
        for i in range(WIDTH // size):
            parts = chunks(values["v"], size)
            parts[-1 - i] = g(values) if i == skipped else gate(logic, parts[-1 - i], f(values))
            values = {**values, "v": "".join(parts)}
        return values["v"]

    body = f"if i != {skipped} {{ {part} {logic}= {x}; }} else {{ {part} = {y}; }}"
    return f"for i in 0..{WIDTH // size} {{ {body} }}", run


def check_program(path: Path) -> None:
    statements = [statement() for _ in range(2)]
    results = [expression(WIDTH, 3) for _ in range(4)]
    ports = ", ".join(f"y{index}: W" for index in range(len(results)))
    path.write_text(
        f"type W = bits<{WIDTH}>;\ncircuit c(secret a: W, public b: W) -> (last: W, {ports}) {{\n"
        + "\n".join(["var v = a;", *(text for text, _ in statements)])
        + f"\nreturn v, {', '.join(text for text, _ in results)};\n}}\n"
    )
    circuit = Circuit(path)
    for _ in range(8):
        a, b = rng.getrandbits(WIDTH), rng.getrandbits(WIDTH)
        values = {"a": to_bits(a, WIDTH), "b": to_bits(b, WIDTH), "v": to_bits(a, WIDTH)}
        for _, run in statements:
            values["v"] = run(values)
        expected = [int(bits, 2) for bits in (values["v"], *(f(values) for _, f in results))]
        assert circuit.evaluate(a, b) == expected, (path, a, b)


for _ in range(int(sys.argv[2])):
    check_program(Path(sys.argv[1]))
