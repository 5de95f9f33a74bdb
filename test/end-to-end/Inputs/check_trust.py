"""Runs the program `p` of trust.test, with the folder `keys`, in trouble and on many rows."""

import contextlib
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

SECRET = 987_654_321
SLOTS = 2048
STEPS = [
    "encrypt --key keys/public.key --input rows.csv --output in.ct",
    "eval --key keys/eval.key --input in.ct --public rows.csv --output out.ct",
    "decrypt --key keys/secret.key --input out.ct --output out.csv",
    "run --input rows.csv --output run.csv",
]


def command(line: str) -> list[str]:
    return ["./p", *line.split(), "--device", "cpu"]


def write_rows(batches: int) -> None:
    with open("rows.csv", "w") as file:
        file.write("x[0],x[1],x[2],x[3],n[0],n[1],n[2],n[3]\n")
        file.writelines(f"{SECRET},{row},2,3,4,5,6,7\n" for row in range(batches * SLOTS))


def peak_kilobytes(line: str) -> int:
    """By way of `time`, as a child's account includes what it had before `exec`."""
    done = subprocess.run(["time", "-f", "%M", *command(line)], stderr=subprocess.PIPE, text=True)
    assert done.returncode == 0 and str(SECRET) not in done.stderr, done.stderr
    return int(done.stderr.split()[-1])


def check_memory() -> None:
    peaks = []
    for batches in (10, 100):
        write_rows(batches)
        peaks.append([peak_kilobytes(line) for line in STEPS])
        for name in ("out.csv", "run.csv"):
            last = Path(name).read_text().splitlines()[-1]
            assert last == f"{SECRET + 4},{batches * SLOTS + 4},8,10", last
    # Holding even the text of the rows would take 5,000 more.
    assert all(more < few + 3000 for few, more in zip(*peaks, strict=True)), peaks


def check_secrets() -> None:
    key = Path("keys/secret.key").read_bytes()[-4096:-4000]
    for name in ("keys/public.key", "keys/eval.key", "in.ct", "out.ct"):
        data = Path(name).read_bytes()
        assert key not in data and str(SECRET).encode() not in data, name
        assert SECRET.to_bytes(4, "little") * 2 not in data, name


def is_writing() -> bool:
    with contextlib.suppress(FileNotFoundError):
        return any(path.stat().st_size for path in Path().glob("*.partial-*"))
    return False


def interrupt(line: str, number: signal.Signals) -> None:
    """On a busy machine the command may finish first, and is then tried again."""
    output = Path(line.split()[-1])
    before = output.read_bytes()
    for _ in range(10):
        process = subprocess.Popen(
            command(line), preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        )
        while process.poll() is None and not is_writing():
            time.sleep(0.001)
        process.send_signal(signal.SIGSTOP)
        if process.returncode is None:
            os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        is_caught = is_writing()
        if is_caught:
            process.send_signal(number)
        process.send_signal(signal.SIGCONT)
        assert process.wait() == (-number if is_caught else 0)
        if is_caught:
            return
        output.write_bytes(before)
    raise AssertionError("it always ended before it could be interrupted")


def check_failures() -> None:
    for line in STEPS:
        output = Path(line.split()[-1])
        before = output.read_bytes()
        interrupt(line, signal.SIGINT)
        full = subprocess.run(
            command(line),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
            capture_output=True,
            text=True,
        )
        assert full.returncode == 3 and f"cannot write {output}" in full.stderr, full
        assert not list(Path().glob("*.partial-*"))
        interrupt(line, signal.SIGKILL)
        assert output.read_bytes() == before
        next(Path().glob("*.partial-*")).unlink()

    reading, writing = os.pipe()
    os.close(reading)
    assert subprocess.run(command(STEPS[0].replace("in.ct", "-")), stdout=writing).returncode != 0


def check_killed_compiler() -> None:
    """The program that `ringsmith run` starts ends with it, and so closes their standard error."""
    os.mkfifo("waiting.csv")
    line = "ringsmith run c.circ --ring 4096 --insecure --input waiting.csv --device cpu"
    process = subprocess.Popen(line.split(), stderr=subprocess.PIPE)
    with open("waiting.csv", "w"):
        process.kill()
        process.communicate(timeout=60)


check_memory()
check_secrets()
check_failures()
check_killed_compiler()
