"""Writes a table in each of Verilog's ways. Each must have its values and its cost in .circ.

usage: verilog_tables.py FOLDER INDEX_BITS ENTRY_BITS
"""

import json
import random
import subprocess
import sys
from pathlib import Path

folder, bits, width = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
size = 1 << bits
table = random.Random(bits).choices(range(1 << width), k=size)
entry = f"[{width - 1}:0]"
packed = f"{size * width}'b" + "".join(f"{value:0{width}b}" for value in table)


def each(form: str) -> str:
    return " ".join(form.format(index, value) for index, value in enumerate(table))


def quarter(high: int) -> str:
    arms = " ".join(f"{low}: y = {table[4 * high + low]};" for low in range(4))
    return f"{high}: case (x[1:0]) {arms} endcase"


FORMS = {
    "case": f"always @* case (x) {each('{}: y = {};')} endcase",
    "nested": f"always @* case (x >> 2) {' '.join(map(quarter, range(size // 4)))}"
    " default: y = 0; endcase",
    "function": f"function {entry} f(int at); case (at) {each('{}: return {};')} endcase return 0;"
    " endfunction assign y = f(x);",
    "conditions": f"assign y = {each('x == {} ? {} :')} 0;",
    "wires": f"wire {entry} t[0:{size - 1}]; {each('assign t[{}] = {};')} assign y = t[x];",
    "memory": f"reg {entry} t[{size}]; initial begin {each('t[{}] = {};')} end assign y = t[x];",
    "constant": f"localparam {entry} T[{size}] = '{{{str(table)[1:-1]}}}; assign y = T[x];",
    "packed": f"localparam T = {packed}; assign y = T[({size - 1} - x) * {width} +: {width}];",
    "classic": f"supply0 low; always @* case (x) {each('{}: y = {};')} endcase",
}


def ringsmith(*arguments: str | Path, rows: str = "") -> str:
    return subprocess.check_output(["ringsmith", *arguments], input=rows, text=True)


def cost(path: Path) -> list[int]:
    flags = ["--scheme", "bgv", "-O1", "--ring", "257", "--insecure"]
    report = json.loads(ringsmith("compile", path, *flags, "--report", "-"))
    return [report[count] for count in ("depth", "multiplications", "relinearizations")]


folder.mkdir(parents=True, exist_ok=True)
reference = folder / "table.circ"
reference.write_text(
    f"const T: bits<{width}>[{size}] = {table};\n"
    f"circuit c(secret x: bits<{bits}>) -> (y: bits<{width}>) {{ return T[x]; }}\n"
)
expected = cost(reference)
for name, body in FORMS.items():
    source, read = folder / f"{name}.sv", folder / f"{name}.mlir"
    source.write_text(
        f"module m(input [{bits - 1}:0] x, output reg {entry} y);\n{body}\nendmodule\n"
    )
    subprocess.check_call(["ringsmith-translate", source, "-o", read])
    values = ringsmith("simulate", read, "--input", "-", rows="x\n" + each("{}").replace(" ", "\n"))
    assert [int(value, 16) for value in values.split()[1:]] == table, name
    assert cost(read) == expected, (name, cost(read), expected)
