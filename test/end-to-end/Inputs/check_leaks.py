"""Each check reads a small job's files as a curious party would. Arguments name some of them."""

import contextlib
import json
import math
import statistics
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

from compiler import ringsmith
from stored import Stored, centred

NUMBERS = ("--ring", "4096", "--insecure")
BITS = ("--scheme", "bgv", "--ring", "257", "--insecure")
GATES = ("--scheme", "tfhe", "--ring", "512", "--insecure")
EXACT = [(*NUMBERS, "--scheme", scheme) for scheme in ("bgv", "bfv")]


def program(line):
    done = subprocess.run(["./p", *line.split()], capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{line}: {done.stderr}"
    return done.stdout


def table(columns):
    return "".join(
        ",".join(map(str, row)) + "\n" for row in [columns, *zip(*columns.values(), strict=True)]
    )


class Job:
    """Leaves the program `p`, the folder `keys` and `in.ct`."""

    def __init__(self, source, flags, **columns):
        Path("c.circ").write_text(source)
        Path("rows.csv").write_text(table(columns))
        self.report = json.loads(ringsmith("compile", "c.circ", *flags, "-o", "p", "--report", "-"))
        self.keys = tempfile.mkdtemp(dir=".")
        self.public = "--public rows.csv" if "public " in source else ""
        program(f"keygen --keys {self.keys}")
        program(f"encrypt --key {self.keys}/public.key --input rows.csv --output in.ct")
        self.secret = Stored(f"{self.keys}/secret.key")
        self.input = Stored("in.ct")

    def evaluate(self):
        program(f"eval --key {self.keys}/eval.key --input in.ct {self.public} --output out.ct")
        return Stored("out.ct")

    def decrypt(self, file):
        file.save("read.ct")
        lines = program(f"decrypt --key {self.keys}/secret.key --input read.ct").splitlines()[1:]
        return [
            int(cell, 16) if "x" in cell else Fraction(cell)
            for line in lines
            for cell in line.split(",")
        ]

    def pry(self, rows=None, shape=None):
        """What a new result holds, once its header claims more of its slots and any range."""
        file = self.evaluate()
        file.header["rows"] = rows or file.header["rows"]
        port = file.ports[0]
        port["shape"] = shape or port["shape"]
        if factors := file.parameters.get("plain_factors"):
            port["number"].update(kind="int", low="0", high=str(math.prod(factors) - 1))
        return self.decrypt(file)


def check_unused_rows():
    source = """circuit c(secret x: int<0, 99>, uniform salt: int<0, 9999>) -> (y: int) {
      return x + salt; }"""
    for flags in EXACT:
        job = Job(source, flags, x=[5], salt=[4321])
        own, *others = job.pry(rows=9)
        assert own == 4326 and len(set(others)) > 6 and others.count(4321) < 2, others

    source = """circuit c(secret x: real<0, 1>, uniform salt: real<0, 1>)
      -> (y: real within 0.001) { return x + salt; }"""
    own, *others = Job(source, NUMBERS, x=[0.5], salt=[0.25]).pry(rows=9)
    assert abs(own - 0.75) <= 0.001 and max(map(abs, others)) <= 0.001, others

    source = """circuit c(secret x: bits<32>, uniform salt: bits<32>) -> (y: bits<32>) {
      return x ^ salt; }"""
    own, *others = Job(source, BITS, x=[1], salt=[0xC0FFEE]).pry(rows=9)
    assert own == 0xC0FFEF and len(set(others)) == 8 and 0xC0FFEE not in others, others


def check_unused_lanes():
    weights = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3]
    columns = {f"x[{i}]": [int(i == 2)] for i in range(16)}
    flags = (*NUMBERS, "--batch", "1")
    for kind, output in (("int", "int"), ("real", "real within 0.01")):
        source = f"""const W = {weights};
          circuit c(secret x: {kind}<0, 1>[16]) -> (y: {output}) {{
            return dot(W, [v * v for v in x]); }}"""
        job = Job(source, flags, **columns)
        lanes = job.report["lanes"]
        assert lanes >= 16
        (own, *first), (_, *second) = job.pry(shape=[lanes]), job.pry(shape=[lanes])
        assert abs(own - 4) <= 0.01
        if kind == "int":
            assert sum(a == b for a, b in zip(first, second, strict=True)) < 3, (first, second)
        else:
            assert max(map(abs, first)) <= 0.01, first


def check_fresh_encryption():
    """Without a key: a result that followed from the files alone would be the same each time."""
    numbers = """circuit c(secret x: {0}<0, 9>, public p: {0}<0, 9>)
      -> (shifted: {1}, tripled: {1}, nothing: {1}) {{ return x + p, 3 * x, x - x; }}"""
    bits = """circuit c(secret x: bit, public p: bit) -> (shifted: bit, same: bit, nothing: bit) {
      return x ^ p, x, x ^ x; }"""
    cases = [(numbers.format("int", "int"), flags) for flags in EXACT]
    cases += [(numbers.format("real", "real within 0.01"), NUMBERS), (bits, BITS), (bits, GATES)]
    for source, flags in cases:
        for extra in ((), ("--disable", "flooding")):
            job = Job(source, (*flags, *extra), x=[1, 1], p=[1, 0])
            first, second = job.evaluate(), job.evaluate()
            for record in range(3):
                a, b = (
                    each.words(record) if flags == GATES else each.polynomials(record)[1]
                    for each in (first, second)
                )
                # The difference of the masks must look uniform, not merely be other than 0.
                modulus = 2**32 if flags == GATES else math.prod(first.primes(record))
                sizes = [abs(centred(x - y, modulus)) / modulus for x, y in zip(a, b, strict=True)]
                assert 0.18 < statistics.mean(sizes) < 0.32, (flags, record)
                if flags == GATES:  # Rows that shared a mask, turned or not, would cancel it.
                    row = len(sizes) // 2
                    assert len({*sizes[:row]} & {*sizes[row:]}) < 3


def check_noise():
    """The key's holder knows its input's noise, and seeks the weight that multiplied it."""
    exact = "circuit c(secret x: int<0, 9>, secret z: int<0, 9>) -> (y: int) { return 77 * x + z; }"
    real = exact.replace("int<", "real<").replace("y: int", "y: real within 0.01")
    for source, flags in [*((exact, flags) for flags in EXACT), (real, NUMBERS)]:
        for spare in ((), ("--spare-depth", "1")):
            job = Job(source, (*flags, *spare), x=[0] * 2048, z=[0] * 2048)
            before, after = job.input.noise(job.secret), job.evaluate().noise(job.secret)
            assert abs(statistics.correlation(before, after)) < 0.2, (flags, spare)
            if source == exact:
                plain = Job(source, (*flags, *spare, "--disable", "flooding"), x=[0], z=[0])
                assert job.report["circuit_privacy_bits"] >= 40
                assert plain.report["circuit_privacy_bits"] == 0
                assert job.report["log_qp"] >= plain.report["log_qp"] + 40


def check_flood_on_the_torus():
    """The noise of a result must not tell whether it went through a bootstrap."""
    source = "circuit c(secret a: bit, secret b: bit) -> (y: bit, z: bit) { return a, a & b; }"
    job = Job(source, GATES, a=[0] * 200, b=[0] * 200)
    result, key = job.evaluate(), job.secret.words()[:256]
    assert job.decrypt(result) == [0] * 400
    margin = 2**32 / result.parameters["cells"] / 4
    for record in range(2):
        words = result.words(record)
        rows = [words[at : at + 257] for at in range(0, len(words), 257)]
        phases = [centred(row[-1] - sum(map(int.__mul__, row, key)), 2**32) for row in rows]
        assert 0.3 < statistics.mean(map(abs, phases)) / margin < 0.6, record


def check_published_ranges():
    def published(type_, formula, flags=NUMBERS, input_="real<0, 1>"):
        job = Job(
            f"circuit c(secret x: {input_}) -> (y: {type_}) {{ return {formula}; }}", flags, x=[1]
        )
        ringsmith("compile", "c.circ", *flags, "--client", "-o", "client")
        header = job.evaluate().header
        del header["key_fingerprint"]
        number = header["ports"][0]["number"]
        return (number["low"], number["high"]), header, Path("client").read_bytes()

    for type_, due in (("real<-100, 100>", ("-100", "100")), ("real", ("2", "8"))):
        first = published(f"{type_} within 0.001", "3.14159 * x + 2.71828")
        second = published(f"{type_} within 0.001", "3.1 * x + 2.7")
        assert first[0] == due and first[1] == second[1], first[:2]
        assert first[2] == second[2], "the clients differ"
    for flags in EXACT:
        first = published("int", "77 * x * x + 1001", flags, "int<0, 9>")
        second = published("int", "79 * x * x + 1003", flags, "int<0, 9>")
        assert first[0] == ("512", "8192") and first[1] == second[1], (first[:2], second[:2])
        assert published("int", "x * x", flags, "int<0, 9>")[0] == ("0", "81")


def check_residues():
    source = """circuit c(secret a: mod<1000>, secret b: mod<1000>) -> (y: mod<1000>) {
      return a * b; }"""
    for flags in EXACT:
        job = Job(source, flags, a=[983] * 8, b=[997] * 8)
        assert job.report["slots"] == 2048 and job.decrypt(job.evaluate()) == [51] * 8
        plain = math.prod(job.input.parameters["plain_factors"])
        held = [centred(int(value), plain) for value in job.pry()]
        assert {value % 1000 for value in held} == {51}
        assert len(set(held)) == 8 and max(map(abs, held)) > 2**40 * 1000**2, held


def check_residues_under_a_multiple():
    source = """circuit c(secret a: mod<4>, secret b: mod<16>) -> (x: mod<4>, y: mod<16>) {
      return a * a, b; }"""
    job = Job(source, ("--ring", "127x31", "--insecure"), a=[3] * 100, b=[7] * 100)
    assert job.decrypt(job.evaluate()) == [1, 7] * 100
    assert set(job.pry()[::2]) == {1, 5, 9, 13}


def check_zero_weights():
    """The header of an input must not show which of its wires a model uses."""
    columns = {f"x[{i}]": [1] for i in range(4)} | {"unused": [0]}
    for kind, output in (("int", "int"), ("real", "real within 0.01")):
        source = f"""circuit c(secret x: {kind}<0, 1>[4], secret unused: {kind}<0, 1>)
          -> (y: {output}) {{ return dot([3, 0, 0, 5], x) + x[1] * x[1] * x[1] + 0 * unused; }}"""
        job = Job(source, NUMBERS, **columns)
        for port in job.input.ports:
            for field in (value for value in port.values() if isinstance(value, list)):
                assert len(set(map(str, field))) <= 1, port
            assert 0 not in port["limbs"], port
        assert abs(job.decrypt(job.evaluate())[0] - 9) <= 0.01

    source = "circuit c(secret x: bits<8>) -> (y: bits<8>) { return x & 0x35; }"
    for flags in (BITS, GATES):
        job = Job(source, flags, x=[0xF1])
        assert len(set(job.input.ports[0]["limbs"])) == 1, job.input.ports
        assert job.decrypt(job.evaluate()) == [0x31]


def check_decryption_of_reals():
    """Printed values must be further from the phase than their rounding explains."""
    source = "circuit c(secret x: real<0, 1>) -> (y: real within 0.001) { return x * x; }"
    job = Job(source, NUMBERS, x=[0.5] * 64)
    for file in (job.evaluate(), job.input):
        printed = job.decrypt(file)
        assert printed == job.decrypt(file), "decrypting again must give nothing new"
        unit = 1 / math.lcm(*(value.denominator for value in printed))
        exact = file.real_slots(job.secret, 64)
        assert sum(abs(a - b) > 0.51 * unit for a, b in zip(printed, exact, strict=True)) > 8
    assert max(abs(value - Fraction(1, 4)) for value in job.decrypt(job.evaluate())) <= 0.001


checks = {name[6:]: check for name, check in dict(globals()).items() if name.startswith("check_")}
for name in sys.argv[1:] or checks:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        checks[name]()
