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

from ringsmith._errors import BadInput, NoResource, error_for
from ringsmith._files import PathLike, atomic_file
from ringsmith._models import ModelProgram, export, features_of, is_model
from ringsmith._program import Device, Program
from ringsmith._rows import Rows, encode, row_labeller

# Where a wheel has it.
COMPILER = Path(__file__).parent / "_tools/bin/ringsmith"
_LIBRARY = "libcircuit.so"


def compile(
    path: object,
    *more: PathLike,
    calibrate: "Rows | None" = None,
    within: float | None = None,
    ranges: Mapping[str, tuple[float, float]] | None = None,
    outputs: Sequence[str] = (),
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
    """Compiles a circuit or a model, unless the cache has it as it is now.

    `path` is a file, the text of one, an `onnx.ModelProto`, a fitted scikit-learn estimator or
    pipeline, or a `torch.nn.Module`. The other arguments are the flags of `ringsmith compile`, and
    `options` holds any others.
    `more` and `include_dirs` are Verilog's further files and its folders for `-I`.
    """
    is_file = isinstance(path, os.PathLike) or (isinstance(path, str) and not _is_text(path))
    names = getattr(path, "feature_names_in_", None)
    samples = features_of(calibrate, names) if is_model(path) else calibrate
    if isinstance(samples, str | os.PathLike):
        options, samples = [f"--calibrate={os.path.abspath(samples)}", *options], None
    values = {
        "within": within,
        "batch": batch,
        "scheme": scheme,
        "security": security,
        "ring": ring,
        "spare-depth": spare_depth,
        "parameters-from": parameters_from and os.path.abspath(parameters_from),
    }
    arguments = [
        os.path.abspath(path) if isinstance(path, str | os.PathLike) and is_file else "-",
        *map(os.path.abspath, more),
        *(f"--range={name}={low}:{high}" for name, (low, high) in (ranges or {}).items()),
        *(f"--outputs={name}" for name in ([outputs] if isinstance(outputs, str) else outputs)),
        *(f"-I{os.path.abspath(folder)}" for folder in include_dirs),
        *(f"--{flag}={value}" for flag, value in values.items() if value is not None),
        *(flag for flag, is_set in (("--insecure", insecure), ("--client", client)) if is_set),
        *(f"-D{name}={value}" for name, value in (defines or {}).items()),
        *options,
    ]
    source = b"" if is_file else path.encode() if isinstance(path, str) else export(path, samples)
    try:
        library = _library_for(
            arguments, source, None if samples is None else encode(samples, None)
        )
    except BadInput as failure:
        raise BadInput(row_labeller(calibrate)(str(failure))) from None
    return ModelProgram(library, device, names) if is_model(path) else Program(library, device)


def _is_text(source: str) -> bool:
    """Every circuit has a brace, a semicolon or a line break, which few names of files do."""
    return not set("{;\n").isdisjoint(source) and not os.path.exists(source)


def _find_compiler() -> Path:
    name = os.environ.get("RINGSMITH_COMPILER", "ringsmith")  # `ringsmith serve` names itself.
    found = COMPILER if COMPILER.exists() else shutil.which(name)
    if found is None:
        raise NoResource("this package has no compiler, and `ringsmith` is not on the PATH")
    return Path(found).resolve()


def compiler_environment() -> dict[str, str]:
    """A wheel's compiler runs `serve` with this interpreter."""
    return (
        {**os.environ, "RINGSMITH_PYTHON": sys.executable} if COMPILER.exists() else {**os.environ}
    )


def _digest_files(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _read_sources(depfile: Path, cache: Path) -> list[Path]:
    """Undoes the compiler's quoting for make, and leaves out what lay in the cache for a while."""
    rule = os.fsdecode(depfile.read_bytes()).replace("$(strip =)", "=").replace("$$", "$")
    _, *words = re.findall(r"(?:\\.|[^ \n])+", rule)

    def unquote(match: re.Match[str]) -> str:
        return match[1][: len(match[1]) // (4 if match[2] == ";" else 2)] + match[2]

    paths = (Path(re.sub(r"(\\+)([ \t#:;*?\[|])", unquote, word)) for word in words)
    return [path for path in paths if not path.is_relative_to(cache)]


def _library_for(arguments: list[str], source: bytes, samples: bytes | None) -> Path:
    """The cache has a folder for each command, with a library for each state of its sources.

    `source` is the standard input. It and the sample rows are not kept.
    """
    compiler = _find_compiler()
    tools = [compiler, *sorted((compiler.parents[1] / "lib/ringsmith").rglob("*_runtime.a"))]
    given = [None if data is None else hashlib.sha256(data).digest() for data in (source, samples)]
    command = repr(
        (arguments, given, os.getcwd(), [(tool, tool.stat().st_mtime_ns) for tool in tools])
    )
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ringsmith/programs")
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)  # A library holds its circuit's weights.
    folder = cache / hashlib.sha256(command.encode()).hexdigest()
    depfile = folder / "sources.d"
    try:
        digest = _digest_files(_read_sources(depfile, cache))
        if (library := folder / f"{_LIBRARY}.{digest}").exists():
            return library
    except FileNotFoundError:
        pass

    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        made, listed = Path(scratch, _LIBRARY), Path(scratch, depfile.name)
        if samples is not None:
            Path(scratch, "calibrate").write_bytes(samples)
            arguments = [*arguments, f"--calibrate={scratch}/calibrate"]
        started = time.time_ns()
        result = subprocess.run(
            [compiler, "compile", *arguments, "--shared", "-o", made, "--depfile", listed],
            env=compiler_environment(),
            input=source,
            capture_output=True,
            check=False,
        )
        if result.returncode != 0:
            message = result.stderr.decode(errors="replace").replace(f"{scratch}/", "")
            raise error_for(result.returncode, message)
        sources = _read_sources(listed, cache)
        digest = _digest_files(sources)
        if any(started < each.stat().st_mtime_ns <= time.time_ns() for each in sources):
            digest += (
                f"-{started}"  # It was edited meanwhile, so this library is never found again.
            )
        folder.mkdir(exist_ok=True)
        with atomic_file(depfile, replaces=True) as file:
            file.write(listed.read_bytes())
        return made.replace(folder / f"{_LIBRARY}.{digest}")
