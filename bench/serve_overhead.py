"""What a request to `ringsmith serve` costs beyond its evaluation, over loopback.

It needs the package on the PYTHONPATH, and ringsmith on the PATH.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

import ringsmith

CIRCUIT = "circuit c(secret a: int<0, 9>[COUNT]) -> (y: int) { return sum(a); }"
FLAGS = ["--scheme=bgv", "--ring=16384", "--disable=packing"]


def timed(call: Callable[[], bytes]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def measure(folder: Path, device: Literal["cuda", "cpu"], count: int, repeats: int) -> None:
    source = folder / f"sum{count}.circ"
    source.write_text(CIRCUIT.replace("COUNT", str(count)))
    local = ringsmith.compile(source, options=FLAGS, device=device)
    command = ["ringsmith", "serve", str(source), "--port=0", f"--device={device}", *FLAGS]
    environment = os.environ | {"RINGSMITH_PYTHON": sys.executable}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            with ringsmith.connect(server.stdout.readline().strip()) as remote:
                keys = remote.keygen()
                values = np.random.default_rng(0).integers(0, 10, (3, count))
                data = remote.encrypt(keys.public, {"a": values})
                calls = [partial(each.eval, keys.eval, data) for each in (local, remote)]
                calls.append(partial(remote.eval, keys.eval, remote.upload(keys.eval, data)))
                for call in calls:
                    assert np.array_equal(remote.decrypt(keys.secret, call())["y"], values.sum(1))
                times = [[timed(call) for call in calls] for _ in range(repeats)]
        finally:
            server.terminate()
    alone, served, stored = (statistics.median(each) for each in zip(*times, strict=True))
    cells = (len(data) / 1e6, 1e3 * alone, 1e3 * served, 1e3 * (served - alone), 1e3 * stored)
    print("|", " | ".join(f"{cell:.1f}" for cell in cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    device = parser.parse_args().device
    print("| MB of input | One process, ms | Served, ms | Overhead, ms | Stored, ms |")
    print("| ---: " * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for count, repeats in ((6, 200), (1200, 7)):
            measure(Path(folder), device, count, repeats)


if __name__ == "__main__":
    main()
