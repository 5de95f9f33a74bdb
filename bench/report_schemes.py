"""Rewrites the tables of docs/schemes.md from the results of bench.sh."""

import argparse
from pathlib import Path

from pages import format_bytes, rewrite, table
from results import Results

SBOXES = {
    "bgv": "BGV",
    "tfhe": "TFHE, one row",
    "tfhe-2048": "TFHE",
    "ntru": "NTRU",
    "gentry-halevi": "Gentry-Halevi",
}
SETS = {
    "multi-bit": "4-bit tables, multi-bit",
    "4-bit": "4-bit tables",
    "boolean": "Boolean",
    "boolean-64": "Boolean, failure 2^-64",
}
# Each program of few rows, and what TFHE-rs publishes for eight H100s.
FEW_ROWS = {
    "add": ("Add", "9.5 ms"),
    "add-32": ("Add, 32 rows", ""),
    "add-1024": ("Add, 1,024 rows", ""),
    "compare": ("Compare", "9.1 ms"),
    "multiply": ("Multiply", "31.9 ms"),
    "divide": ("Divide", "529 ms"),
    "transfer": ("`examples/transfer.circ`", "25.9 ms"),
    "aes": ("`examples/aes128.circ`", ""),
    "sha256": ("`examples/sha256.circ`", ""),
}
PAPER_REPACK_SECONDS = {12: 2.74, 14: 9.0, 16: 35.6}
PAPER_GENTRY_HALEVI_MILLISECONDS = {"encrypt": 220, "decrypt": 2.5, "recrypt": 4200}
BEFORE_REPACKING = ("extraction", "key switch", "blind rotation")


def time(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1e3 * seconds:.3g} ms"


def sbox_table(results: Results) -> str:
    def row(name: str) -> list[str]:
        run = results.program(f"sbox-{name}")
        return [
            SBOXES[name],
            f"{run['rows']:,}",
            time(run["eval_seconds"]),
            f"{run['slots']:,}",
            *(
                format_bytes(run[f"{part}_bytes"])
                for part in ("public_key", "eval_key", "input", "output")
            ),
            f"{run['security_bits']} bits" if run["security_bits"] else "None",
        ]

    header = ["Scheme", "Rows", "Evaluation", "Rows at once", "Public key", "Evaluation key"]
    return table([*header, "Inputs", "Outputs", "Security"], map(row, SBOXES))


def bootstrap_table(results: Results) -> str:
    cases = results.cases("bootstrap-bench")

    def seconds(name: str, count: int) -> float:
        shapes = (case for case in cases if case.startswith(f"bootstrap/{name}/"))
        times = (cases[case]["real_time"] for case in shapes if case.endswith(f"count:{count}"))
        return float(min(times)) / 1e3

    rows = [
        [SETS[name], f"**{4224 / seconds(name, 4224):,.0f}**", time(seconds(name, 1))]
        for name in SETS
    ]
    (soak,) = results.cases("bootstrap-soak").values()
    return table(["Set", "Bootstraps a second", "One alone"], rows) + (
        f"\nOf {soak['checked_bits']:,.0f} chained gates on the first set, {soak['wrong_bits']:.0f}"
        " gave a wrong bit. Their noise had\n"
        f"{soak['noise_deviation'] / soak['model_deviation']:.2f} times the model's deviation,"
        f" and the worst {soak['worst_in_model_deviations']:.1f} times.\n"
        f"Of those, {soak['packed_checked_bits']:,.0f} were also packed and unpacked, with"
        f" {soak['packed_noise_deviation'] / soak['packed_model_deviation']:.2f} times the model's"
        " deviation.\n"
    )


def few_rows_table(results: Results) -> str:
    def row(name: str) -> list[str]:
        run = results.program(f"bootstrapped-{name}")
        work, published = FEW_ROWS[name]
        counts = [f"{run['bootstraps']:,}", str(run["depth"])]
        times = [f"**{time(run['eval_seconds'])}**", time(run["predicted_seconds"]), published]
        return [work, *counts, *times]

    header = ["Work", "Bootstraps", "In a row", "Evaluation", "Predicted", "TFHE-rs, 8 cards"]
    return table(header, map(row, FEW_ROWS))


def repack_table(results: Results) -> str:
    def row(log_size: int, paper: float) -> list[str]:
        run = results.program(f"switched-repack-{log_size}")
        steps = run["lookup_seconds"]
        seconds = run["eval_seconds"] - sum(steps[step] for step in BEFORE_REPACKING)
        times = [f"**{time(seconds)}**", time(steps["linear transform"]), time(paper)]
        return [f"2^{log_size}", *times, f"{run['greatest_error']:.3f}"]

    header = ["Ring size", "Repacking", "Its linear transform", "The paper", "Error of the table"]
    return table(header, (row(*each) for each in PAPER_REPACK_SECONDS.items()))


def sweep_table(results: Results) -> str:
    cases = results.cases("repack-bench")
    rows = [
        [f"2^{log_lwe}", time(run["real_time"] / 1e3), f"{run['error']:.1e}"]
        for log_lwe in (10, 11, 12)
        for run in [cases[f"repack/log_size:16/log_lwe:{log_lwe}"]]
    ]
    difference = cases["repack/log_size:12/log_lwe:11"]["from_cpu"]
    return table(["LWE dimension", "Linear transform at 2^16", "Error"], rows) + (
        f"\nAt 2^12, the GPU's results differ from the CPU's by {difference:.1e} at most.\n"
    )


def relu_table(results: Results) -> str:
    run = results.program("switched-relu")
    steps = run["lookup_seconds"]
    times = {step: steps[step] for step in (*BEFORE_REPACKING, "linear transform")}
    times["modular reduction, and the circuit's products"] = run["eval_seconds"] - sum(
        steps.values()
    )
    rows = [[step.capitalize(), time(seconds)] for step, seconds in times.items()]
    return table(["Step", "Time"], [*rows, ["All", f"**{time(run['eval_seconds'])}**"]]) + (
        f"\nThe greatest error of any row is {run['greatest_error']:.4f}.\n"
    )


def ntru_table(results: Results) -> str:
    rows = [
        [work, f"**{time(results.program(name)['eval_seconds'])}**", paper]
        for name, work, paper in (
            ("ntru-aes", "AES-128, 2,048 blocks, m = 65535", "4.15 hours"),
            ("ntru-prince", "PRINCE, 1,024 blocks, m = 21845", "22 minutes"),
        )
    ]
    steps = {"multiply": "A product", "relinearize": "A relinearization"}
    for name, run in results.cases("ntru-bench").items():
        step, bits = name.split("/bits:")
        measured = f"**{time(run['real_time'] / 1e3)}**"
        rows.append([f"{steps[step]} at {int(bits):,} bits", measured, time(run["paper_seconds"])])
    return table(["Work", "Time", "The paper"], rows)


def gentry_halevi_table(results: Results) -> str:
    cases = results.cases("gentry-halevi-bench")
    rows = [
        [step.capitalize(), f"**{time(cases[step]['real_time'] / 1e3)}**", time(paper / 1e3)]
        for step, paper in PAPER_GENTRY_HALEVI_MILLISECONDS.items()
    ]
    products, chain = cases["modular_products/bits:1000000/count:64"], cases["chain"]
    return table(["Operation", "Time", "The paper"], rows) + (
        f"\nIn a batch of 64, a modular product of a million bits takes"
        f" {time(products['product_seconds'])}: {products['times_gmp']:.0f} times as fast as GMP\n"
        f"on one core, in the same run. A chain of {chain['iterations']} gates and recrypts,"
        f" of which {chain['ones']:.0f} gave a 1, decrypted\nrightly at every step.\n"
    )


def transcipher_table(results: Results) -> str:
    run = results.program("transcipher")
    rows, seconds, once = run["rows"], run["eval_seconds"], run["once_seconds"]
    figures = [
        [f"Evaluating {rows:,} records", f"{time(seconds)}, or **{rows / seconds:,.0f} a second**"],
        ["Of that, the key schedule, once", time(once)],
        ["Each further batch", f"{rows / (seconds - once):,.0f} records a second"],
        ["Device memory", format_bytes(run["peak_device_bytes"])],
        ["Sent once: the evaluation key", format_bytes(run["eval_key_bytes"])],
        [
            "Sent once: the AES key and the threshold, with seeds",
            format_bytes(run["input_bytes"] / 2),
        ],
        ["Sent for each record", "16 bytes"],
        ["Returned for each record", f"{run['output_bytes'] / rows:.0f} bytes"],
    ]
    return table(["Figure", "Value"], figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    results = Results(parser.parse_args().results)
    docs = Path(__file__).resolve().parents[1] / "docs"
    tables = [sbox_table, bootstrap_table, few_rows_table, repack_table, sweep_table, relu_table]
    tables += [ntru_table, gentry_halevi_table]
    rewrite({make.__name__: make(results) for make in tables}, docs / "schemes.md")
    rewrite({"transcipher_table": transcipher_table(results)}, docs / "deployment.md")


main()
