"""Runs clang-tidy on each C++ unit of a finished build, unless it has passed before as it is.

A pass is remembered under a digest of the file, all that it includes, its flags and the checks, so
every checkout on a machine shares the results.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CLANG = "clang++"
CLANG_TIDY = "clang-tidy"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ringsmith" / "tidy"


@dataclass(frozen=True)
class Unit:
    source: Path
    digest: str


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@functools.cache
def digest_file(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def read_dependencies(build: Path) -> dict[str, list[str]]:
    """The files that the compiler read for each object."""
    records = output_of("ninja", "-C", build, "-t", "deps").strip().split("\n\n")
    return {
        head.partition(": ")[0]: [line.strip() for line in lines]
        for head, *lines in map(str.splitlines, records)
    }


def list_units(build: Path) -> list[Unit]:
    dependencies = read_dependencies(build)
    settings = output_of(CLANG_TIDY, "--version") + (ROOT / ".clang-tidy").read_text()
    # One run checks every way in which a file is compiled, so they share a digest.
    digests: dict[Path, str] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        is_unit = source.parent.name == "Unity"
        if not is_unit and (source.suffix != ".cpp" or source.is_relative_to(build)):
            continue
        command = entry["command"]
        target = command.partition(" -o ")[2].partition(" ")[0]
        if target not in dependencies:
            sys.exit(f"{source} has not been built, so what it includes is unknown")
        digest = hashlib.sha256((settings + command.replace(str(ROOT), "")).encode())
        digest.update(digests.get(source, "").encode())
        for dependency in dependencies[target]:
            digest.update(digest_file(build / dependency))
        digests[source] = digest.hexdigest()
    return [Unit(source, digest) for source, digest in digests.items()]


def write_commands_for_clang(build: Path, folder: Path) -> None:
    """Clang cannot read the headers that GCC has precompiled, so it gets its own."""
    entries = json.loads((build / "compile_commands.json").read_text())
    precompiled = folder / "headers.pch"
    for entry in entries:
        command = entry["command"].replace(" -fpch-preprocess", "")
        if entry["file"].endswith("cmake_pch.hxx.cxx"):
            flags = shlex.split(command.partition(" -o ")[0])[1:]
            output_of(
                CLANG,
                *flags,
                "-c",
                "-w",
                "-fpch-instantiate-templates",
                "-o",
                precompiled,
                entry["file"],
            )
        entry["command"] = re.sub(
            r"-include \S*cmake_pch.hxx", f"-include-pch {precompiled}", command
        )
    (folder / "compile_commands.json").write_text(json.dumps(entries))


def check(commands: Path, unit: Unit) -> bool:
    result = subprocess.run(
        [CLANG_TIDY, "-p", commands, "--quiet", "--extra-arg=-Wno-error", unit.source],
        check=False,
        capture_output=True,
        text=True,
    )
    if result.returncode == 0:
        (CACHE / unit.digest).touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    build = arguments.build.resolve()

    CACHE.mkdir(parents=True, exist_ok=True)
    units = list_units(build)
    changed = [unit for unit in units if not (CACHE / unit.digest).exists()]
    print(f"clang-tidy: checking {len(changed)} of {len(units)} files", flush=True)
    if not changed:
        return 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.jobs) as pool:
        write_commands_for_clang(build, Path(folder))
        passed = list(pool.map(functools.partial(check, Path(folder)), changed))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
