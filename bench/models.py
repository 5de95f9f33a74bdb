"""Measures trained models, and holds their decrypted results to onnxruntime's.

`compile` needs `ringsmith` on the PATH, and the folder that train_models.py has filled. If that
also has resnet.onnx, resnet-samples.npy and resnet-rows.npy, they are measured too. `measure` needs
only that folder and a GPU.
"""

import argparse
import json
import os
import re
import subprocess
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime


class Case(NamedTuple):
    model: str
    batch: int
    within: float  # 0 for a label, which is exact.
    flags: tuple[str, ...] = ()


PIXELS = ("--range=input=0:1",)
CASES = {
    "resnet-1": Case("resnet", 1, 0.125),
    "resnet-24GB": Case("resnet", 1, 0.125, ("--memory-limit=24GB",)),
    "resnet-16": Case("resnet", 16, 0.125),
    "lenet-1": Case("lenet", 1, 0.1, PIXELS),
    "lenet-4096": Case("lenet", 4096, 0.1, PIXELS),
    "perceptron": Case("perceptron", 10000, 0.1, PIXELS),
    "trees": Case("trees", 66150, 0, ("--outputs=label", "--memory-limit=76GB")),
    "matrix": Case("matrix", 2048, 0.01),
    "matrices": Case("matrices", 2048, 0.01),
}
CHECKED_ROWS = 30


def compile_case(folder: Path, name: str, case: Case) -> dict[str, Any]:
    command = ["ringsmith", "compile", f"{case.model}.onnx", f"--batch={case.batch}", *case.flags]
    command += [f"--calibrate={case.model}-samples.npy", f"--within={case.within or 1}"]
    start = time.perf_counter()
    child = subprocess.Popen([*command, "-o", name, f"--report={name}.json"], cwd=folder)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"error: {name} does not compile")
    report = json.loads((folder / f"{name}.json").read_text())
    return {
        "seconds": round(time.perf_counter() - start, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "memory_bytes": usage.ru_maxrss * 1024,
        **{key: report[key] for key in ("lanes", "slots", "peak_bytes", "predicted_seconds")},
    }


def find_error(folder: Path, name: str, case: Case, device: str) -> float:
    """The greatest distance of a decrypted result from onnxruntime's."""
    rows = np.load(folder / f"{case.model}-rows.npy")[: max(CHECKED_ROWS, min(case.batch, 128))]
    np.save(folder / "checked.npy", rows)
    command = [
        f"./{name}",
        "run",
        f"--device={device}",
        "--input=checked.npy",
        "--output=found.npy",
    ]
    subprocess.run(command, cwd=folder, check=True)
    session = onnxruntime.InferenceSession(folder / f"{case.model}.onnx")
    port = session.get_inputs()[0].name
    expected = np.concatenate([session.run(None, {port: row[None]})[0] for row in rows])
    return float(np.abs(np.load(folder / "found.npy") - expected).max())


def measure_case(folder: Path, name: str, case: Case, device: str) -> dict[str, Any]:
    command = [
        f"./{name}",
        "bench",
        f"--device={device}",
        f"--input={case.model}-rows.npy",
        "--json",
    ]
    figures: dict[str, Any] = json.loads(subprocess.check_output(command, cwd=folder))
    error = find_error(folder, name, case, device)
    if error > case.within:
        raise SystemExit(f"error: {name} is {error} from onnxruntime")
    return figures | {"error_from_onnxruntime": error}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["compile", "measure"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--device", default="cuda")
    given = parser.parse_args()
    for name, case in CASES.items():
        if re.search(given.pattern, name) and (given.folder / f"{case.model}.onnx").exists():
            figures = (
                compile_case(given.folder, name, case)
                if given.step == "compile"
                else measure_case(given.folder, name, case, given.device)
            )
            print(name, json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
