"""Solves toolchain.yml, and writes each package's file and SHA-256 to toolchain.lock.

usage: lock.py MICROMAMBA
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SCRIPTS = Path(__file__).resolve().parent
# It comes without the libmlir22 that it asks for, since its archives are linked instead.
MLIR = "mlir=22.1.0"


def ask(*arguments: str | Path) -> dict[str, Any]:
    command = [sys.argv[1], *arguments, "--json", "--override-channels", "--channel=conda-forge"]
    return dict(json.loads(subprocess.check_output(command)))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        plan = ask("create", "--dry-run", "-p", f"{folder}/new", "-f", SCRIPTS / "toolchain.yml")
    packages = plan["actions"]["LINK"]
    packages.append(ask("search", MLIR)["result"]["pkgs"][0])
    lines = sorted(f"{each['subdir']}/{each['fn']}#sha256:{each['sha256']}\n" for each in packages)
    (SCRIPTS / "toolchain.lock").write_text("".join(lines))


if __name__ == "__main__":
    main()
