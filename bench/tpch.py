"""Times TPC-H's Q1 and Q6 from the CSV to the answer, and holds each answer to DuckDB's.

It needs tpchgen-cli on the PATH, and 13 GB of temporary space. report_numbers.py reads its results.
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import duckdb

Q1_SUMS = {
    "sum_qty": "sum(l_quantity)",
    "sum_base_price": "sum(l_extendedprice)",
    "sum_disc_price": "sum(l_extendedprice * (1 - l_discount))",
    "sum_charge": "sum(l_extendedprice * (1 - l_discount) * (1 + l_tax))",
    "sum_discount": "sum(l_discount)",
    "count_order": "count(*)",
}
Q1 = f"""SELECT l_returnflag, l_linestatus, {", ".join(Q1_SUMS.values())} FROM lineitem
    WHERE l_shipdate <= DATE '1998-09-02' GROUP BY ALL"""
Q6 = """SELECT sum(l_extendedprice * l_discount) FROM lineitem
    WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
    AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24"""

Answer = dict[str, Decimal]
Figures = dict[str, dict[str, float]]


def ask_duckdb(table: Path) -> tuple[Answer, Answer]:
    """The columns of both circuits' outputs that are not 0."""
    exact = dict.fromkeys(("l_extendedprice", "l_discount", "l_tax"), "DECIMAL(15, 2)")
    duckdb.read_csv(str(table), dtype=exact).to_table("lineitem")
    groups = {
        f"{name}[{'ANR'.index(flag)}][{'FO'.index(status)}]": Decimal(total)
        for flag, status, *totals in duckdb.execute(Q1).fetchall()
        for name, total in zip(Q1_SUMS, totals, strict=True)
    }
    return groups, {"revenue": duckdb.execute(Q6).fetchall()[0][0]}


def measure(*command: str | Path) -> dict[str, float]:
    start = time.perf_counter()
    child = subprocess.Popen(command)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise SystemExit(f"error: {command[0]} {command[1]} failed")
    return {"seconds": time.perf_counter() - start, "host_bytes": 1024 * usage.ru_maxrss}


def require(result: Path, due: Answer) -> None:
    (row,) = csv.DictReader(result.read_text().splitlines())
    found = {name: Decimal(cell) for name, cell in row.items() if Decimal(cell) != 0}
    if found != due:
        raise SystemExit(f"error: the circuit gave {found}, and DuckDB {due}")


def run_q1(program: Path, table: Path, device: str) -> Figures:
    result = table.with_name("q1.csv")
    return {"q1-run": measure(program, "run", device, "--input", table, "--output", result)}


def run_q6(program: Path, table: Path, device: str) -> Figures:
    keys, sent, returned, result = map(table.with_name, ("keys", "in.ct", "out.ct", "q6.csv"))

    def step(name: str, key: str, source: Path, target: Path) -> dict[str, float]:
        figures = measure(
            program, name, device, "--key", keys / key, "--input", source, "--output", target
        )
        return figures | {"file_bytes": target.stat().st_size}

    measure(program, "keygen", device, "--keys", keys)
    return {
        "q6-encrypt": step("encrypt", "secret.key", table, sent),
        "q6-eval": step("eval", "eval.key", sent, returned),
        "q6-decrypt": step("decrypt", "secret.key", returned, result),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder bin of a GPU bundle")
    parser.add_argument("results", type=Path)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--scale", default="1")
    arguments = parser.parse_args()
    device = f"--device={arguments.device}"
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        generate = ["tpchgen-cli", "csv", "--tables=lineitem", f"--output-dir={folder}"]
        subprocess.run([*generate, "-s", arguments.scale], check=True)
        table = Path(folder, "lineitem.csv")
        # Each is bound by one core of the host, so they run side by side.
        runs = [
            pool.submit(run, arguments.programs / f"exact-tpch-{name}", table, device)
            for name, run in (("q1", run_q1), ("q6", run_q6))
        ]
        figures = runs[0].result() | runs[1].result()
        for name, due in zip(("q1", "q6"), ask_duckdb(table), strict=True):
            require(table.with_name(f"{name}.csv"), due)
    (arguments.results / "tpch.json").write_text(json.dumps(figures, indent=2))


main()
