"""What `ringsmith.ray` adds to each batch, on a local cluster with one worker on the CPU.

The circuit only adds, so that nearly all of the time is spent moving ciphertexts. The same file
also goes through one process, and the results of both are checked. Prints Markdown.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import ray

import ringsmith
import ringsmith.ray

BATCHES = 24
CIRCUIT = """const WIDTH = 1;
circuit parity(secret x: bits<16>[WIDTH]) -> (y: bit) {
  var y: bit = 0;
  for b in x as bit[16 * WIDTH] { y = y ^ b; }
  return y;
}"""


def measure(folder: Path, width: int) -> str:
    program = ringsmith.compile(folder / "c.circ", defines={"WIDTH": width}, device="cpu")
    x = np.random.default_rng(1).integers(0, 2**16, (BATCHES * program.info["slots"], width))
    keys = program.keygen()
    inputs = program.encrypt(keys.public, {"x": x})
    (folder / "in.ct").write_bytes(inputs)
    program.eval(keys.eval, inputs)
    start = time.perf_counter()
    expected = program.eval(keys.eval, inputs)
    alone = (time.perf_counter() - start) / BATCHES

    moments: list[tuple[float, float]] = []
    ringsmith.ray.evaluate(
        program,
        keys.eval,
        folder / "in.ct",
        folder / "out.ct",
        progress=lambda *_: moments.append((time.perf_counter(), time.process_time())),
    )
    parities = [int(word).bit_count() % 2 for word in np.bitwise_xor.reduce(x, axis=1)]
    for result in (expected, (folder / "out.ct").read_bytes()):
        assert np.array_equal(program.decrypt(keys.secret, result)["y"], parities)
    # A worker has two batches under way, so they may finish in pairs.
    spread, caller = np.median(np.diff(moments[::2], axis=0), axis=0) / 2
    times = (f"{seconds * 1e3:.1f}" for seconds in (alone, spread, spread - alone, caller))
    return f"| {len(inputs) / BATCHES / 1e6:.2f} | {' | '.join(times)} |"


def main() -> None:
    ray.init(address="local", num_gpus=0, include_dashboard=False)
    print("| MB in a batch | One process, ms | Through Ray, ms | Overhead, ms | Caller's CPU, ms |")
    print("| ---: | ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "c.circ").write_text(CIRCUIT)
        for width in (1, 8, 32):
            print(measure(Path(folder), width))


if __name__ == "__main__":
    main()
