"""Runs the compiler, and keeps what it makes."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ringsmith._errors import NoResource, error_for
from ringsmith._files import PathLike, atomic_file
from ringsmith._program import Device, Program

# Where a wheel has it.
COMPILER = Path(__file__).parent / "_tools/bin/ringsmith"
_LIBRARY = "libcircuit.so"


def compile(
    path: PathLike,
    *more: PathLike,
    batch: int | None = None,
    scheme: str | None = None,
    security: int | None = None,
    ring: int | str | None = None,
    insecure: bool = False,
    client: bool = False,
    parameters_from: PathLike | None = None,
    spare_depth: int | str | None = None,
    defines: Mapping[str, object] | None = None,
    include_dirs: Sequence[PathLike] = (),
    options: Sequence[str] = (),
    device: Device = "auto",
) -> Program:
    """Compiles a circuit's file, unless the cache has it as it is now.

    The arguments are the flags of `ringsmith compile`, and `options` holds any others.
    `more` and `include_dirs` are Verilog's further files and its folders for `-I`.
    """
    values = {
        "batch": batch,
        "scheme": scheme,
        "security": security,
        "ring": ring,
        "spare-depth": spare_depth,
        "parameters-from": parameters_from and os.path.abspath(parameters_from),
    }
    arguments = [
        *(os.path.abspath(source) for source in (path, *more)),
        *(f"-I{os.path.abspath(folder)}" for folder in include_dirs),
        *(f"--{flag}={value}" for flag, value in values.items() if value is not None),
        *(flag for flag, is_set in (("--insecure", insecure), ("--client", client)) if is_set),
        *(f"-D{name}={value}" for name, value in (defines or {}).items()),
        *options,
    ]
    return Program(_library_for(arguments), device)


def _find_compiler() -> Path:
    name = os.environ.get("RINGSMITH_COMPILER", "ringsmith")  # `ringsmith serve` names itself.
    found = COMPILER if COMPILER.exists() else shutil.which(name)
    if found is None:
        raise NoResource("this package has no compiler, and `ringsmith` is not on the PATH")
    return Path(found).resolve()


def compiler_environment() -> dict[str, str]:
    """A wheel's compiler has no Yosys of its own, and runs the one that this interpreter has."""
    return (
        {**os.environ, "RINGSMITH_PYTHON": sys.executable} if COMPILER.exists() else {**os.environ}
    )


def _digest_files(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _read_sources(depfile: Path) -> list[Path]:
    """Undoes the compiler's quoting for make."""
    rule = os.fsdecode(depfile.read_bytes()).replace("$(strip =)", "=").replace("$$", "$")
    _, *words = re.findall(r"(?:\\.|[^ \n])+", rule)

    def unquote(match: re.Match[str]) -> str:
        return match[1][: len(match[1]) // (4 if match[2] == ";" else 2)] + match[2]

    return [Path(re.sub(r"(\\+)([ \t#:;*?\[|])", unquote, word)) for word in words]


def _library_for(arguments: list[str]) -> Path:
    """The cache has a folder for each command, with a library for each state of its sources."""
    compiler = _find_compiler()
    tools = [compiler, *sorted((compiler.parents[1] / "lib/ringsmith").rglob("*_runtime.a"))]
    command = repr((arguments, os.getcwd(), [(tool, tool.stat().st_mtime_ns) for tool in tools]))
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ringsmith/programs")
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)  # A library holds its circuit's weights.
    folder = cache / hashlib.sha256(command.encode()).hexdigest()
    depfile = folder / "sources.d"
    try:
        if (library := folder / f"{_LIBRARY}.{_digest_files(_read_sources(depfile))}").exists():
            return library
    except FileNotFoundError:
        pass

    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        made, listed = Path(scratch, _LIBRARY), Path(scratch, depfile.name)
        started = time.time_ns()
        result = subprocess.run(
            [compiler, "compile", *arguments, "--shared", "-o", made, "--depfile", listed],
            env=compiler_environment(),
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        if result.returncode != 0:
            raise error_for(result.returncode, result.stderr)
        sources = _read_sources(listed)
        digest = _digest_files(sources)
        if any(started < source.stat().st_mtime_ns <= time.time_ns() for source in sources):
            digest += (
                f"-{started}"  # It was edited meanwhile, so this library is never found again.
            )
        folder.mkdir(exist_ok=True)
        with atomic_file(depfile, replaces=True) as file:
            file.write(listed.read_bytes())
        return made.replace(folder / f"{_LIBRARY}.{digest}")
