"""Compiles a circuit for many thresholds. One client must serve all, and no header may differ.

usage: check_thresholds.py FOLDER FORM...
"""

import json
import math
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from compiler import ringsmith
from stored import Stored

# Round and not, equal, of either sign, 0, and beside the ends of the range.
THRESHOLDS = [
    (2.0, 2.0),
    (2.37, 8.0),
    (0.0, -0.1),
    (math.nextafter(10, 0), math.nextafter(-1, 0)),
    (1e-300, 5.3),
]
NEAR = {math.nextafter(t, to) for pair in THRESHOLDS for t in pair for to in (-1, t, 10)}
XS = sorted(NEAR)
ROWS = list(zip(XS, XS[7:] + XS[:7], strict=True))

INPUTS = "secret x: real<-1, 10>, secret y: real<-1, 10>"
NUMBERS = "--ring 4096 --insecure"
GATES = "--scheme tfhe --ring 512 --insecure --batch 16"


@dataclass
class Circuit:
    text: str
    due: Callable[[float, float], list[list[float]]]
    tolerance: float = 0


def each_row(function):
    return lambda a, b: [function(x, y, a, b) for x, y in ROWS]


BITS = Circuit(
    f"({INPUTS}) -> (inside: bit, same: bit) {{ return (x < A) ^ (x < B), y == B; }}",
    each_row(lambda x, y, a, b: [(x < a) ^ (x < b), y == b]),
)
WORDS = Circuit(
    f"({INPUTS}) -> (n: integer) {{ return 5 * (A >= x) + (y * 1 > B / 2 * 2); }}",
    each_row(lambda x, y, a, b: [5 * (a >= x) + (y > b)]),
)
BEST = Circuit(
    f"({INPUTS}) -> (at: integer) {{ return argmin([x, A]) + argmax([B, y]); }}",
    each_row(lambda x, y, a, b: [(a < x) + (y > b)]),
)
COUNT = Circuit(
    f"({INPUTS}) over 30 rows -> (n: integer) {{ return sum((x > A) + 2 * (y != B) over rows); }}",
    lambda a, b: [[sum((x > a) + 2 * (y != b) for x, y in ROWS)]],
)
REALS = Circuit(
    f"({INPUTS}) -> (z: real within 0.01) {{ return x <= A ? y : 0; }}",
    each_row(lambda x, y, a, _: [y if x <= a else 0]),
    0.01,
)
# The flags, and what the report must say to show that they gave that form.
FORMS = {
    "bgv": (WORDS, f"{NUMBERS} --scheme bgv", {"scheme": "bgv", "lanes": 1}),
    "bfv": (COUNT, f"{NUMBERS} --scheme bfv", {"scheme": "bfv"}),
    "ckks": (REALS, NUMBERS, {"scheme": "ckks"}),
    "packed": (WORDS, f"{NUMBERS} --batch 1", {}),
    "bits": (BITS, "--scheme bgv --ring 257 --insecure", {"plaintext_modulus": "2"}),
    "argmax": (BEST, "--scheme bgv --ring 257 --insecure", {"plaintext_modulus": "2"}),
    "gates": (BITS, GATES, {"scheme": "tfhe"}),
    "fold": (COUNT, GATES, {"scheme": "tfhe", "max_rows": 30}),
    "chosen": (BITS, "--batch 100", {"security_bits": 128}),
}


def run(line):
    done = subprocess.run(line.split(), capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{line}: {done.stderr}"
    return done.stdout


def check_rows(text, circuit, pair):
    for line, due in zip(text.splitlines()[1:], circuit.due(*pair), strict=True):
        found = [int(cell, 16) if "x" in cell else float(cell) for cell in line.split(",")]
        errors = [abs(a - b) for a, b in zip(found, due, strict=True)]
        assert max(errors) <= circuit.tolerance, (pair, found, due)


def observe(circuit, flags, pair):
    """All that a client and a reader of files see."""
    Path("c.circ").write_text(
        f"const A: real = {pair[0]!r};\nconst B: real = {pair[1]!r};\ncircuit c{circuit.text}\n"
    )
    check_rows(ringsmith("simulate", "c.circ", "--input", "rows.csv"), circuit, pair)
    report = ringsmith("compile", "c.circ", *flags, "--client", "-o", "client", "--report", "-")
    ringsmith("compile", "c.circ", *flags, "-o", "server")
    shutil.rmtree("keys", ignore_errors=True)
    run("./client keygen --keys keys")
    run("./server encrypt --key keys/public.key --input rows.csv --output in.ct")
    run("./server eval --key keys/eval.key --input in.ct --output out.ct")
    check_rows(run("./client decrypt --key keys/secret.key --input out.ct"), circuit, pair)
    seen = {"report": json.loads(report), "client": Path("client").read_bytes()}
    for name in ("keys/public.key", "keys/eval.key", "in.ct", "out.ct"):
        header = Stored(name).header
        del header["key_fingerprint"]
        seen[name] = header, Path(name).stat().st_size
    return seen


def check(form):
    circuit, flags, due = FORMS[form]
    first = observe(circuit, flags.split(), THRESHOLDS[0])
    report = first["report"]
    assert due.items() <= report.items() and (report["lanes"] > 1) == (form == "packed"), report
    assert [port["name"] for port in report["inputs"]] == ["x", "y"], report
    for pair in THRESHOLDS[1:]:
        seen = observe(circuit, flags.split(), pair)
        differing = [name for name in first if seen[name] != first[name]]
        assert not differing, f"{form}: {pair} changes {differing}"


Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
os.chdir(sys.argv[1])
Path("rows.csv").write_text("x,y\n" + "".join(f"{x!r},{y!r}\n" for x, y in ROWS))
for name in sys.argv[2:]:
    check(name)
