"""Installs conda-forge's micromamba as FOLDER/bin/micromamba, with py-rattler.

usage: get_micromamba.py FOLDER
"""

import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

import rattler


async def main() -> None:
    records = await rattler.solve(
        ["conda-forge"], ["micromamba=2.9.0"], virtual_packages=rattler.VirtualPackage.detect()
    )
    with tempfile.TemporaryDirectory() as prefix:
        await rattler.install(records, prefix, show_progress=False)
        target = Path(sys.argv[1], "bin")
        target.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(prefix, "bin/micromamba"), target)


if __name__ == "__main__":
    asyncio.run(main())
