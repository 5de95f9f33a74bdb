"""Checks --link and --minimize size against the reports of named schemes and rings."""

import json
import subprocess
import sys
import tempfile


def report(circuit, *flags):
    command = ["ringsmith", "compile", circuit, "--report", "-", *flags]
    command += [] if "-O2" in flags else ["-O1"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def size(found):
    return found["input_bytes"] + found["output_bytes"]


def seconds(found, rate):
    return found["predicted_seconds"] + 8 * size(found) / rate


examples = sys.argv[1]

# Eight transfers are evaluated sooner under BGV, but their files are a hundred times as large.
transfer = (f"{examples}/transfer.circ", "--batch", "8")
rivals = [report(*transfer, "--scheme", scheme) for scheme in ("bgv", "tfhe")]
winners = set()
for link, rate in (("100Mbit", 1e8), ("100Gbit", 1e11), ("1000Tbit/s", 1e15)):
    best = min(rivals, key=lambda each, rate=rate: seconds(each, rate))["scheme"]
    assert report(*transfer, "--link", link)["scheme"] == best, link
    winners.add(best)
assert winners == {"bgv", "tfhe"}
assert report(*transfer) == report(*transfer, "--link", "100Gbit")

# A limit on memory takes away the set that packs its results, or all of TFHE.
add = f"{examples}/../bench/words/add.circ"
for limit in ("300MB", "80MB"):
    flags = (add, "--batch", "2048", "--minimize", "size", "--memory-limit", limit)
    assert size(report(*flags)) <= size(report(*flags, "--scheme", "bgv")), limit

# TFHE is as fast when its bytes choose it as when it is named.
flags = (add, "-O2", "--batch", "1024")
chosen, named = report(*flags, "--minimize", "size"), report(*flags, "--scheme", "tfhe")
assert (chosen["scheme"], chosen["bootstraps"]) == ("tfhe", named["bootstraps"])

# Products of small integers need no comparison, and are still smallest as bits.
with tempfile.NamedTemporaryFile("w", suffix=".circ") as source:
    source.write("circuit c(secret a: int<0, 3>) -> (y: integer) { return a ** 6; }")
    source.flush()
    assert report(source.name, "--batch=1", "--minimize", "size")["scheme"] == "tfhe"
    assert report(source.name, "--batch=1")["scheme"] != "tfhe"

assert report(*transfer, "--link", "0.0005Tbit") == report(*transfer, "--link", "500Mbit")

# No named choice has fewer bytes, and the fastest has more.
for circuit, named in (
    (("transfer", "--batch", "4", "--scheme=bgv"), ("--ring=23311", "--ring=43691")),
    (("chi-squared", "--batch", "20000"), ("--scheme=bgv", "--scheme=bfv", "--ring=32768")),
    (("digits", "--batch", "600"), ("--disable=packing", "--ring=131072")),
):
    flags = (f"{examples}/{circuit[0]}.circ", *circuit[1:])
    least = report(*flags, "--minimize", "size")
    assert least["security_bits"] >= 128
    assert all(size(least) <= size(report(*flags, each)) for each in named), circuit
    assert size(least) < size(report(*flags, "--link", "1000Tbit")), circuit
