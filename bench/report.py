"""Rewrites the tables and the plot of docs/performance.md from the results of bench.sh."""

import argparse
import statistics
from pathlib import Path

import matplotlib.pyplot as plt
from pages import rewrite, table
from results import Results

DOCS = Path(__file__).resolve().parents[1] / "docs"
# The peers and the card's limit; docs/performance.md says where each figure comes from.
GPU_NTT_MICROSECONDS = {14: 0.25, 15: 0.51, 16: 1.08, 17: 2.44, 18: 5.08}
BUTTERFLIES_PER_SECOND = 2.9e12
# Microseconds for a product with relinearization: by log2 of the dimension, and by limbs.
PHANTOM_MICROSECONDS = {
    "bgv": {12: 130, 13: 158, 14: 206, 15: 372, 16: 1134},
    "bfv": {12: 218, 13: 255, 14: 380, 15: 880, 16: 3624},
    "ckks": {12: 111, 13: 140, 14: 187, 15: 322, 16: 989},
}
CHEDDAR_MICROSECONDS = {48: 461, 24: 244}

ARITHMETIC = {
    "chi-squared-bgv": "`chi-squared`",
    "chi-squared-bfv": "`chi-squared --scheme bfv`",
    "logistic": "`logistic`",
    "statistics": "`statistics --batch 100000`",
    "digits": "`digits --batch 4096`",
    "digit": "`digits --batch 1`",
    "digit-unpacked": "The same, `--disable packing`",
}
PROGRAMS = {
    "aes": "AES-128",
    "aes-unflooded": "The same, `--disable flooding`",
    "aes-8GB": "The same, `--memory-limit 8GB`",
    "aes-O0": "The same, `-O0`",
    "aes-cyclotomic": "AES-128, `--ring cyclotomic`",
    "aes-2048": "AES-128, no `--batch`",
    "prince": "PRINCE",
    "prince-2048": "PRINCE, `--ring cyclotomic`",
    "transfer": "A 64-bit transfer",
}
PROCESSES = {
    "cuda-aes": "AES-128, `cuda`",
    "cpu-aes-2048": "AES-128, `cpu`",
    "cpu-prince": "PRINCE, `cpu`",
    "cpu-prince-2048": "PRINCE, `cpu`, `--ring cyclotomic`",
}


def limit_seconds(log_size: int, layers: int) -> float:
    return layers * 2.0 ** (log_size - 1) / BUTTERFLIES_PER_SECOND


def programs_table(results: Results) -> str:
    def row(name: str) -> list[str]:
        run = results.program(name)
        return [
            PROGRAMS[name],
            f"{run['rows']:,}",
            run["ring"],
            f"**{run['eval_seconds']:.3f} s**",
            f"{1e6 * run['eval_seconds'] / run['rows']:,.1f}",
            f"{run['depth']}",
            f"{run['relinearizations']:,}",
            f"{run['input_bytes'] / run['rows'] / 1e3:,.0f}",
            f"{run['peak_device_bytes'] / 1e9:.2f} ({run['peak_bytes'] / 1e9:.2f})",
        ]

    header = ["Program", "Rows", "Ring", "Evaluation", "A row, us", "Depth", "Relinearizations"]
    header += ["Inputs, kB a row", "Peak GB (predicted)"]
    return f"On one {results.program('aes')['device']}:\n\n" + table(header, map(row, PROGRAMS))


def process_table(results: Results) -> str:
    def row(name: str) -> list[str]:
        run = results.load(f"process-{name}")
        cores = run["user_seconds"] + run["system_seconds"]
        rate = f"{run['rows'] / cores:,.1f}" if name.startswith("cpu") else ""
        wall = f"{run['wall_seconds']:.2f} s"
        return [PROCESSES[name], f"{run['rows']:,}", wall, f"{cores:.0f}", rate]

    header = ["Program", "Rows", "Whole process", "Core-seconds", "Rows a core-second"]
    return table(header, map(row, PROCESSES))


def profile_table(results: Results) -> str:
    run = results.program("aes")
    kinds = sorted(run["profile_seconds"].items(), key=lambda item: -item[1])
    total = sum(seconds for _, seconds in kinds)
    rows = [[f"`{kind}`", f"{1e3 * time:.0f}", f"{time / total:.0%}"] for kind, time in kinds]
    return table(["Kind", "ms", "Share"], rows)


def passes_table(results: Results) -> str:
    whole = results.program("aes")["eval_seconds"]

    def row(name: str) -> list[str]:
        run = results.program(name)
        return [
            "nothing" if name == "aes" else f"`{name.removeprefix('without-')}`",
            f"{run['eval_seconds']:.3f} s",
            f"{run['eval_seconds'] / whole:.2f}",
            run["ring"],
            f"{run['ntt_limbs']:,}",
            f"{run['kernel_launches']:,}",
        ]

    header = ["`--disable`", "Evaluation", "Ratio", "Ring", "Limb NTTs", "Launches"]
    return table(header, map(row, ["aes", *results.disabled()]))


def transforms_table(results: Results) -> str:
    half = results.transforms("kernel-bench")
    full = results.transforms("full-transform-bench")
    rows = [
        [
            f"2^{size}",
            f"{1e6 * half[size]:.3f}",
            f"{limit_seconds(size, size - 1) / half[size]:.0%}",
            f"{1e6 * full[size]:.3f}",
            f"{peer:.2f}",
            f"{peer / (1e6 * full[size]):.1f} times",
        ]
        for size, peer in GPU_NTT_MICROSECONDS.items()
    ]
    header = ["Size", "Half-zero input", "Share of the limit", "Full input", "GPU-NTT", "As fast"]
    return table(header, rows)


def periods_table(results: Results) -> str:
    rows = [
        [f"`{name.removeprefix('forward/')}`", f"{1e6 * run['limb']:.3f}"]
        for name, run in results.cases("period-bench").items()
    ]
    return table(["Ring", "One limb"], rows)


def optimizer_table(results: Results) -> str:
    rows, ratios = [], []
    for name in (name.removeprefix("written-") for name in results.names("written-")):
        runs = [
            results.program(f"{kind}-{name}") for kind in ("written", "cyclotomic", "optimized")
        ]
        ratios.append([runs[-1]["eval_seconds"] / run["eval_seconds"] for run in runs[:-1]])
        counts = [f"{runs[0][key]} to {runs[-1][key]}" for key in ("depth", "relinearizations")]
        times = [f"{1e3 * run['eval_seconds']:.2f}" for run in runs]
        rows.append([name, *counts, *times, runs[-1]["ring"]])
    if not rows:
        return "Not measured: the public circuits were not in `../shared/circuits`.\n"
    header = ["Circuit", "Depth", "Relinearizations", "`-O1`, ms", "`--ring cyclotomic`, ms"]
    header += ["Default, ms", "Its ring"]
    written, cyclotomic = map(statistics.geometric_mean, zip(*ratios, strict=True))
    return table(header, rows) + (
        f"\nBy the geometric mean, the default takes **{written:.2f}** of the time at `-O1`,"
        f" and **{cyclotomic:.2f}** of that on cyclotomic rings.\n"
    )


def arithmetic_table(results: Results) -> str:
    def row(name: str) -> list[str]:
        run = results.program(f"arithmetic-{name}")
        times = [f"{1e3 * run[f'{step}_seconds']:.2f}" for step in ("encrypt", "eval", "decrypt")]
        size = f"{run['ring_dimension']:,}, {run['log_qp']:.0f}"
        return [
            ARITHMETIC[name],
            run["scheme"].upper(),
            size,
            f"{run['rows']:,}",
            times[0],
            f"**{times[1]}**",
            times[2],
        ]

    header = [
        "Example",
        "Scheme",
        "N, log QP",
        "Rows",
        "Encrypt, ms",
        "Evaluate, ms",
        "Decrypt, ms",
    ]
    return table(header, map(row, ARITHMETIC))


def product_cell(results: Results, name: str, count: int, peer: float) -> str:
    microseconds = 1e6 * results.program(name)["unsanitized_seconds"] / count
    return f"**{microseconds:.0f}** ({peer / microseconds:.2f} times)"


def phantom_table(results: Results) -> str:
    def row(size: int) -> list[str]:
        cells = [f"2^{size}"]
        for scheme, peers in PHANTOM_MICROSECONDS.items():
            name = f"product-phantom-{scheme}-{size}"
            cells += [f"{peers[size]}", product_cell(results, name, 1, peers[size])]
        return cells

    header = [
        f"{who}{scheme.upper()}" for scheme in PHANTOM_MICROSECONDS for who in ("Phantom, ", "")
    ]
    return table(["N", *header], map(row, PHANTOM_MICROSECONDS["bgv"]))


def cheddar_table(results: Results) -> str:
    def row(limbs: int, peer: int) -> list[str]:
        name = f"product-cheddar-{limbs}-times"
        return [
            f"{limbs}",
            f"{peer}",
            *(product_cell(results, f"{name}-{n}", n, peer) for n in (1, 16)),
        ]

    rows = [row(limbs, peer) for limbs, peer in CHEDDAR_MICROSECONDS.items()]
    return table(["Limbs", "Cheddar", "One product", "Each of 16 together"], rows)


def words_table(results: Results) -> str:
    def row(size: int) -> list[str]:
        names = (f"product-{family}-{scheme}-{size}" for scheme, family in columns)
        times = (1e6 * results.program(name)["unsanitized_seconds"] for name in names)
        return [f"2^{size}", *(f"{time:.0f}" for time in times)]

    words = {"phantom": 32, "word64": 64}
    columns = [(scheme, family) for scheme in PHANTOM_MICROSECONDS for family in words]
    header = [f"{scheme.upper()}, {words[family]}" for scheme, family in columns]
    return table(["N", *header], map(row, (15, 16)))


def plot(results: Results, path: Path) -> None:
    names = ["aes-O0", *results.disabled(), "aes"]
    profiles = [results.program(name)["profile_seconds"] for name in names]
    labels = ["-O0", *(name.replace("without-", "without ") for name in names[1:-1]), "default"]
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "ringsmith"})
    figure, axes = plt.subplots(figsize=(8, 4), layout="constrained")
    ends = [0.0] * len(names)
    for kind in sorted({kind for profile in profiles for kind in profile}):
        widths = [profile.get(kind, 0.0) for profile in profiles]
        axes.barh(labels, widths, left=ends, label=kind)
        ends = [end + width for end, width in zip(ends, widths, strict=True)]
    axes.set_xlabel("Seconds for AES-128 on 66,150 blocks, by kind of kernel")
    axes.legend(loc="upper right")
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    results = Results(parser.parse_args().results)
    tables = [programs_table, process_table, profile_table, passes_table]
    tables += [optimizer_table, arithmetic_table, phantom_table, cheddar_table]
    tables += [words_table, periods_table, transforms_table]
    rewrite({make.__name__: make(results) for make in tables}, DOCS / "performance.md")
    plot(results, DOCS / "performance.svg")


main()
