import subprocess

import numpy as np
import pytest


class Command:
    """Runs `ringsmith` in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, program="ringsmith", status=0, **options):
        done = subprocess.run(
            [program, *map(str, arguments)], cwd=self.folder, capture_output=True, **options
        )
        assert done.returncode == status, done.stderr.decode(errors="replace")
        return (done.stderr if status else done.stdout).decode()

    def write(self, name, data):
        (self.folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return name

    def load(self, name):
        return np.load(self.folder / name, allow_pickle=False)

    def evaluate(self, command, circuit, rows, *options):
        """`command` is `simulate` or `run`. The rows are in `rows.npz`, for `--calibrate` too."""
        np.savez(self.folder / "rows.npz", **rows)
        self(command, circuit, "--input=rows.npz", "--output=results.npz", *options)
        return dict(self.load("results.npz"))


@pytest.fixture
def ringsmith(tmp_path):
    return Command(tmp_path)
