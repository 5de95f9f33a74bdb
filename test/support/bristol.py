"""Evaluates and measures what `ringsmith-translate --to bristol` writes, using none of its code."""

import subprocess
from collections.abc import Sequence
from pathlib import Path


class Circuit:
    def __init__(self, path: Path | str) -> None:
        command = ["ringsmith-translate", str(path), "--to", "bristol"]
        text = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        counts, inputs, outputs, _, *gates = (line.split() for line in text.splitlines())
        self.input_widths = [int(width) for width in inputs[1:]]
        self.output_widths = [int(width) for width in outputs[1:]]
        self.wires = int(counts[1])
        self.outputs = range(self.wires - sum(self.output_widths), self.wires)
        self.gates = [
            (gate[-1], [int(wire) for wire in gate[2:-2]], int(gate[-2])) for gate in gates
        ]
        assert len(self.gates) == int(counts[0])

    def evaluate_bits(self, bits: Sequence[int]) -> list[int]:
        wires = dict(enumerate(bits))
        for name, operands, result in self.gates:
            match name, operands:
                case "XOR", [a, b]:
                    wires[result] = wires[a] ^ wires[b]
                case "AND", [a, b]:
                    wires[result] = wires[a] & wires[b]
                case "INV", [a]:
                    wires[result] = 1 - wires[a]
                case "EQW", [a]:
                    wires[result] = wires[a]
                case "EQ", [constant]:
                    wires[result] = constant
                case _:
                    raise ValueError(f"not a gate: {name} {operands}")
        return [wires[wire] for wire in self.outputs]

    def evaluate(self, *values: int) -> list[int]:
        ports = zip(values, self.input_widths, strict=True)
        bits = iter(self.evaluate_bits([v >> i & 1 for v, width in ports for i in range(width)]))
        return [sum(next(bits) << i for i in range(width)) for width in self.output_widths]

    def count_ands(self) -> int:
        return sum(name == "AND" for name, _, _ in self.gates)

    def depth(self) -> int:
        depths = [0] * self.wires
        for name, operands, result in self.gates:
            if name != "EQ":
                depths[result] = max(depths[wire] for wire in operands) + (name == "AND")
        return max(depths[wire] for wire in self.outputs)

    def count_fed_products(self) -> int:
        """How many independent sums of products are operands of ANDs."""
        sums = [0] * self.wires  # One bit for each product in the wire's sum.
        basis: dict[int, int] = {}  # By highest bit.
        for name, operands, result in self.gates:
            if name == "AND":
                sums[result] = 1 << result
                for rest in (sums[wire] for wire in operands):
                    while rest:
                        rest ^= basis.setdefault(rest.bit_length(), rest)
            elif name != "EQ":
                for wire in operands:
                    sums[result] ^= sums[wire]
        return len(basis)
