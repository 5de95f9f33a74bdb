"""The `ringsmith` command of a wheel."""

import os
import sys

from ringsmith._compiler import COMPILER, compiler_environment


def main() -> None:
    os.execve(COMPILER, ["ringsmith", *sys.argv[1:]], compiler_environment())


if __name__ == "__main__":
    main()
