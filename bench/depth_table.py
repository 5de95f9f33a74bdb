"""Prints the optimizer's results on the depth benchmarks of Lee et al. (2020), as Markdown.

usage: depth_table.py FOLDER_OF_TOOLS FOLDER_OF_EQN_FILES
"""

import json
import re
import statistics
import subprocess
import sys
from pathlib import Path

# Depth and ANDs, from the result files of Yu and De Micheli (2024).
PUBLISHED = {
    "cardio": (8, 80),
    "dsort": (7, 708),
    "msort": (36, 1324),
    "hd01": (5, 102),
    "hd03": (4, 29),
    "hd05": (6, 184),
    "hd07": (3, 13),
    "hd09": (10, 95),
    "hd11": (13, 410),
    "bar": (7, 832),
    "ctrl": (3, 115),
    "int2float": (6, 309),
    "router": (9, 229),
}


def run(*command: str | Path, text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stdout


def measure(tools: Path, circuit: Path, *flags: str) -> tuple[str, int]:
    """The depth and ANDs as a cell of the table, and the predicted cost."""
    gates = run(tools / "ringsmith", "compile", circuit, *flags, "--emit", "circuit")
    report = json.loads(
        run(tools / "ringsmith", "compile", "-", "-O1", "--report", "-", text=gates)
    )
    noted = run(tools / "ringsmith-opt", "-circuit-predict-cost", text=gates)
    [cost] = re.findall(r"predicted_cost = (\d+)", noted)
    return f"{report['source_depth']} ({report['source_multiplications']})", int(cost)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    tools, folder = map(Path, sys.argv[1:])
    print("| Circuit | As written | Best published | Default | `--minimize depth` | Time |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    ratios = []
    for name, (depth, ands) in PUBLISHED.items():
        circuit = folder / f"{name}.eqn"
        written, written_cost = measure(tools, circuit, "-O1")
        default, cost = measure(tools, circuit, "--verify")
        shallow, _ = measure(tools, circuit, "--verify", "--minimize", "depth")
        ratios.append(cost / written_cost)
        cells = name, written, f"{depth} ({ands})", default, shallow, f"{ratios[-1]:.2f}"
        print("|", " | ".join(cells), "|", flush=True)
    print(f"| Geometric mean | | | | | {statistics.geometric_mean(ratios):.2f} |")


if __name__ == "__main__":
    main()
