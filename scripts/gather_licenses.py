"""Copies each package's license into TOOLCHAIN/licenses, since conda leaves it in its cache.

usage: gather_licenses.py TOOLCHAIN
"""

import json
import sys
from pathlib import Path


def main() -> None:
    toolchain = Path(sys.argv[1])
    (toolchain / "licenses").mkdir()
    for record in toolchain.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        info = Path(package["extracted_package_dir"], "info")
        files = [*info.glob("LICENSE*"), *info.glob("licenses/**/*")]
        # GCC's packages install theirs.
        files += [toolchain / name for name in package["files"] if "share/licenses/" in name]
        heading = f"conda-forge's package {package['fn']}, under {package['license']}\n"
        texts = [file.read_bytes() for file in sorted(files) if file.is_file()]
        target = toolchain / f"licenses/{package['name']}.txt"
        target.write_bytes(b"\n".join([heading.encode(), *texts]))


if __name__ == "__main__":
    main()
