"""Gathers what run.sh needs on a machine that has a GPU and g++, but no LLVM and no checkout."""

import argparse
import functools
import gzip
import hashlib
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import random_numbers
from bristol import Circuit
from carry import find_libraries
from compiler import least_memory_limit, ringsmith
from networks import write_tanh_network
from product_schedules import all_schedules
from random_circuits import Shape, write_random_circuit

SOURCE = Path(__file__).resolve().parents[2]
EXAMPLES = SOURCE / "examples"
PUBLIC = SOURCE.parent / "shared/circuits"
MOST_ANDS_ON_CPU = 200
# The examples on numbers, and how far their results may be from those expected.
TOLERANCES = {
    "auction": "0",
    "chi-squared": "0",
    "digits": "0.01",
    "logistic": "0.001",
    "lookup": "0",
    "member": "0",
    "relu": "0.04",
    "statistics": "0.01",
    "tpch-q1": "0",
    "tpch-q6": "0",
    "train": "0.01",
}
# At their own size, these take more of a device than a test may.
SMALLER = {"auction": ("-D", "BIDDERS=8"), "lookup": ("--batch", "5")}
CALIBRATED = {"train": ("--calibrate", str(EXAMPLES / "train.csv"))}


@functools.cache
def measure(circuit: Path) -> Circuit:
    return Circuit(circuit)


class Bundle:
    def __init__(self, build: Path, pattern: str) -> None:
        self.build = build
        self.pattern = pattern
        self.benchmarks: list[str] = []
        self.folder = build / "gpu-bundle"
        self.programs: dict[str, tuple[Path, tuple[str, ...]]] = {}
        self.tests: list[str] = []
        self.may_be_too_deep: set[str] = set()
        for generated in ("bin", "lib", "rows", "tools"):
            shutil.rmtree(self.folder / generated, ignore_errors=True)
        for part in ("lib/word64", "objects", "rows", "tools"):
            (self.folder / part).mkdir(parents=True, exist_ok=True)

    def add_test(
        self,
        kind: str,
        name: str,
        circuit: Path,
        *flags: str,
        tolerance: str = "",
        needs_gpu: bool = False,
    ) -> None:
        """A test of run.sh's function test_KIND. Its program is shared by all of that name.

        Only a circuit on numbers has a tolerance.
        """
        if not re.search(self.pattern, name):
            return
        self.programs[name] = (circuit, flags)
        rows = self.folder / "rows" / name
        if kind == "vectors":
            vectors = Path(f"{circuit}.vectors").read_text().splitlines()
            for field, suffix in enumerate(("in", "expected")):
                lines = (line.split()[field] + "\n" for line in vectors)
                Path(f"{rows}.{suffix}").write_text("".join(lines))
        else:
            shutil.copy(circuit.with_suffix(".csv"), f"{rows}.in")
            shutil.copy(circuit.with_suffix(".expected.csv"), f"{rows}.expected")
        if tolerance:
            Path(f"{rows}.tolerance").write_text(tolerance)
        is_small = tolerance or measure(circuit).count_ands() <= MOST_ANDS_ON_CPU
        size = "small" if is_small and not needs_gpu else "large"
        self.tests.append(f"{size} {kind} {name}")

    def random_circuit(self, seed: int, shape: Shape) -> Path:
        circuit = self.folder / "rows" / f"random-{seed}" / "random.circ"
        circuit.parent.mkdir()
        write_random_circuit(circuit, seed, shape)
        return circuit

    def compile(self, name: str) -> None:
        circuit, flags = self.programs[name]
        # A .circ file may import its neighbours.
        sources = [self.build / "bin/ringsmith", circuit, *sorted(circuit.parent.glob("*.circ"))]
        digest = hashlib.sha256(repr(flags).encode())
        for source in sources:
            digest.update(source.read_bytes())
        target = self.folder / "objects" / f"{name}.gz"
        stamp = target.with_suffix(".stamp")
        if target.exists() and stamp.exists() and stamp.read_text() == digest.hexdigest():
            return
        print(f"compiling {name}", flush=True)
        stamp.unlink(missing_ok=True)
        try:
            ringsmith("compile", circuit, *flags, "--emit", "object", "-o", target)
        except RuntimeError as refusal:
            if name not in self.may_be_too_deep or "is too deep" not in str(refusal):
                raise
            return
        target.write_bytes(gzip.compress(target.read_bytes(), compresslevel=3))
        stamp.write_text(digest.hexdigest())

    def copy_tools(self) -> None:
        archives = self.build / "lib/ringsmith"
        for archive in [*archives.glob("*.a"), *archives.glob("word64/*.a")]:
            shutil.copy(archive, self.folder / "lib" / archive.relative_to(archives))
        toolchain, tools = self.build / "toolchain", self.folder / "tools"
        for tool in [
            *self.build.glob("bin/runtime*-backend-tests"),
            *self.build.glob("bin/*-bench"),
        ]:
            for name, file in {tool.name: tool, **find_libraries(toolchain, tool)}.items():
                subprocess.run([toolchain / "bin/llvm-strip", "-o", tools / name, file], check=True)
            rpath = ["--force-rpath", "--set-rpath", "$ORIGIN"]
            subprocess.run([toolchain / "bin/patchelf", *rpath, tools / tool.name], check=True)
        for script in [Path(__file__).with_name("run.sh"), *SOURCE.glob("bench/*.sh")]:
            shutil.copy(script, self.folder)
        (self.folder / "programs.txt").write_text("".join(f"{n}\n" for n in self.benchmarks))

    def write(self, jobs: int) -> None:
        self.copy_tools()
        for file in (self.folder / "objects").iterdir():
            if file.stem not in self.programs:
                file.unlink()
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(self.compile, self.programs))
        unfit = {n for n in self.may_be_too_deep if not (self.folder / f"objects/{n}.gz").exists()}
        self.tests = [test for test in self.tests if test.split()[-1] not in unfit]
        # Large tests start first, so that none of them is left running alone at the end.
        (self.folder / "tests.txt").write_text("".join(f"{t}\n" for t in sorted(self.tests)))


def add_examples(bundle: Bundle) -> None:
    for circuit in sorted([*EXAMPLES.glob("*.circ"), *EXAMPLES.glob("*.v")]):
        tolerance = TOLERANCES.get(circuit.stem, "")
        name, flags = f"example-{circuit.stem}", (SMALLER | CALIBRATED).get(circuit.stem, ())
        is_slow = circuit.stem in ("auction", "member", "train")
        bundle.add_test("rows", name, circuit, *flags, tolerance=tolerance, needs_gpu=is_slow)
    bundle.add_test("noise", "example-prince", EXAMPLES / "prince.circ")
    bundle.add_test("rows", "aes-in-8GB", EXAMPLES / "aes128.circ", "--memory-limit", "8GB")

    sbox = EXAMPLES / "aes-sbox.circ"
    tight = ("--memory-limit", least_memory_limit(sbox))
    assert "#exec.spill" in ringsmith("compile", sbox, *tight, "--emit", "exec")
    for kind in ("rows", "memcheck"):
        bundle.add_test(kind, "spilling", sbox, *tight)
    for kind in ("client_on_cpu", "server_on_cpu"):
        bundle.add_test(kind, "example-aes-sbox", sbox)


def add_numbers(bundle: Bundle) -> None:
    chi_squared = EXAMPLES / "chi-squared.circ"
    for scheme in ("bgv", "bfv"):
        for kind in ("noise", "client_on_cpu", "server_on_cpu", "seeded", "memcheck"):
            bundle.add_test(
                kind, f"numbers-{scheme}", chi_squared, "--scheme", scheme, tolerance="0"
            )
    digits = EXAMPLES / "digits.circ"
    for kind in ("noise", "client_on_cpu", "server_on_cpu", "memcheck"):
        bundle.add_test(kind, "numbers-packed", digits, "--batch", "1", tolerance="0.01")
    for kind in ("server_on_cpu", "memcheck"):
        bundle.add_test(kind, "example-digits", digits, tolerance="0.01")

    shapes = {
        "bgv": random_numbers.Shape(kind="mod", rows=9000),
        "bfv": random_numbers.Shape(kind="int", rows=9000, max_rows=10000, depth=2),
        "ckks": random_numbers.Shape(kind="real", rows=20000, max_rows=20000, precision="0.01"),
    }
    for seed, (scheme, shape) in enumerate(shapes.items()):
        name = f"numbers-random-{scheme}"
        if re.search(bundle.pattern, name):
            (bundle.folder / "rows" / name).mkdir()
            case = random_numbers.write_case(bundle.folder / "rows" / name / "random", seed, shape)
            tolerance = str(float(case.tolerance))
            bundle.add_test("rows", name, case.circuit, "--scheme", scheme, tolerance=tolerance)


def add_exact(bundle: Bundle) -> None:
    query = EXAMPLES / "tpch-q6.circ"
    for kind in ("noise", "client_on_cpu", "server_on_cpu", "seeded", "memcheck"):
        bundle.add_test(kind, "example-tpch-q6", query, tolerance="0")
    auction = (EXAMPLES / "auction.circ", "-D", "BIDDERS=8")
    fold = (*auction, "--scheme", "tfhe", "--batch", "3")
    tournament = (*auction, "--scheme", "bgv", "--ring", "4096", "--insecure")
    for kind in ("rows", "client_on_cpu"):
        bundle.add_test(kind, "exact-fold", *fold, tolerance="0", needs_gpu=True)
    bundle.add_test(
        "memcheck", "exact-fold-toy", *fold, "--ring", "512", "--insecure", tolerance="0"
    )
    bundle.add_test("memcheck", "exact-tournament", *tournament, tolerance="0")


def add_wide_words(bundle: Bundle) -> None:
    """run.sh links the programs that have `word64` in their names with that runtime."""
    cases = {
        "bgv": ("chi-squared", "server_on_cpu", "--scheme", "bgv"),
        "bfv": ("chi-squared", "client_on_cpu", "--scheme", "bfv"),
        "matrix": ("digits", "rows"),
        "packed": ("digits", "rows", "--batch", "1"),
        "totals": ("statistics", "noise"),
    }
    for name, (example, kind, *flags) in cases.items():
        circuit, tolerance = EXAMPLES / f"{example}.circ", TOLERANCES[example]
        bundle.add_test(
            kind, f"word64-{name}", circuit, "--word", "64", *flags, tolerance=tolerance
        )
    for pattern in (
        "*EveryRing.Multiplies*/cuda_*",
        "*EveryRing*/cuda_m4096:*EveryRing*/cuda_m65536:*SmallRing.Replays*/cuda_*",
        "*SmallRing.SwitchesKeysLikeGmp/cuda_*",
        "*PowerOfTwoRing*/cuda_*:*SmallRing.SwitchesAway*/cuda_*",
        "*NumberSchemes*/cuda_m4096",
    ):
        bundle.tests.append(f"gpu backend_word64 {pattern}")


def add_bootstrapping(bundle: Bundle) -> None:
    sbox = EXAMPLES / "prince-sbox.circ"
    for kind in ("noise", "client_on_cpu", "server_on_cpu"):
        for name, ring in (("tfhe-4-bit", "4096"), ("tfhe-multi-bit", "4100")):
            bundle.add_test(kind, name, sbox, "--scheme", "tfhe", "--ring", ring, "--batch", "10")
    bundle.add_test("rows", "tfhe-boolean", sbox, "--scheme", "tfhe", "--ring", "2048")
    toy = ("--scheme", "tfhe", "--insecure", "--batch", "16")
    for kind in ("memcheck", "racecheck"):
        bundle.add_test(kind, "tfhe-toy", sbox, *toy, "--ring", "512")
        bundle.add_test(kind, "tfhe-toy-multi-bit", sbox, *toy, "--ring", "516")
    toy_table = ("--ring", "4096", "--insecure")
    for kind in ("client_on_cpu", "server_on_cpu", "memcheck"):
        bundle.add_test(kind, "table-toy", EXAMPLES / "relu.circ", *toy_table, tolerance="0.04")


def add_table_test(
    bundle: Bundle, name: str, source: str, inputs: list[float], due: list[float], within: str
) -> None:
    """A circuit from the column `a` to the column `y`."""
    circuit = bundle.folder / "rows" / name / "table.circ"
    circuit.parent.mkdir()
    circuit.write_text(source)
    circuit.with_suffix(".csv").write_text("a\n" + "".join(f"{a:.6f}\n" for a in inputs))
    circuit.with_suffix(".expected.csv").write_text("y\n" + "".join(f"{y:.6f}\n" for y in due))
    flags = ("--batch", str(len(inputs)))
    bundle.add_test("rows", name, circuit, *flags, tolerance=within, needs_gpu=len(inputs) > 7)


def add_tables(bundle: Bundle) -> None:
    def spread(rows: int) -> list[float]:
        return [2 * row / (rows - 1) - 1 for row in range(rows)]

    def source(result: str, within: str, heading: str = "") -> str:
        return (
            f"circuit c(secret a: real<-1, 1>) {heading} -> (y: real within {within}) {{\n"
            f"  return {result};\n}}\n"
        )

    # Seven rows leave most slots without one, and 4,096 fill more than the LWE dimension.
    chained = source("table(abs(table(abs(a)) - 0.5)) * 2", "0.3")
    for rows in (7, 4096):
        due = [2 * abs(abs(a) - 0.5) for a in spread(rows)]
        add_table_test(bundle, f"tables-chained-{rows}", chained, spread(rows), due, "0.3")

    # A mean after them takes the next ring, on which repacking has larger scales.
    text = source("mean(table(abs(table(abs(a)) - 0.5)) over rows)", "0.15", "over 3000 rows")
    mean = sum(abs(abs(a) - 0.5) for a in spread(7)) / 7
    add_table_test(bundle, "tables-chained-mean", text, spread(7), [mean], "0.15")

    # The compiler makes a table of the jump.
    inputs = [a for a in spread(1000) if abs(abs(a) - 0.5) > 0.2]
    due = [1 if abs(a) > 0.5 else -1 for a in inputs]
    chosen = source("sign(table(abs(a)) - 0.5, 0.2)", "0.05")
    add_table_test(bundle, "tables-chosen", chosen, inputs, due, "0.05")

    # More rows than the slots of a batch.
    inputs = [a for a in spread(50000) if abs(a - 0.2) > 0.2]
    share = sum(a > 0.2 for a in inputs) / len(inputs)
    above = "mean(table(a > 0.2 within 0.2) over rows)"
    for name, result, total, within in (
        ("tables-mean", above, share, "0.01"),
        ("tables-of-mean", f"table(abs({above} - 0.6))", abs(share - 0.6), "0.1"),
    ):
        text = source(result, within, "over 50000 rows")
        add_table_test(bundle, name, text, inputs, [total], within)


def add_deep_reals(bundle: Bundle) -> None:
    circuit = bundle.folder / "rows/deep/tanh.circ"
    circuit.parent.mkdir()
    write_tanh_network(circuit, depth=20, width=8, rows=100)
    flags = ("--calibrate", str(circuit.with_suffix(".csv")))
    for name, more in (
        ("deep-packed", ("--batch", "100")),
        ("deep-spread", ("--disable", "packing")),
    ):
        bundle.add_test("rows", name, circuit, *flags, *more, tolerance="0.01", needs_gpu=True)
    toy = ("--ring", "4096", "--insecure", "--batch", "100")
    for kind in ("client_on_cpu", "server_on_cpu", "memcheck"):
        bundle.add_test(kind, "deep-toy", circuit, *flags, *toy, tolerance="0.01")
    for kind in ("backend", "backend_word64"):
        bundle.tests.append(f"gpu {kind} *CkksBootstrap.*/cuda_*")
    bundle.tests.append("gpu backend_racecheck *CkksBootstrap.Takes*/cuda_*")


def add_gentry_halevi(bundle: Bundle) -> None:
    sbox = EXAMPLES / "prince-sbox.circ"
    # At -O0 every gate is recrypted, which this circuit is too shallow to need.
    flags = ("--scheme", "gentry-halevi", "--insecure", "-O0")
    bundle.add_test("noise", "gentry-halevi", sbox, *flags, needs_gpu=True)
    for kind in ("client_on_cpu", "server_on_cpu"):
        bundle.add_test(kind, "gentry-halevi-toy", sbox, *flags, "--ring", "32")
    for kind in ("backend", "backend_memcheck"):
        for suite in ("BigInt", "GentryHalevi"):
            bundle.tests.append(f"gpu {kind} Devices/{suite}.*/cuda")


def add_ntru(bundle: Bundle) -> None:
    ntru = ("--scheme", "ntru", "--insecure", "--ring")
    bundle.add_test("rows", "ntru-aes-rows", EXAMPLES / "aes128.circ", *ntru, "65535")
    bundle.add_test("noise", "ntru-prince-rows", EXAMPLES / "prince.circ", *ntru, "21845")
    sbox = EXAMPLES / "prince-sbox.circ"
    for ring in ("257", "21845"):
        for kind in ("client_on_cpu", "server_on_cpu", "memcheck"):
            bundle.add_test(kind, f"ntru-sbox-{ring}", sbox, *ntru, ring)
    for kind in ("noise", "server_on_cpu"):
        bundle.add_test(kind, "composite-sbox", sbox, "--scheme", "bgv", "--ring", "65535")
    for suite in ("CompositeRings", "Ntru"):
        bundle.tests.append(f"gpu backend Backend/{suite}.*/cuda_*")
    bundle.tests.append("gpu backend_memcheck *LikeTheBaseline/cuda_m21845")


def add_decomposition(bundle: Bundle) -> None:
    aes, sbox = EXAMPLES / "aes128.circ", EXAMPLES / "aes-sbox.circ"
    for kind in ("noise_of_many_keys", "million_rows"):
        bundle.add_test(kind, "decomposition-aes", aes, "--batch", "66150")
    for kind in ("client_on_cpu", "server_on_cpu", "seeded", "memcheck", "racecheck"):
        bundle.add_test(kind, "decomposition-sbox", sbox, "--ring", "8191x683")
    toy = bundle.random_circuit(20, Shape(public=3, uniform=2, rows=300))
    for kind in ("rows", "memcheck"):
        bundle.add_test(kind, "decomposition-toy", toy, "--ring", "127x31", "--insecure")

    circuit = bundle.folder / "rows/decomposition-words/power.circ"
    circuit.parent.mkdir()
    modulus = 2**64
    circuit.write_text(
        f"type Word = mod<{modulus}>;\n"
        "circuit c(secret x: Word) -> (y: Word) { return (x ** 4 + 3) ** 2; }\n"
    )
    words = [pow(3, row, modulus) + row for row in range(70000)]
    circuit.with_suffix(".csv").write_text("x\n" + "".join(f"{x}\n" for x in words))
    due = "".join(f"{(x**4 + 3) ** 2 % modulus}\n" for x in words)
    circuit.with_suffix(".expected.csv").write_text("y\n" + due)
    for kind in ("rows", "client_on_cpu", "memcheck"):
        bundle.add_test(kind, "decomposition-words", circuit, "--ring", "8191x2731", tolerance="0")

    for suite in ("EveryDecomposition", "ToyDecomposition"):
        bundle.tests.append(f"gpu backend Backend/{suite}.*/cuda_*")
    for tool in ("memcheck", "racecheck"):
        bundle.tests.append(f"gpu backend_{tool} *Decomposition.SwitchesKeysLike*/cuda_*x2731")


def add_public_circuits(bundle: Bundle) -> None:
    if not PUBLIC.is_dir():
        bundle.tests.append("small absent public-circuits")
    for vectors in sorted(PUBLIC.glob("*/*.vectors")):
        circuit = vectors.with_suffix("")
        name = f"public-{circuit.parent.name}-{circuit.stem}"
        bundle.add_test("vectors", name, circuit, "--batch", "16")
        bundle.add_test("vectors", f"periods-{name}", circuit, "--ring", "8191x2731")
        bundle.may_be_too_deep.add(f"periods-{name}")


def add_random_circuits(bundle: Bundle) -> None:
    shapes = [Shape(gates=150, depth=8), Shape(gates=300, rows=2100), Shape(public=4, gates=120)]
    for seed, shape in enumerate(shapes):
        circuit = bundle.random_circuit(seed, shape)
        for level in ("-O0", "-O2"):
            bundle.add_test("rows", f"random-{seed}{level}", circuit, level)
    toy = bundle.random_circuit(len(shapes), Shape(public=3))
    for kind in ("rows", "memcheck", "racecheck"):
        bundle.add_test(kind, "toy-ring", toy, "--ring", "257", "--insecure")


def add_uniform_inputs(bundle: Bundle) -> None:
    circuit = bundle.random_circuit(10, Shape(uniform=4, rows=40))
    bundle.add_test("seeded", "uniform-bgv", circuit, "--ring", "257", "--insecure")
    bundle.add_test("seeded", "uniform-tfhe", circuit, "--scheme", "tfhe", "--batch", "16")


def add_library(bundle: Bundle) -> None:
    bundle.add_test("hosted", "example-prince-sbox", EXAMPLES / "prince-sbox.circ")

    # Its inputs are only multiplied, so they are read where they are kept.
    circuit = bundle.folder / "rows/factors/product.circ"
    circuit.parent.mkdir()
    circuit.write_text(
        "circuit c(secret a: real<-1, 1>, secret b: real<-1, 1>) -> (y: real within 0.001) {\n"
        "  return a * b;\n}\n"
    )
    pairs = [(row % 201 / 100 - 1, row % 19 / 10 - 0.9) for row in range(20000)]
    rows = "".join(f"{a:.2f},{b:.2f}\n" for a, b in pairs)
    circuit.with_suffix(".csv").write_text("a,b\n" + rows)
    due = "".join(f"{a * b:.4f}\n" for a, b in pairs)
    circuit.with_suffix(".expected.csv").write_text("y\n" + due)
    for kind in ("kept", "kept_memcheck"):
        bundle.add_test(kind, "factors", circuit, tolerance="0.001")

    tools = bundle.folder / "tools"
    shutil.copy(Path(__file__).with_name("Host.cpp"), tools)
    for name in bundle.programs.keys() & {"example-prince-sbox", "factors"}:
        (tools / name).mkdir()
        source = bundle.programs[name][0]
        ringsmith("compile", source, "--shared", "-o", tools / name / "libhosted.so")


def add_backend_tests(bundle: Bundle) -> None:
    for suite in ("EveryRing", "SmallRing", "PowerOfTwoRing", "Bgv", "Sampling"):
        bundle.tests.append(f"gpu backend Backend/{suite}.*/cuda_*")
    for suite in ("NumberSchemes", "ExtremeRings", "Tfhe", "Sanitizing"):
        bundle.tests.append(f"gpu backend *{suite}*cuda*")
    for tool in ("memcheck", "racecheck"):
        for ring in (65537, 131071, 131072):  # NTT sizes 2^17 and 2^18, and a negacyclic one.
            bundle.tests.append(f"gpu backend_{tool} *LikeTheBaseline/cuda_m{ring}")
        bundle.tests.append(f"gpu backend_{tool} *RotatesLikeGmp/cuda_*")
        bundle.tests.append(f"gpu backend_{tool} Tfhe/TfheEngine.*/cuda_*")
    bundle.tests.append("gpu backend_memcheck *TfheSlots*/cuda_*")


def add_benchmarks(bundle: Bundle) -> None:
    for line in (SOURCE / "bench/programs.txt").read_text().splitlines():
        if line.strip() and not line.startswith("#"):
            name, circuit, *flags = line.split()
            assert name not in bundle.programs, f"two programs are called {name}"
            if (SOURCE / circuit).exists() and re.search(bundle.pattern, name):
                bundle.programs[name] = (SOURCE / circuit, tuple(flags))
                bundle.benchmarks.append(name)
    for name, schedule in all_schedules().items():
        if re.search(bundle.pattern, name):
            source = bundle.folder / "rows" / f"{name}.mlir"
            source.write_text(schedule)
            bundle.programs[name] = (source, ())
            bundle.benchmarks.append(name)


def add_training(bundle: Bundle) -> None:
    """bench.sh gives these the rows that lie beside them, as random ones would leave the ranges."""
    if not Path("/usr/share/datasets/fashion-mnist").is_dir():
        print("Leaving out the training benchmark: dataset-fashion-mnist is not installed")
        return
    script = [bundle.build / "python/bin/python", EXAMPLES / "train/fashion.py"]
    for name, within in (("train-0.1", "0.1"), ("train-0.01", "0.01")):
        if not re.search(bundle.pattern, name):
            continue
        rows, samples = bundle.folder / f"rows/{name}.in", bundle.folder / f"rows/{name}.csv"
        for part, file in enumerate((rows, samples)):
            file.write_bytes(subprocess.check_output([*script, "--part", str(part)]))
        flags = ("-D", f"WITHIN={within}", "--batch", "1024", "--calibrate", str(samples))
        bundle.programs[name] = (EXAMPLES / "train.circ", flags)
        bundle.benchmarks.append(name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--only", default="", help="leave out programs whose names do not match")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    os.environ["PATH"] = f"{build / 'bin'}{os.pathsep}{os.environ['PATH']}"
    bundle = Bundle(build, arguments.only)
    add_examples(bundle)
    add_numbers(bundle)
    add_exact(bundle)
    add_wide_words(bundle)
    add_bootstrapping(bundle)
    add_tables(bundle)
    add_deep_reals(bundle)
    add_gentry_halevi(bundle)
    add_ntru(bundle)
    add_decomposition(bundle)
    add_public_circuits(bundle)
    add_random_circuits(bundle)
    add_uniform_inputs(bundle)
    add_library(bundle)
    add_backend_tests(bundle)
    add_benchmarks(bundle)
    add_training(bundle)
    bundle.write(arguments.jobs)
    print(f"Copy {bundle.folder} to a machine with a GPU, and there run ./run.sh test")


main()
