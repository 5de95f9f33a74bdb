"""Writes a stub of a shared library: its name, its symbols and their versions, but no code.

What is linked against the stub runs with that library, or with any later one.

usage: stub_library.py TOOLS_FOLDER LIBRARY STUB
"""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path


def main() -> None:
    tools, library, stub = map(Path, sys.argv[1:])
    dump: list[str | Path] = [
        tools / "llvm-readobj",
        "--elf-output-style=JSON",
        "--dyn-symbols",
        library,
    ]
    versions = defaultdict(list)
    # Aliases such as `environ` and `__environ` must keep one address, or a program would copy each.
    places = defaultdict(list)
    for entry in json.loads(subprocess.check_output(dump))[0]["DynamicSymbols"]:
        symbol = entry["Symbol"]
        name, _, version = symbol["Name"]["Name"].partition("@@")
        if version not in ("", name, "GLIBC_PRIVATE"):
            versions[version].append(name)
            places[symbol["Type"]["Name"], symbol["Value"]].append((name, symbol["Size"]))

    assembly = []
    for (kind, _), symbols in places.items():
        is_data = kind == "Object"
        assembly.append(".bss\n.balign 32" if is_data else ".text")
        for name, size in symbols:
            assembly += [f".globl {name}", f".type {name}, @{'object' if is_data else 'function'}"]
            assembly += [f".size {name}, {size}", f"{name}:"]
        assembly.append(f".zero {max(size for _, size in symbols) if is_data else 1}")

    with tempfile.TemporaryDirectory() as folder:
        code, script = Path(folder, "stub.o"), Path(folder, "stub.map")
        script.write_text(
            "".join(
                f"{version} {{ {'; '.join(names)}; }};\n" for version, names in versions.items()
            )
        )
        subprocess.run(
            [tools / "as", "-o", code], input="\n".join([*assembly, ""]), text=True, check=True
        )
        flags = ["-shared", "-s", f"-soname={library.name}", f"--version-script={script}"]
        subprocess.run([tools / "ld.lld", *flags, code, "-o", stub], check=True)


if __name__ == "__main__":
    main()
