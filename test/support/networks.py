"""Dense networks as circuits, with their values computed in Python."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Vector = Sequence[float]

ACTIVATIONS: dict[str, Callable[[float], float]] = {
    "gelu": lambda x: x * (1 + math.erf(x / math.sqrt(2))) / 2,
    "relu": lambda x: max(x, 0),
    "sigmoid": lambda x: (1 + math.tanh(x / 2)) / 2,
    "silu": lambda x: x * (1 + math.tanh(x / 2)) / 2,
    "tanh": math.tanh,
}


@dataclass
class Layer:
    weights: Sequence[Vector]
    biases: Vector
    activation: str

    def apply(self, x: Vector) -> list[float]:
        return [
            ACTIVATIONS[self.activation](bias + sum(w * v for w, v in zip(row, x, strict=True)))
            for row, bias in zip(self.weights, self.biases, strict=True)
        ]


def random_layers(rng: random.Random, width: int, activations: Sequence[str]) -> list[Layer]:
    def draw(deviation: float) -> list[float]:
        return [round(rng.gauss(0, deviation), 4) for _ in range(width)]

    return [
        Layer([draw(1.3 / width**0.5) for _ in range(width)], draw(0.1), name)
        for name in activations
    ]


def evaluate(layers: Sequence[Layer], x: Vector) -> Vector:
    for layer in layers:
        x = layer.apply(x)
    return x


def format_rows(name: str, rows: Sequence[Vector]) -> str:
    header = ",".join(f"{name}[{i}]" for i in range(len(rows[0])))
    return "".join(f"{line}\n" for line in [header, *(",".join(map(repr, row)) for row in rows)])


def write_network(
    circuit: Path, layers: Sequence[Layer], size: float, rows: Sequence[Vector]
) -> None:
    """With inputs up to `size`, and results within 0.01. Beside it go rows and results."""
    steps = "".join(
        f"  let h{i + 1} = {layer.activation}({[list(row) for row in layer.weights]}"
        f" @ h{i} + {list(layer.biases)});\n"
        for i, layer in enumerate(layers)
    )
    circuit.write_text(
        f"circuit net(secret x: real<{-size}, {size}>[{len(rows[0])}])\n"
        f"    -> (y: real[{len(layers[-1].biases)}] within 0.01) {{\n"
        f"  let h0 = x;\n{steps}  return h{len(layers)};\n}}\n"
    )
    circuit.with_suffix(".csv").write_text(format_rows("x", rows))
    circuit.with_suffix(".expected.csv").write_text(
        format_rows("y", [evaluate(layers, row) for row in rows])
    )


def write_tanh_network(circuit: Path, depth: int, width: int, rows: int) -> None:
    rng = random.Random(depth)
    samples = [[round(rng.uniform(-1, 1), 3) for _ in range(width)] for _ in range(rows)]
    write_network(circuit, random_layers(rng, width, ["tanh"] * depth), 1, samples)
