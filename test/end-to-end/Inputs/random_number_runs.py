"""Runs seeded circuits on numbers: random_number_runs.py FOLDER FAMILY SEED COUNT [FLAG...]."""

import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from compiler import least_memory_limit, ringsmith
from random_numbers import Case, Shape, write_case

FLAGS = sys.argv[5:]
TOY = ["--insecure", "--ring", "4096", *FLAGS]
SCHEMES = {"int": ["bgv", "bfv"], "mod": ["bfv", "bgv"], "real": ["ckks"]}


def random_shape(seed: int, rng: random.Random) -> Shape:
    return Shape(
        kind=("int", "mod", "real")[seed % 3],
        secret=rng.choice([1, 2]),
        public=rng.choice([0, 1, 2]),
        width=rng.choice([1, 3, 6]),
        steps=rng.choice([1, 6, 12, 20]),
        depth=rng.choice([1, 3, 5]),
        rows=rng.choice([1, 7, 20]),
        bits=rng.choice([16, 40, 90]),
        modulus=rng.choice([1 << 16, 1 << 16, 2, 257, 65537, 12289 * 40961, 1 << 64]),
        precision=rng.choice(["0.01", "0.0001", "0.000001"]),
    )


def run(case: Case, source: Path, *flags: str) -> dict[str, Any]:
    """Checks the results, and that no noise exceeds its bound. Returns the report."""
    report = case.circuit.with_suffix(".json")
    command = [
        "ringsmith",
        "run",
        str(source),
        "--input",
        str(case.rows),
        "--device",
        "cpu",
        *flags,
    ]
    command += ["--trace-noise", "--report", str(report)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, (" ".join(command), done.stderr)
    case.check(done.stdout)
    for measured, predicted in re.findall(r"measured +(\S+) +predicted +(\S+)", done.stderr):
        assert float(measured) <= float(predicted), (source, flags, done.stderr)
    figures: dict[str, Any] = json.loads(report.read_text())
    return figures


def check_schemes(stem: Path, seed: int, shape: Shape, rng: random.Random) -> None:
    case = write_case(stem, seed, shape)
    for scheme in SCHEMES[shape.kind]:
        level = rng.choice(["-O0", "-O1", "-O2", "-O2"])
        assert run(case, case.circuit, *TOY, level, "--scheme", scheme)["scheme"] == scheme


def check_secure(stem: Path, seed: int, shape: Shape, rng: random.Random) -> None:
    case = write_case(stem, seed, replace(shape, depth=min(shape.depth, 3)))
    batch = rng.choice(["1", "2048"])
    report = run(case, case.circuit, "--batch", batch, *FLAGS)
    assert report["security_bits"] >= 128 and report["failure_rows"] == 2**40
    assert report["scheme"] == "ckks" or report["circuit_privacy_bits"] >= 40


def check_stored(stem: Path, seed: int, shape: Shape, rng: random.Random) -> None:
    """A circuit fits the files that were made for it, with its keys and all its protection."""
    case = write_case(stem, seed, replace(shape, depth=min(shape.depth, 3)))
    fit_to_own_files(stem, case, *TOY, "--batch", rng.choice(["1", "2048"]))


def fit_to_own_files(stem: Path, case: Case, *flags: str) -> None:
    ringsmith("compile", case.circuit, *flags, "--client", "-o", stem)
    keys = Path(tempfile.mkdtemp(dir=stem.parent))
    encrypt = ["encrypt", "--key", keys / "public.key", "--input", case.rows]
    for command in (["keygen", "--keys", keys], [*encrypt, "--output", keys / "in.ct"]):
        subprocess.run([stem, *command], capture_output=True, check=True)
    for file in ("eval.key", "in.ct"):
        command = ["compile", case.circuit, *flags, "--parameters-from", keys / file]
        done = subprocess.run(
            ["ringsmith", *command, "--report", "-"], capture_output=True, text=True, check=False
        )
        assert done.returncode == 0 and "note:" not in done.stderr, (command, done.stderr)


def check_totals(stem: Path, seed: int, shape: Shape, rng: random.Random) -> None:
    # A modulus without slots would take a batch for each row.
    rows = rng.choice([1, 30, 2500]) if shape.kind != "mod" else 5
    shape = replace(shape, rows=rows, max_rows=rng.choice([rows, 3000]), precision="0.01")
    case = write_case(stem, seed, replace(shape, depth=min(shape.depth, 3)))
    run(case, case.circuit, *TOY, "--scheme", rng.choice(SCHEMES[shape.kind]))


def check_layout(stem: Path, seed: int, shape: Shape, rng: random.Random) -> tuple[Case, Path, int]:
    """In the clear. The lanes are pinned, as circuits this small are seldom worth packing."""
    lanes = rng.choice([2, 4, 8, 64])
    shape = replace(shape, width=rng.choice([3, 6]), depth=min(shape.depth, 3), modulus=65537)
    case = write_case(stem, seed, shape)
    flat = ringsmith("compile", case.circuit, "--emit", "circuit")
    schedule = stem.with_suffix(".mlir")
    schedule.write_text(flat.replace("attributes {", f"attributes {{fhe.lanes = {lanes}, ", 1))
    flags = [*TOY, "--scheme", rng.choice(SCHEMES[shape.kind])]
    schedule.write_text(ringsmith("compile", schedule, *flags, "--emit", "fhe"))
    case.check(ringsmith("simulate", schedule, "--input", case.rows))
    return case, schedule, lanes


def check_packed(stem: Path, seed: int, shape: Shape, rng: random.Random) -> None:
    case, schedule, lanes = check_layout(stem, seed, shape, rng)
    assert run(case, schedule, *TOY)["lanes"] == lanes


def check_resumed(stem: Path, seed: int, shape: Shape, rng: random.Random) -> None:
    case = write_case(stem, seed, shape)
    flags = [*TOY, "--scheme", rng.choice(SCHEMES[shape.kind])]
    schedule = stem.with_suffix(".mlir")
    ringsmith("compile", case.circuit, *flags, "--emit", "fhe", "-o", schedule)
    report = json.loads(ringsmith("compile", case.circuit, *flags, "--report", "-"))
    assert run(case, schedule, *flags) == report


def check_memory(stem: Path, seed: int, shape: Shape, rng: random.Random) -> None:
    case = write_case(stem, seed, shape)
    flags = [*TOY, "--scheme", rng.choice(SCHEMES[shape.kind])]
    run(case, case.circuit, *flags, "--memory-limit", least_memory_limit(case.circuit, *flags))


def check_decomposition(stem: Path, seed: int, shape: Shape, rng: random.Random) -> None:
    toy = ["--insecure", "--ring", "127x31"]
    rows = rng.choice([1, 108, 250])
    shape = replace(
        shape,
        kind="int" if seed % 4 == 0 else "mod",
        bits=16,
        modulus=1 << rng.choice([2, 16, 33, 64]),
        rows=rows,
        max_rows=rows if seed % 3 == 0 else 0,
    )
    case = write_case(stem, seed, shape)
    flags = [*toy, rng.choice(["-O0", "-O2"])]
    if seed % 2 == 0:
        flags += ["--memory-limit", least_memory_limit(case.circuit, *flags)]
    assert run(case, case.circuit, *flags)["slots"] == 108
    if seed % 2 == 1:
        fit_to_own_files(stem, case, *toy)


FAMILIES: dict[str, Callable[[Path, int, Shape, random.Random], object]] = {
    "decomposition": check_decomposition,
    "schemes": check_schemes,
    "secure": check_secure,
    "stored": check_stored,
    "totals": check_totals,
    "layout": check_layout,
    "packed": check_packed,
    "resumed": check_resumed,
    "memory": check_memory,
}

folder, family, first, count = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
folder.mkdir(exist_ok=True)
for seed in range(first, first + count):
    rng = random.Random(seed)
    FAMILIES[family](folder / f"{family}-{seed}", seed, random_shape(seed, rng), rng)
print(f"{count} circuits")
