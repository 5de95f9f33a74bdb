"""Fails if a source includes a header from a layer that it may not use. Every build runs this."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each layer may use itself, those that it names, and all that they may use.
USES: dict[str, list[str]] = {
    "llvm": [],
    "mlir": ["llvm"],
    "runtime/common": [],
    "runtime/common/process": ["runtime/common", "llvm"],
    "runtime/device": ["runtime/common"],
    "runtime/ring": ["runtime/device"],
    "runtime/rlwe": ["runtime/ring"],
    "runtime/schemes": ["runtime/rlwe"],
    "runtime/program": ["runtime/schemes"],
    "dialects": ["runtime/common", "mlir"],
    "frontend": ["dialects", "runtime/common/process"],
    "passes/Model": ["runtime/common", "llvm"],
    "passes/PassOptions.td": ["mlir"],
    "passes/Circuit": ["passes/Model", "passes/PassOptions.td", "dialects"],
    "passes/FHE": ["passes/Model", "passes/PassOptions.td", "dialects"],
    "passes/Gates": ["passes/FHE"],
    "passes/Exec": ["passes/FHE"],
    "passes/Select": ["passes/Circuit", "passes/Gates", "passes/Exec"],
    "passes/Codegen": ["passes/Gates", "passes/Exec", "runtime/common/process"],
    "passes": ["passes/Select", "passes/Codegen"],
    "tools": ["passes", "frontend"],
}
SUFFIXES = {".h", ".c", ".cpp", ".cu", ".cuh", ".td", ".y", ".l"}
INCLUDE = re.compile(r'\s*#?\s*include\s*["<]([^">]+)')


def layer_of(path: str) -> str | None:
    return max(
        (layer for layer in USES if f"{path}/".startswith(f"{layer}/")), key=len, default=None
    )


def usable_from(layer: str) -> set[str]:
    return {layer}.union(*map(usable_from, USES[layer]))


def find_faults(root: Path) -> Iterator[str]:
    for folder in sorted({layer.partition("/")[0] for layer in USES}):
        for file in sorted((root / folder).rglob("*")):
            if file.suffix not in SUFFIXES:
                continue
            name = file.relative_to(root).as_posix()
            layer = layer_of(name)
            if layer is None:
                yield f"{name}: error: this file is in no layer"
                continue
            usable = usable_from(layer)
            for number, line in enumerate(file.read_text("utf-8").splitlines(), 1):
                if not (found := INCLUDE.match(line)):
                    continue
                if ".." in found[1].split("/"):
                    yield f"{name}:{number}: error: name {found[1]} from the project's root"
                elif (used := layer_of(found[1])) and used not in usable:
                    yield f"{name}:{number}: error: the layer {layer} may not include {found[1]}"


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(sys.argv[1]))) or None)
