"""The lit suite. Run one test with `lit -v build/test/PATH`.

Features for `REQUIRES:` lines: `shared` (the public circuits are in ../shared), `disassembler` (the
CUDA back end was built, and NVIDIA's are installed), `fuzzers` (`make fuzzers` has built them),
`packages` (the build's Python has those of scripts/python-requirements.txt), `full`
(RINGSMITH_TEST_FULL=1, as in `make test-full`).
"""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

import lit.formats

config: Any = globals()["config"]  # lit supplies it.

source = Path(config.ringsmith_source)
build = Path(config.ringsmith_build)
shared = source.parent / "shared"
toolchain = Path(config.toolchain)
tools = [build / "bin", toolchain / "bin", toolchain / "libexec/llvm"]
disassemblers = build / "disassembler/nvidia/cu13/bin"

config.name = "Ringsmith"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".circ", ".test"]
config.excludes = ["Inputs", "format-1", "format-2"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join(map(str, [*tools, disassemblers, os.environ["PATH"]]))
config.substitutions += [("%shared", str(shared)), ("%examples", str(source / "examples"))]
config.substitutions += [("%fuzz_build", f"{build}-fuzz"), ("%build", str(build))]
config.substitutions += [("%source", str(source)), ("%venv", str(build / "python/bin"))]
config.substitutions.append(("%python", sys.executable))
config.substitutions.append(("%sysroot", config.sysroot))
config.substitutions.append(("%nvcc", config.nvcc))
config.substitutions.append(("%runtime", str(build / "lib/ringsmith/libringsmith_runtime.a")))
config.environment["PYTHONPATH"] = str(source / "test" / "support")
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

features = {
    "shared": (shared / "circuits").is_dir(),
    "disassembler": config.ringsmith_has_cuda
    and all(
        shutil.which(tool, path=config.environment["PATH"]) for tool in ("cuobjdump", "nvdisasm")
    ),
    "fuzzers": Path(f"{build}-fuzz/bin/fuzz-files").exists(),
    "packages": (build / "python/python-requirements.txt").exists(),
    "torch": (build / "python/torch-requirements.txt").exists(),
    "full": os.environ.get("RINGSMITH_TEST_FULL") == "1",
}
config.available_features.update(name for name, present in features.items() if present)
