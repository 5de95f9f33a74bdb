"""Holds the examples' reports to their limits and to the published security table."""

import json
import math
import sys
from pathlib import Path
from typing import Any

from compiler import ringsmith

# Bossuat et al., "Security Guidelines for Implementing Homomorphic Encryption", 2024: the largest
# log2(QP) for a ternary secret, by log2 of the dimension.
LIMITS = {
    128: {10: 26, 11: 53, 12: 106, 13: 214, 14: 430, 15: 868, 16: 1747, 17: 3523},
    192: {11: 36, 12: 73, 13: 147, 14: 297, 15: 597, 16: 1199, 17: 2411},
    256: {11: 27, 12: 56, 13: 114, 14: 230, 15: 462, 16: 929, 17: 1866},
}
CONTRACT = {
    *("scheme", "ring_dimension", "slots", "log_qp", "security_bits", "log2_failure"),
    *("source_depth", "source_multiplications", "depth", "multiplications", "relinearizations"),
    *("mod_switches", "kernel_launches", "peak_bytes", "eval_key_bytes", "input_bytes"),
    "output_bytes",
}


def checked_report(circuit: Path, security: int, *flags: str) -> dict[str, Any]:
    text = ringsmith("compile", circuit, f"--security={security}", *flags, "--report", "-")
    report: dict[str, Any] = json.loads(text)
    assert report.keys() >= CONTRACT, text
    assert report["security_bits"] >= security and report["log2_failure"] <= -64, text
    if report["scheme"] == "tfhe":
        assert report["bootstraps"] > 0 and report["relinearizations"] is None, text
        return report
    primes = report["chain_primes"] + report["special_primes"]
    assert len(set(primes)) == len(primes), text
    assert all(p % d for p in primes for d in range(2, math.isqrt(p) + 1)), text
    # No key or ciphertext has the primes that only widen BFV's products.
    chain = report["chain_primes"][: len(report["chain_primes"]) - (report["auxiliary_limbs"] or 0)]
    log_qp = math.log2(math.prod(chain + report["special_primes"]))
    assert math.isclose(log_qp, report["log_qp"]), text
    dimension = report["ring_dimension"]
    column = dimension.bit_length() - 1
    assert log_qp <= LIMITS[security][column] * dimension >> column, text
    return report


examples = Path(sys.argv[1])
flags_of = {"sha256": ["-O1"], "train": ["--calibrate", examples / "train.csv"]}
reports = {
    path.stem: checked_report(path, 128, *flags_of.get(path.stem, []))
    for path in examples.glob("*.circ")
}
assert reports["sha256"]["scheme"] == "tfhe" and reports["relu"]["bootstraps"] == 1
assert reports["aes128"]["depth"] <= 40 and reports["aes128"]["relinearizations"] <= 4000
assert reports["prince"]["depth"] <= 24
assert reports["aes-sbox"]["relinearizations"] == 19  # The minimum cut of its 34 products.

plain = checked_report(examples / "prince.circ", 128, "-O0")
assert plain["relinearizations"] == plain["multiplications"] == plain["source_multiplications"]
assert plain["kernel_launches"] > reports["prince"]["kernel_launches"]
for bits in (192, 256):
    checked_report(examples / "aes-sbox.circ", bits)
    checked_report(examples / "prince.circ", bits)
assert checked_report(examples / "aes128.circ", 128, "--memory-limit=8GB")["peak_bytes"] <= 8e9

for bits in (128, 256):
    checked_report(examples / "chi-squared.circ", bits, "--scheme=bfv")
    checked_report(examples / "logistic.circ", bits)
assert reports["digits"]["lanes"] == 1 and not reports["digits"]["rotation_keys"]
assert reports["digits"]["relinearizations"] == 10  # One for each score, not each of 16 squares.
packed = checked_report(examples / "digits.circ", 128, "--batch=1")
assert packed["lanes"] == 64 and len(packed["rotation_keys"]) <= 2 * math.isqrt(64)
assert packed["input_bytes"] < reports["digits"]["input_bytes"] / 16
statistics = reports["statistics"]
assert (
    statistics["slots"] < 100_000 and 2 ** len(statistics["rotation_keys"]) == statistics["slots"]
)
