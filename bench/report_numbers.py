"""Rewrites the tables of docs/integers.md and docs/reals.md from the results of bench.sh."""

import argparse
import re
from collections import Counter
from pathlib import Path

from pages import format_bytes, rewrite, table
from results import Results

DOCS = Path(__file__).resolve().parents[1] / "docs"
QUERIES = {
    "tpch-q6": "`tpch-q6.circ`",
    "tpch-q1": "`tpch-q1.circ`",
    "auction": "`auction.circ`",
    "look-up": "`lookup.circ`",
    "member": "`member.circ`",
}
COMMANDS = {
    "q6-encrypt": "Q6 `encrypt`, from the CSV, with the secret key",
    "q6-eval": "Q6 `eval`, from that file",
    "q6-decrypt": "Q6 `decrypt`",
    "q1-run": "Q1 `run`, from the CSV",
}
STAGES = {
    "slots_to_coeffs": "SlotsToCoeffs",
    "coeffs_to_slots": "CoeffsToSlots",
    "eval_mod": "EvalMod",
}
TRAINING_STEPS = 30


def queries_table(results: Results) -> str:
    def row(name: str) -> list[str]:
        run = results.program(f"exact-{name}")
        return [
            QUERIES[name],
            f"{run['rows']:,}",
            f"**{1e3 * run['eval_seconds']:,.1f}**",
            f"{1e3 * run['encrypt_seconds']:,.1f}",
            format_bytes(run["input_bytes"]),
            format_bytes(run["peak_device_bytes"]),
        ]

    header = ["Example", "Rows", "Evaluate, ms", "Encrypt, ms", "Inputs", "Device memory"]
    device = results.program("exact-tpch-q6")["device"]
    return f"On one {device}:\n\n{table(header, map(row, QUERIES))}"


def tpch_table(results: Results) -> str:
    steps = results.load("tpch")

    def row(name: str) -> list[str]:
        step = steps[name]
        written = format_bytes(step["file_bytes"]) if "file_bytes" in step else ""
        return [
            COMMANDS[name],
            f"{step['seconds']:.0f} s",
            format_bytes(step["host_bytes"]),
            written,
        ]

    return table(["Command", "Time", "Host memory", "Its file"], map(row, COMMANDS))


def bootstrap_table(results: Results) -> str:
    rows = []
    for name, case in results.cases("ckks-bootstrap-bench").items():
        if not (shape := re.fullmatch(r"bootstrap/log_size:16/slots:(\d+)/count:(\d+)", name)):
            continue
        slots, count = map(int, shape.groups())
        seconds: Counter[str] = Counter()
        for counter, value in case.items():
            if "/" in counter:
                seconds[counter.partition("/")[0]] += value
        rows.append(
            [
                f"{slots:,}",
                f"{count}",
                f"**{case['real_time'] / count:.1f}**",
                *(f"{seconds[stage] / seconds.total():.0%}" for stage in STAGES),
                f"{case['log_qp']:,.0f}",
                f"{case['precision_bits']:.1f}",
                format_bytes(case["key_bytes"]),
            ]
        )
    header = [
        "Slots that differ",
        "At once",
        "Each, ms",
        *STAGES.values(),
        "log QP",
        "Bits",
        "Keys",
    ]
    return f"On one {results.program('train-0.1')['device']}:\n\n{table(header, rows)}"


def training_table(results: Results) -> str:
    def row(within: str) -> list[str]:
        run = results.program(f"train-{within}")
        return [
            within,
            f"**{1e3 * run['eval_seconds'] / TRAINING_STEPS:.1f}**",
            f"{run['greatest_error']:.2g}",
            format_bytes(run["eval_key_bytes"]),
            format_bytes(run["peak_device_bytes"]),
        ]

    header = ["`-D WITHIN`", "A step, ms", "Greatest error", "Key file", "Device memory"]
    return table(header, map(row, ("0.1", "0.01")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    results = Results(parser.parse_args().results)
    pages = {
        "integers.md": (queries_table, tpch_table),
        "reals.md": (bootstrap_table, training_table),
    }
    for page, tables in pages.items():
        rewrite({make.__name__: make(results) for make in tables}, DOCS / page)


main()
