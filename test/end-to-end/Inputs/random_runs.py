"""Runs seeded random circuits encrypted: random_runs.py FOLDER FAMILY FIRST_SEED COUNT."""

import json
import random
import sys
from dataclasses import replace
from pathlib import Path

from compiler import least_memory_limit, ringsmith
from random_circuits import Shape, write_random_circuit

OPTIMIZATIONS = [
    "min-cut",
    "late-switches",
    "shared-transforms",
    "cancelled-sums",
    "tuned-keys",
    "merged-switches",
    "fusion",
    "batching",
]
# Enough to pass the limit on generated code, where regions are cut smaller and flattened.
LARGE = Shape(secret=40, public=4, gates=5000, depth=20, outputs=800, rows=16)


def random_shape(rng: random.Random) -> Shape:
    return Shape(
        secret=rng.choice([1, 2, 4, 8]),
        public=rng.choice([0, 1, 4]),
        gates=rng.choice([0, 5, 30, 80, 80, 200]),
        depth=rng.choice([0, 1, 3, 6, 12]),
        outputs=rng.choice([1, 4, 12]),
        rows=rng.choice([1, 16, 18, 40]),  # The toy rings have 16 and 18 slots.
    )


def check(circuit: Path, source: Path, *flags: str) -> None:
    rows = circuit.with_suffix(".csv")
    results = ringsmith("run", source, "--input", rows, "--device", "cpu", *flags)
    assert results == circuit.with_suffix(".expected.csv").read_text(), (source, flags)


def check_levels(circuit: Path, ring: list[str], rng: random.Random) -> None:
    simulated = ringsmith("simulate", circuit, "--input", circuit.with_suffix(".csv"))
    assert simulated == circuit.with_suffix(".expected.csv").read_text(), circuit
    for level in ("-O0", "-O1", "-O2"):
        check(circuit, circuit, level, *ring)


def check_disabled(circuit: Path, ring: list[str], rng: random.Random) -> None:
    for names in [*([name] for name in OPTIMIZATIONS), rng.sample(OPTIMIZATIONS, 4)]:
        check(circuit, circuit, "-O1", *ring, *(f"--disable={name}" for name in names))


def check_memory(circuit: Path, ring: list[str], rng: random.Random) -> None:
    flags = [*ring, rng.choice(["-O0", "-O1", "-O2"])]
    least = int(least_memory_limit(circuit, *flags).removesuffix("kB")) * 1000
    for limit in (least, int(least * rng.uniform(1, 2))):
        report = circuit.with_suffix(".json")
        check(circuit, circuit, *flags, f"--memory-limit={limit}", f"--report={report}")
        sizes = json.loads(report.read_text())
        assert sizes["peak_bytes"] <= limit, (circuit, flags, limit)
        if sizes["host_bytes"]:
            print("spilled")


def check_resumed(circuit: Path, ring: list[str], rng: random.Random) -> None:
    flags = [*ring, rng.choice(["-O0", "-O1", "-O2"])]
    report = ringsmith("compile", circuit, *flags, "--report", "-")
    for stage in ("circuit", "fhe"):
        text = circuit.with_suffix(f".{stage}.mlir")
        ringsmith("compile", circuit, *flags, "--emit", stage, "-o", text)
        check(circuit, text, *flags)
    assert ringsmith("compile", text, *flags, "--report", "-") == report, (circuit, flags)


def check_secure(circuit: Path, ring: list[str], rng: random.Random) -> None:
    batch = rng.choice(["1", "2048"])
    check(circuit, circuit, rng.choice(["-O0", "-O2"]), "--batch", batch, "--scheme", "bgv")


def check_large(circuit: Path, ring: list[str], rng: random.Random) -> None:
    check(circuit, circuit, rng.choice(["-O1", "-O2"]), *ring)


def check_bootstrapped(circuit: Path, ring: list[str], rng: random.Random) -> None:
    toy = ["--scheme", "tfhe", "--insecure", "--batch", rng.choice(["1", "16"])]
    toy += ["--ring", rng.choice(["512", "516"])]
    check_levels(circuit, toy, rng)
    check_resumed(circuit, toy, rng)


def check_uniform(circuit: Path, ring: list[str], rng: random.Random) -> None:
    check(circuit, circuit, rng.choice(["-O0", "-O1", "-O2"]), *ring)
    check_memory(circuit, ring, rng)
    check(circuit, circuit, "--scheme", "tfhe", "--insecure", "--ring", "512", "--batch", "16")


def check_recrypted(circuit: Path, ring: list[str], rng: random.Random) -> None:
    toy = ["--scheme", "gentry-halevi", "--insecure", "--ring", "32"]
    check(circuit, circuit, rng.choice(["-O1", "-O2"]), *toy)


def check_ntru(circuit: Path, ring: list[str], rng: random.Random) -> None:
    toy = ["--scheme", "ntru", "--insecure", "--ring", rng.choice(["127", "255", "257", "315"])]
    check_levels(circuit, toy, rng)
    rng.choice([check_memory, check_resumed])(circuit, toy, rng)


def check_composite(circuit: Path, ring: list[str], rng: random.Random) -> None:
    check_levels(circuit, ["--insecure", "--ring", rng.choice(["255", "315", "1365"])], rng)


def check_decomposition(circuit: Path, ring: list[str], rng: random.Random) -> None:
    toy = ["--insecure", "--ring", "127x31"]
    check_levels(circuit, toy, rng)
    check(circuit, circuit, *toy, *(f"--disable={name}" for name in rng.sample(OPTIMIZATIONS, 3)))
    rng.choice([check_memory, check_resumed])(circuit, toy, rng)


FAMILIES = {
    "decomposition": check_decomposition,
    "uniform": check_uniform,
    "bootstrapped": check_bootstrapped,
    "composite": check_composite,
    "ntru": check_ntru,
    "large": check_large,
    "levels": check_levels,
    "disabled": check_disabled,
    "memory": check_memory,
    "recrypted": check_recrypted,
    "resumed": check_resumed,
    "secure": check_secure,
}

folder, family, first, count = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
folder.mkdir(exist_ok=True)
for seed in range(first, first + count):
    rng = random.Random(seed)
    path = folder / f"{seed}.circ"
    shape = LARGE if family == "large" else random_shape(rng)
    if family == "uniform":
        shape = replace(shape, uniform=rng.choice([1, 4]), rows=40)
    if family == "decomposition":  # Its toy ring has 108 slots.
        shape = replace(shape, uniform=rng.choice([0, 0, 2]), rows=rng.choice([1, 108, 250]))
    if family == "recrypted":
        shape = replace(shape, depth=4 * shape.depth, rows=2)
    write_random_circuit(path, seed, shape)
    FAMILIES[family](path, ["--insecure", "--ring", ("127", "257")[seed % 2]], rng)
print(f"{count} circuits")
