"""Simulates seeded random Verilog with Ringsmith and with Icarus, which must agree.

usage: random_verilog.py FOLDER FIRST_SEED DESIGNS

Bits that Icarus leaves x may be anything. Every third design has a supply net, which only Yosys's
classic parser takes, so that both parsers are tried. Those designs leave out what that one refuses.
"""

import csv
import io
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

OUTPUTS = 24
ROWS = 48
UNARY = ["~", "-", "+", "!", "&", "|", "^", "~&", "~|", "~^"]
BINARY = [*"+-*/%&|^<>+-&^", "~^", "&&", "||", "==", "!=", "<=", ">="]
SHIFTS = ["<<", ">>", "<<<", ">>>"]


@dataclass
class Vector:
    name: str
    width: int
    low: int = 0
    is_signed: bool = False
    rises: bool = False

    @property
    def high(self) -> int:
        return self.low + self.width - 1

    def span(self, low: int, high: int) -> str:
        return f"[{low}:{high}]" if self.rises else f"[{high}:{low}]"

    def __str__(self) -> str:
        return f"{'signed ' * self.is_signed}{self.span(self.low, self.high)} {self.name}"


class Design:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.inputs = [self.vector(f"a{index}") for index in range(6)]
        self.known = list(self.inputs)
        self.outputs: list[Vector] = []
        self.modules: list[str] = []
        self.is_classic = seed % 3 == 2
        self.body = ["supply1 power;"] * self.is_classic
        kinds = [self.assign] * 4 + [self.process] * 3
        kinds += [self.case_table, self.array, self.packed_table, self.function, self.instance]
        for index in range(OUTPUTS):
            result = self.vector(f"v{index}")
            self.body.append(self.random.choice(kinds)(result))
            # An output that is x outright would be refused.
            self.body.append(f"assign y{index} = {result.name} ^ {{{result.width}{{^a0}}}};")
            self.outputs.append(Vector(f"y{index}", result.width))
            if self.random.random() < 0.25:
                self.known.append(result)

    def vector(self, name: str) -> Vector:
        choose = self.random.choice
        width = choose([1, 2, 3, 4, 4, 5, 6, 8, 9, 12])
        return Vector(name, width, choose([0, 0, 0, 1, 3]), choose([False, True]), self.chance(0.2))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def literal(self, width: int = 0) -> str:
        width = width or self.random.randint(1, 9)
        return f"{width}'{self.random.choice(['', 's'])}h{self.random.getrandbits(width):x}"

    def part(self, vector: Vector) -> str:
        low = self.random.randint(vector.low, vector.high)
        return vector.name + vector.span(low, self.random.randint(low, vector.high))

    def index(self, bits: int) -> str:
        """An unsigned value of exactly so many bits."""
        vectors = [self.random.choice(self.inputs) for _ in range(bits)]
        picks = (f"{each.name}[{self.random.randint(each.low, each.high)}]" for each in vectors)
        return "{" + ", ".join(picks) + "}"

    def moving_part(self, vector: Vector, may_fall: bool = True) -> str:
        place = f"{self.index(self.random.randint(1, 3))} + {vector.low}"
        width = self.random.randint(1, min(3, vector.width))
        extent = self.random.choice(["", f" +: {width}", *[f" -: {width}"] * may_fall])
        return f"{vector.name}[{place}{extent}]"

    def expression(self, depth: int = 3) -> str:
        choose = self.random.choice
        vector = choose(self.known)
        if depth == 0:
            return choose([vector.name, vector.name, self.part(vector), self.literal()])
        a, b, c = (self.expression(self.random.randrange(depth)) for _ in range(3))
        return choose(
            [
                *[f"({a} {choose(BINARY)} {b})"] * 6,
                f"({a} {choose(BINARY)} {self.random.randint(-3, 9)} ? {b} : {c})",
                f"({choose(UNARY)}{a})",
                f"({a} {choose(SHIFTS)} {self.expression(0)})",
                f"({self.expression(0)} ** {self.index(2)})",
                f"({a} ? {b} : {c})",
                f"{{{a}, {b}}}",
                f"{{{self.random.randint(1, 2)}{{{a}}}}}",
                f"{choose(['$signed', '$unsigned'])}({a})",
                self.moving_part(vector),
            ]
        )

    def statement(self, target: Vector, depth: int) -> str:
        kind = self.random.randrange(7 if depth else 3)
        if kind == 0:
            return f"{target.name} = {target.name} ^ {self.expression(2)};"
        if kind == 1:
            return f"{self.part(target)} = {self.expression(2)};"
        if kind == 2:
            fill = self.random.choice(["'1", self.expression(1)])
            return f"{self.moving_part(target, may_fall=not self.is_classic)} = {fill};"
        first, second = (self.statement(target, depth - 1) for _ in range(2))
        if kind == 3:
            return f"if ({self.condition()}) begin {first} end else begin {second} end"
        if kind == 4:
            return f"begin {first} if ({self.condition()}) begin {second} end end"
        if kind == 5:
            one, other = ("".join(self.random.choices("01?", k=3)) for _ in range(2))
            arms = f"3'b{one}: begin {first} end 3'b{other}: begin {second} end"
            return f"casez ({self.index(3)}) {arms} endcase"
        counter = f"{target.name}_{depth}"
        step = f"{counter} = {counter} + " + self.random.choice(["1", "1'b1"])
        test = f"{self.random.choice(self.inputs).name} <= {counter}"
        return (
            f"for ({counter} = {target.low}; {counter} <= {target.high}; {step}) "
            f"{target.name}[{counter}] = {target.name}[{counter}] ^ ({test});"
        )

    def condition(self) -> str:
        """Never x, which a simulator takes for false where synthesis may not."""
        a, b = self.random.sample(self.inputs, 2)
        operator = self.random.choice(["<", ">=", "&", "!==", "==="])
        return f"{a.name} {operator} {self.random.choice([b.name, self.literal()])}"

    def assign(self, result: Vector) -> str:
        return f"wire {result} = {self.expression()};"

    def process(self, result: Vector) -> str:
        name = result.name
        start = f"{name} = {self.random.choice(self.inputs).name} + {self.literal()};"
        return (
            f"reg {result}; integer {name}_1, {name}_2;\n"
            f"always @* begin {start} {self.statement(result, 2)} {self.statement(result, 1)} end"
        )

    def case_table(self, result: Vector) -> str:
        bits = self.random.randint(2, 6)
        labels = self.random.sample(range(2**bits), self.random.randint(2, 2**bits))
        arms = " ".join(f"{bits}'d{at}: {result.name} = {self.literal()};" for at in labels)
        otherwise = self.random.choice([self.literal(), self.literal(), self.inputs[0].name])
        arms += f" default: {result.name} = {otherwise};"
        return f"reg {result};\nalways @* case ({self.index(bits)}) {arms} endcase"

    def array(self, result: Vector) -> str:
        name, bits, low = (
            f"{result.name}_t",
            self.random.randint(2, 5),
            0 if self.is_classic else self.random.choice([0, 0, 2, -3]),
        )
        places = range(low, low + self.random.randint(2 ** (bits - 1), 2**bits))
        entry = Vector(name, self.random.randint(1, 8), is_signed=self.chance(0.3))
        bounds = (
            f"[{places[0]}:{places[-1]}]" if self.chance(0.7) else f"[{places[-1]}:{places[0]}]"
        )
        entries = [f"{name}[{at}] = {self.literal()}" for at in places]
        if self.chance(0.5):
            table = f"reg {entry} {bounds}; initial begin {'; '.join(entries)}; end"
        else:
            table = f"wire {entry} {bounds}; assign {', '.join(entries)};"
        index = f"$signed({self.index(bits)})" if low < 0 else self.index(bits)
        return f"{table}\nwire {result} = {name}[{index}];"

    def packed_table(self, result: Vector) -> str:
        name, bits, width = f"{result.name}_T", self.random.randint(2, 5), result.width
        place = self.random.choice(["{}", f"({2**bits - 1} - {{}})"]).format(self.index(bits))
        value = self.random.choice(
            [f"{name}[{width} * {place} +: {width}]", f"{name} >> {width} * {place}"]
        )
        size = width << bits
        return f"localparam [{size - 1}:0] {name} = {self.literal(size)};\nwire {result} = {value};"

    def over(self, operands: list[Vector]) -> str:
        """An expression of these vectors only."""
        outer = self.inputs, self.known
        self.inputs = self.known = operands
        expression = self.expression(2)
        self.inputs, self.known = outer
        return expression

    def function(self, result: Vector) -> str:
        p, q, returned = self.vector("p"), self.vector("q"), self.vector(f"{result.name}_f")
        call = f"{returned.name}({self.expression(1)}, {self.expression(1)})"
        return (
            f"function {returned}(input {p}, input {q}); {returned.name} = {self.over([p, q])}; "
            f"endfunction\nwire {result} = {call} + {self.expression(0)};"
        )

    def instance(self, result: Vector) -> str:
        given = self.random.choice(self.known)
        p = Vector("p", given.width, is_signed=self.chance(0.5))
        r = Vector("r", result.width, is_signed=self.chance(0.5))
        self.modules.append(
            f"module {result.name}_m #(parameter K = 1) (input {p}, output {r});\n"
            f"assign r = {self.over([p])} + K; endmodule"
        )
        actual = self.random.choice(["{}"] if self.is_classic else ["{}", "{{{}}}", "~{}"]).format(
            given.name
        )
        name = result.name
        return f"wire {result}; {name}_m #({self.literal()}) {name}_u({actual}, {name});"

    def text(self) -> str:
        ports = [f"input {port}" for port in self.inputs] + [
            f"output {port}" for port in self.outputs
        ]
        top = [f"module top({', '.join(ports)});", *self.body, "endmodule\n"]
        return "\n".join(self.modules + top)

    def bench(self, rows: list[list[int]]) -> str:
        inputs = ", ".join(port.name for port in self.inputs)
        outputs = ", ".join(port.name for port in self.outputs)
        lines = ["module bench;", *(f"reg {port};" for port in self.inputs)]
        lines += [f"wire {port};" for port in self.outputs]
        lines.append(f"top dut({inputs}, {outputs}); initial begin")
        for row in rows:
            values = ", ".join(
                f"{port.width}'d{value}" for port, value in zip(self.inputs, row, strict=True)
            )
            lines.append(
                f'#1 {{{inputs}}} = {{{values}}}; #1 $display("{"%b " * OUTPUTS}", {outputs});'
            )
        return "\n".join([*lines, "end endmodule\n"])


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))}:\n{done.stderr[:2000]}")
    return done.stdout


def compare(folder: Path, seed: int) -> tuple[int, set[str]]:
    """The number of bits compared, and the outputs that differ."""
    design = Design(seed)
    rows = [[design.random.getrandbits(port.width) for port in design.inputs] for _ in range(ROWS)]
    source, bench, table, compiled = (
        folder / f"{seed}.{end}" for end in ("sv", "tb", "csv", "vvp")
    )
    source.write_text(design.text())
    bench.write_text(design.bench(rows))
    with table.open("w") as file:
        csv.writer(file).writerows([[port.name for port in design.inputs], *rows])

    run("iverilog", "-g2012", "-gstrict-expr-width", "-o", compiled, source, bench)
    expected = [line.split() for line in run("vvp", "-n", compiled).splitlines()]
    got = csv.DictReader(io.StringIO(run("ringsmith", "simulate", source, "--input", table)))
    compared, wrong = 0, set()
    for wanted, row in zip(expected, got, strict=True):
        for port, digits in zip(design.outputs, wanted, strict=True):
            for digit, bit in zip(digits, f"{int(row[port.name], 16):0{port.width}b}", strict=True):
                compared += digit in "01"
                if digit in "01" and digit != bit:
                    wrong.add(port.name)
    return compared, wrong


def main() -> None:
    folder, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    results = {seed: compare(folder, seed) for seed in range(first, first + count)}
    faults = [
        f"{folder}/{seed}.sv: {sorted(wrong)}" for seed, (_, wrong) in results.items() if wrong
    ]
    compared = sum(bits for bits, _ in results.values())
    print(f"{compared} bits compared")
    if faults or compared < count * ROWS * OUTPUTS:
        sys.exit("\n".join(faults) or "Icarus left nearly everything x")


if __name__ == "__main__":
    main()
