"""Runs the `ringsmith` that is on the PATH."""

import re
import subprocess
from pathlib import Path


def ringsmith(*arguments: str | Path) -> str:
    """Its standard output; a failure carries the command and its standard error."""
    command = ["ringsmith", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(command)}: status {done.returncode}\n{done.stderr}")
    return done.stdout


def least_memory_limit(circuit: Path, *flags: str) -> str:
    """The limit that the compiler names when it refuses a limit of one byte."""
    try:
        ringsmith("compile", circuit, *flags, "--memory-limit", "1", "--report", "-")
    except RuntimeError as refusal:
        if least := re.search(r"the least that would do is --memory-limit (\S+)", str(refusal)):
            return least[1]
        raise
    raise RuntimeError(f"{circuit} was said to fit in one byte")
