"""The lit suite. Run one test with `lit -v build/test/PATH`.

Features for `REQUIRES:` lines: `shared` (the public circuits are in ../shared), `gpu` (there is
one, and the CUDA back end was built), `full` (RINGSMITH_TEST_FULL=1, as in `make test-full`).
"""

import os
import sys
from pathlib import Path
from typing import Any

import lit.formats

config: Any = globals()["config"]  # lit supplies it.

source = Path(config.ringsmith_source)
build = Path(config.ringsmith_build)
shared = source.parent / "shared"

config.name = "Ringsmith"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".circ", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_tools, os.environ["PATH"]]
)
config.substitutions += [("%shared", str(shared)), ("%examples", str(source / "examples"))]
config.substitutions.append(("%python", sys.executable))
config.environment["PYTHONPATH"] = str(source / "test" / "support")
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

features = {
    "shared": (shared / "circuits").is_dir(),
    "gpu": config.ringsmith_has_cuda and Path("/dev/nvidiactl").exists(),
    "full": os.environ.get("RINGSMITH_TEST_FULL") == "1",
}
config.available_features.update(name for name, present in features.items() if present)
