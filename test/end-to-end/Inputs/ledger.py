"""Transfers in a row, each on the results of the last: ledger.py TRANSFER.circ COUNT RING."""

import random
import subprocess
import sys

ROWS = 2


def run(*command, text=""):
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def encrypt(path, **columns):
    lines = [columns, *zip(*columns.values(), strict=True)]
    text = "".join(",".join(map(str, line)) + "\n" for line in lines)
    files = ("--key", f"{ring}/secret.key", "--input", "-", "--output", path)
    run("./ledger", "encrypt", *files, "--ports", ",".join(columns), text=text)


circuit, count, ring = sys.argv[1], int(sys.argv[2]), sys.argv[3]
flags = ("--spare-depth", "unlimited", "--batch", str(ROWS), "--ring", ring, "--insecure")
run("ringsmith", "compile", circuit, *flags, "-o", "ledger")
run("./ledger", "keygen", "--keys", ring)
rng = random.Random(19)
payers, payees = ([rng.getrandbits(62) for _ in range(ROWS)] for _ in range(2))
encrypt("0.ct", **{"from": payers, "to": payees})
rename, refused = (), 0
for step in range(count):
    amounts = [rng.getrandbits(62) for _ in range(ROWS)]
    encrypt("amount.ct", amount=amounts)
    files = ("--input", f"{step % 2}.ct", "amount.ct", "--output", f"{1 - step % 2}.ct")
    run("./ledger", "eval", "--key", f"{ring}/eval.key", *files, *rename)
    moved = [amount if amount <= has else 0 for has, amount in zip(payers, amounts, strict=True)]
    refused += moved.count(0)
    left = [has - amount for has, amount in zip(payers, moved, strict=True)]
    received = [has + amount for has, amount in zip(payees, moved, strict=True)]
    payers, payees, rename = received, left, ("--rename", "new_from=to,new_to=from")

assert 0 < refused < count * ROWS, "some payments must bounce, and some go through"
found = run("./ledger", "decrypt", "--key", f"{ring}/secret.key", "--input", f"{count % 2}.ct")
balances = [tuple(int(cell, 16) for cell in line.split(",")) for line in found.split()[1:]]
assert balances == list(zip(payees, payers, strict=True)), found
