"""Reads Google Benchmark's JSON, and writes tables into a page of the docs."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().parents[1] / "docs" / "papers.md"

Case = dict[str, Any]


def read_cases(text: str) -> dict[str, Case]:
    """By names such as `fv/add/11/62`. Of repeated runs it keeps the fastest."""
    cases: dict[str, Case] = {}
    for case in json.loads(text)["benchmarks"]:
        if case.get("error_occurred"):
            raise SystemExit(f"error: {case['name']}: {case['error_message']}")
        name = "/".join(part.rpartition(":")[2] for part in case["name"].split("/")[1:5])
        if case["run_type"] == "iteration":
            cases[name] = min(cases.get(name, case), case, key=lambda run: run["real_time"])
    return cases


def format_bytes(count: float) -> str:
    power = min(len(f"{count:.0f}") - 1, 9) // 3
    return f"{count / 1000**power:.3g} {('B', 'kB', 'MB', 'GB')[power]}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))


def rewrite(sections: Mapping[str, str], page: Path = PAGE) -> None:
    """Replaces what lies between `<!-- NAME -->` and `<!-- end -->`, for each name."""
    text = page.read_text()
    for name, body in sections.items():
        start = f"<!-- {name} -->\n"
        text, count = re.subn(
            f"{start}.*?<!-- end -->", f"{start}{body}<!-- end -->", text, flags=re.S
        )
        if count != 1:
            raise SystemExit(f"error: {page} needs one {start.strip()}")
    page.write_text(text)
