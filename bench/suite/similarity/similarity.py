#!/usr/bin/env python3
"""Each stage of the harness but the timed one is a link to this file, and gets a size's number."""

import logging
import os
import select
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import numpy.typing as npt

import ringsmith

# The name of each size, and the length of its records.
INSTANCES = [("toy", 128), ("small", 128), ("medium", 256)]
GIANT_STEPS = 4  # As in count.circ.
BYTES_TO_ENCRYPT = 8 * 10**9  # The memory that the largest batch takes.


def to_rows(records: npt.NDArray[np.float32], matrices: int) -> npt.NDArray[np.float32]:
    """Those of count.circ. Zeros, which match no query, fill the last."""
    count, size = records.shape
    padded = np.pad(records, [(0, -count % (matrices * size)), (0, 0)])
    diagonal, lane = np.indices((size, size))
    baby = diagonal % (size // GIANT_STEPS)
    rows = padded.reshape(-1, matrices, size, size)
    return rows[..., (lane - diagonal + baby) % size, (lane + baby) % size]


class Stages:
    def __init__(self, name: str, size: int) -> None:
        self.program = ringsmith.Program(f"submission/programs/libcount{size}.so")
        self.dataset = Path("datasets", name)
        self.io = Path("io", name)
        self.secret_key = self.io / "secret_key/secret.key"
        self.eval_key = self.io / "keys/eval.key"
        self.upload = self.io / "ciphertexts_upload"
        self.query = self.upload / "query.bin"
        self.result = self.io / "ciphertexts_download/results.bin"
        self.server = self.io / "server"

    def client_key_generation(self) -> None:
        for file in (self.secret_key, self.eval_key, self.query, self.result):
            file.parent.mkdir()
        keys = self.program.keygen()
        keys.secret.save(self.secret_key)
        keys.eval.save(self.eval_key)

    def client_encode_encrypt_db(self) -> None:
        """A file for each batch, so that no process holds them all."""
        matrices, size, _ = self.program.info["inputs"][1]["shape"]
        records = np.fromfile(self.dataset / "db.bin", np.float32).reshape(-1, size)
        step = self.program.info["slots"] * matrices * size

        def encrypt(first: int) -> None:
            key = ringsmith.Key.load(self.secret_key)  # Calls on one key would take turns.
            rows = {"matrices": to_rows(records[first:][:step], matrices)}
            batch = self.program.encrypt(key, rows, ports=rows)
            (self.upload / f"records-{first}.ct").write_bytes(batch)

        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        threads = min(len(os.sched_getaffinity(0)), max(memory // BYTES_TO_ENCRYPT, 1))
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(encrypt, range(0, len(records), step)))

    def server_preprocess_dataset(self) -> None:
        """Leaves a server behind, which has the key and the records on its device."""
        harness = os.getppid()
        self.server.mkdir()
        os.mkfifo(self.server / "requests")
        os.mkfifo(self.server / "replies")
        waiting, ready = os.pipe()
        if os.fork() == 0:
            self._serve(harness, ready)
        else:
            os.close(ready)
            if not os.read(waiting, 1):
                sys.exit("the server did not start")

    def _serve(self, harness: int, ready: int) -> None:
        """Answers request.sh for as long as the harness runs."""
        key = ringsmith.Key.load(self.eval_key)
        files = self.upload.glob("records-*.ct")
        records = [self.program.keep(key, file.read_bytes()) for file in files]
        requests = os.open(self.server / "requests", os.O_RDWR)
        replies = os.open(self.server / "replies", os.O_RDWR)
        (self.server / "pid").write_text(f"{os.getpid()}\n")
        os.write(ready, b"\n")
        while Path(f"/proc/{harness}").exists():
            if select.select([requests], [], [], 0.5)[0]:
                os.read(requests, 1)
                self.result.write_bytes(self.program.eval(key, self.query.read_bytes(), *records))
                os.write(replies, b"\n")

    def client_encode_encrypt_query(self) -> None:
        rows = {"query": np.fromfile(self.dataset / "query.bin", np.float32)}
        key = ringsmith.Key.load(self.secret_key)
        self.query.write_bytes(self.program.encrypt(key, rows, ports=rows))

    def client_decrypt_decode(self) -> None:
        results = self.program.decrypt(
            ringsmith.Key.load(self.secret_key), self.result.read_bytes()
        )
        np.rint(results["matches"]).astype(np.int_).tofile(self.io / "results.bin")


if __name__ == "__main__":
    if "--count_only" not in sys.argv or int(sys.argv[1]) >= len(INSTANCES):
        sys.exit("this submission takes only --count_only, and the sizes 0 to 2")
    logging.basicConfig(level=logging.INFO, format="note: %(message)s")  # It names the device.
    getattr(Stages(*INSTANCES[int(sys.argv[1])]), Path(sys.argv[0]).name)()
