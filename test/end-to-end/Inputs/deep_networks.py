"""Runs networks that need bootstraps or calibration: deep_networks.py FOLDER CASE [FLAG...]"""

import json
import random
import re
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

from compare_rows import compare_rows
from compiler import ringsmith
from networks import Layer, evaluate, format_rows, random_layers, write_network, write_tanh_network

folder, case, *flags = sys.argv[1:]
Path(folder).mkdir(parents=True, exist_ok=True)
circuit = Path(folder) / f"{case}.circ"
program, samples = circuit.with_suffix(""), circuit.with_suffix(".csv")
WITHIN = Fraction("0.01")


def build(*more):
    return json.loads(ringsmith("compile", circuit, *flags, *more, "-o", program, "--report", "-"))


def try_compiling(*arguments):
    command = ["ringsmith", "compile", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def run(text):
    command = [program, "run", "--input", "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def check_samples():
    done = run(samples.read_text())
    assert done.returncode == 0, done.stderr
    compare_rows(circuit.with_suffix(".expected.csv").read_text(), done.stdout, WITHIN)


def proved():
    write_tanh_network(circuit, depth=8, width=3, rows=20)
    assert build()["precision"] == "proved"
    check_samples()


def tanh():
    write_tanh_network(circuit, depth=20, width=8, rows=100)
    report = build("--calibrate", samples)
    assert report["precision"] == "measured"
    assert report["ckks_bootstraps"] > 0
    check_samples()


def sparse():
    """Few rows leave room for the lanes to repeat."""
    write_tanh_network(circuit, depth=20, width=8, rows=100)
    schedule = ringsmith("compile", circuit, *flags, "--calibrate", samples, "--emit", "fhe")
    assert re.search(r"bootstrap = <[^>]*period = 32>", schedule)
    resumed = circuit.with_suffix(".mlir")
    resumed.write_text(schedule)
    ringsmith("compile", resumed, "--insecure", "-o", program)
    for file in (samples, circuit.with_suffix(".expected.csv")):
        file.write_text("".join(file.read_text().splitlines(keepends=True)[:5]))
    check_samples()
    resumed.write_text(re.sub(r"period = \d+ : i32, ", "", schedule))
    refused = try_compiling(resumed, "--insecure", "-o", program)
    assert "the program's values repeat only after 1024" in refused.stderr, refused.stderr
    keys = Path(folder) / "sparse-keys"
    shutil.rmtree(keys, ignore_errors=True)
    subprocess.run([program, "keygen", "--keys", keys], check=True)
    write_tanh_network(circuit, depth=20, width=8, rows=100)
    fitted = ["--calibrate", samples, "--parameters-from", keys / "public.key", "-o", program]
    refused = try_compiling(circuit, "--insecure", "--batch", "100", *fitted)
    assert "their keys bootstrap 32 slots" in refused.stderr, refused.stderr


def cancer():
    from sklearn.datasets import load_breast_cancer  # noqa: PLC0415
    from sklearn.neural_network import MLPClassifier  # noqa: PLC0415

    rows, labels = load_breast_cancer(return_X_y=True)
    rows = ((rows - rows.mean(axis=0)) / rows.std(axis=0)).round(4)
    model = MLPClassifier((32, 16, 8), max_iter=1000, random_state=0).fit(rows, labels)
    parts = zip(model.coefs_, model.intercepts_, ["relu"] * 3 + ["sigmoid"], strict=True)
    write_network(
        circuit, [Layer(w.T.tolist(), b.tolist(), name) for w, b, name in parts], 13, rows.tolist()
    )
    circuit.with_suffix(".expected.csv").write_text(
        format_rows("y", model.predict_proba(rows)[:, 1:].tolist())
    )
    assert build("--calibrate", samples)["precision"] == "measured"
    check_samples()


def breaches():
    """Each layer has an input of its own, which pushes it out of its range."""
    rng = random.Random(1)
    names, width = ["relu", "tanh", "gelu", "silu"], 2
    layers = random_layers(rng, width, names)
    steps = "".join(
        f"  h = {layer.activation}({layer.weights} @ h + {layer.biases} + x[{i}] * [1, 0]);\n"
        for i, layer in enumerate(layers)
    )
    circuit.write_text(
        f"circuit net(secret x: real<-1000, 1000>[{len(names)}])"
        f" -> (y: real[{width}] within 0.01) {{\n"
        f"  var h: real[{width}] = [x[0], x[1]] / 1000;\n{steps}  return h;\n}}\n"
    )

    def reference(x):
        h = [x[0] / 1000, x[1] / 1000]
        for push, layer in zip(x, layers, strict=True):
            h = evaluate(
                [Layer(layer.weights, [layer.biases[0] + push, layer.biases[1]], layer.activation)],
                h,
            )
        return h

    rows = [[round(rng.uniform(-1, 1), 3) for _ in names] for _ in range(200)]
    samples.write_text(format_rows("x", rows))
    build("--calibrate", samples)
    outcomes = []
    for layer in range(len(names)):
        # The search closes in on the least push that is refused, where a wrong value would hide.
        accepted, refused, push, sign = 1.0, 1000.0, 1000.0, rng.choice([-1, 1])
        for _ in range(7):
            batch = [list(row) for row in rows[:3]]
            batch[1][layer] = sign * push
            done = run(format_rows("x", batch))
            outcomes.append(done.returncode)
            if done.returncode == 0:
                compare_rows(
                    format_rows("y", [reference(row) for row in batch]), done.stdout, WITHIN
                )
                accepted = push
            else:
                assert (done.returncode, done.stdout) == (1, ""), done
                assert "rows 1 to 3" in done.stderr and "--calibrate" in done.stderr, done.stderr
                refused = push
            push = round((accepted * min(refused, 16)) ** 0.5, 3)
    assert min(outcomes.count(0), outcomes.count(1)) >= len(names), outcomes


{"proved": proved, "tanh": tanh, "sparse": sparse, "cancer": cancer, "breaches": breaches}[case]()
