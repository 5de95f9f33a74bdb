"""Turns the wheel that pip has built into one for manylinux_2_28, which auditwheel checks.

The wheel carries its own libstdc++. But auditwheel takes every version that is asked of a
libstdc++ to be asked of the system's. So the versions that manylinux_2_28 lacks are dropped from
the requests, and the loader binds those symbols to their default versions in the carried library.

usage: manylinux.py WHEEL FOLDER
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import lief

PLATFORM = "manylinux_2_28_x86_64"
NEWEST = {"GLIBCXX": (3, 4, 24), "CXXABI": (1, 3, 11)}


def is_too_new(version: str) -> bool:
    family, _, number = version.partition("_")
    return tuple(map(int, number.split("."))) > NEWEST[family]


def drop_new_versions(file: Path) -> None:
    binary = lief.ELF.parse(file)
    requirement = binary and binary.find_version_requirement("libstdc++.so.6")
    if not binary or not requirement:
        return
    new = [each.name for each in requirement.get_auxiliary_symbols() if is_too_new(str(each.name))]
    if not new:
        return
    for symbol in binary.symbols_version:
        if (asked := symbol.symbol_version_auxiliary) and asked.name in new:
            symbol.as_global()
    for version in new:
        requirement.remove_aux_requirement(str(version))
    binary.write(file)


def run(*command: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *command], check=True)


def main() -> None:
    wheel, folder = sys.argv[1:]
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        run("wheel", "unpack", wheel, "--dest", scratch)
        [tree] = scratch.iterdir()
        for pattern in ("bin/*", "lib/ringsmith/bin/*", "lib/ringsmith/lib/*.so*"):
            for file in tree.glob(f"ringsmith/_tools/{pattern}"):
                drop_new_versions(file)
        run("wheel", "pack", tree, "--dest-dir", scratch)
        [packed] = scratch.glob("*.whl")
        run("auditwheel", "repair", "--only-plat", "--plat", PLATFORM, "-w", folder, packed)


if __name__ == "__main__":
    main()
