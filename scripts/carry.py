"""Copies LLD, a Python for Yosys, and every library but glibc into an installed tree.

usage: carry.py TOOLCHAIN PREFIX TOOL...
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# What Python needs to start, and to import Yosys.
PYTHON_MODULES = "collections/* encodings/* enum functools keyword operator os reprlib types"


def find_libraries(toolchain: Path, program: Path) -> dict[str, Path]:
    """The files of the toolchain that a program loads, by the names that it asks for."""
    environment = os.environ | {"LD_LIBRARY_PATH": str(toolchain / "lib")}
    listing = subprocess.check_output(["ldd", program], env=environment, text=True)
    paths = {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (/.*) \(", listing)}
    return {name: path for name, path in paths.items() if path.is_relative_to(toolchain)}


def main() -> None:
    toolchain, prefix = (Path(argument).resolve() for argument in sys.argv[1:3])
    folder = prefix / "lib/ringsmith"
    tools = [prefix / "bin" / name for name in sys.argv[3:]]
    copies = {folder / "bin" / name: toolchain / "bin" / name for name in ("ld.lld", "python")}
    for program in [*tools, *copies.values(), folder / "yosys/pyosys/libyosys.so"]:
        for name, path in find_libraries(toolchain, program).items():
            copies[folder / "lib" / name] = path
    for tool in tools:
        # This drops the toolchain's folder. An RPATH, unlike a RUNPATH, comes before an
        # LD_LIBRARY_PATH, which may hold an older libstdc++.
        rpath = ["--force-rpath", "--set-rpath", "$ORIGIN/../lib/ringsmith/lib"]
        subprocess.run([toolchain / "bin/patchelf", *rpath, tool], check=True)

    for copy, original in copies.items():
        copy.parent.mkdir(exist_ok=True)
        copy.unlink(missing_ok=True)
        subprocess.run([toolchain / "bin/llvm-strip", original, "-o", copy], check=True)
        copy.chmod(0o755)
    library = Path(os.__file__).parent  # This is the toolchain's Python.
    for pattern in PYTHON_MODULES.split():
        for module in library.glob(f"{pattern}.py"):
            copy = folder / "lib" / module.relative_to(library.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(module, copy)
    # Python warns without this folder, and a wheel holds no empty one.
    extensions = folder / "lib" / library.name / "lib-dynload"
    extensions.mkdir(exist_ok=True)
    (extensions / "empty").touch()

    carried = {str(path.resolve().relative_to(toolchain)) for path in copies.values()}
    for record in toolchain.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if not carried.isdisjoint(package["files"]):
            shutil.copy(toolchain / f"licenses/{package['name']}.txt", folder / "licenses")


if __name__ == "__main__":
    main()
