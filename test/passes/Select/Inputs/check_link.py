"""Checks --link and --minimize size against the reports of named schemes and rings."""

import json
import subprocess
import sys


def report(circuit, *flags):
    command = ["ringsmith", "compile", circuit, "-O1", "--report", "-", *flags]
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
