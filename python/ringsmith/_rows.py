"""Between arrays or frames and the CSV that a library takes and gives."""

import csv
import io
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

import numpy as np
import numpy.typing as npt

from ringsmith._errors import BadInput, BadUsage
from ringsmith._files import PathLike

if TYPE_CHECKING:
    import pandas as pd

Array: TypeAlias = npt.NDArray[Any]
Rows: TypeAlias = "Mapping[str, npt.ArrayLike] | pd.DataFrame | PathLike"
Port: TypeAlias = Mapping[str, Any]

_SUBSCRIPTS = re.compile(r"(\[\d+\])+$")
# The library puts an apostrophe before a name that a spreadsheet would take for a formula.
_APOSTROPHE = re.compile(r"^'(?=['\s]*[=+\-@])")


def is_frame(rows: object) -> "TypeGuard[pd.DataFrame]":
    return "pandas" in sys.modules and isinstance(rows, sys.modules["pandas"].DataFrame)


def _notation_of(port: Port) -> str:
    return str(port["notation"]["kind"]) if port.get("notation") else "plain"


def as_written(port: Port) -> Port:
    """A header's port as the circuit declares it, whatever parts its values are held in."""
    if "form" not in port:
        return port
    shape = port["shape"][:-1] if "number" in port else port["shape"]
    return {**port, "number": port["form"]["value"], "shape": shape}


class _Ports:
    """Finds the port of a column as the library does."""

    def __init__(self, ports: Sequence[Port]) -> None:
        self.exact = {port["name"]: port for port in ports}
        self._loose = {_SUBSCRIPTS.sub("", port["name"]).lower(): port for port in ports}

    def find(self, column: str) -> Port | None:
        loose = _SUBSCRIPTS.sub("", column).strip().lower()
        return _port_of(column, self.exact) or self._loose.get(loose)


def to_csv(rows: Rows, ports: Sequence[Port], count: int = 1) -> bytes:
    """There are `count` rows if no value has an axis for them."""
    named = _Ports(ports)
    if is_frame(rows):
        columns = [(str(name), column.to_numpy()) for name, column in rows.items()]
        return _format(columns, named, count)
    if isinstance(rows, Mapping):
        columns = [each for name in rows for each in _split(name, rows[name], named)]
        return _format(columns, named, count)
    if isinstance(rows, str | os.PathLike):
        return Path(rows).read_bytes()
    raise BadUsage(f"rows are a dictionary of arrays, a frame or a path, not {type(rows).__name__}")


def _split(name: str, values: npt.ArrayLike, ports: _Ports) -> Iterator[tuple[str, Array]]:
    """A column for each element. One without a dimension is the same in every row."""
    # NumPy would round a list of large integers to doubles.
    array = values if isinstance(values, np.ndarray) else np.array(values, dtype=object)
    if ports.find(name) and np.ma.is_masked(array):
        raise BadInput(f"'{name}' has masked values; fill them, or leave out their rows")
    shape = tuple(ports.exact[name]["shape"]) if name in ports.exact else array.shape[1:]
    if shape not in (array.shape, array.shape[1:]):
        raise BadInput(
            f"'{name}' has the shape {array.shape}, but its port needs {('rows', *shape)},"
            f" or {shape} for one value in all rows"
        )
    for index in np.ndindex(shape):
        yield name + "".join(f"[{i}]" for i in index), array[(..., *index)]


def _spell_all(name: str, column: Array, port: Port | None) -> list[str]:
    if column.dtype.kind == "M":  # As a list, nanoseconds would be integers.
        return list(map(str, column))
    if column.dtype.kind in "iu" or port is None:
        return list(map(str, column.tolist()))
    number = port.get("number")
    is_real = number is not None and number["kind"] == "real"
    is_decimal = _notation_of(port) == "decimal"
    low, high = (
        float(Fraction(number[end])) if number and is_real else 0 for end in ("low", "high")
    )

    def spell(value: object) -> str:
        if isinstance(value, bool | np.bool_):
            return str(int(value))
        if is_decimal or not isinstance(value, np.float16 | np.float32):
            return str(value)
        if is_real:
            # As a float32, 0.1 lies above a range that ends at 0.1. Its shortest decimal does not.
            return repr(float(value)) if low <= float(value) <= high else str(value)
        if np.isfinite(value) and abs(value) >= 2 ** (np.finfo(value.dtype).nmant + 1):
            raise BadInput(
                f"'{name}' has an integer that is too large to be exact as a {value.dtype}"
            )
        return repr(float(value))

    is_narrow = column.dtype in (np.float16, np.float32)
    return list(map(spell, column if is_narrow else column.tolist()))


def _format(columns: list[tuple[str, Array]], ports: _Ports, default_count: int) -> bytes:
    lengths = {name: len(column) for name, column in columns if column.ndim != 0}
    count = max(lengths.values(), default=default_count)
    for name, length in lengths.items():
        if length != count:
            raise BadInput(f"'{name}' has {length} rows, but another column has {count}")
    text = io.StringIO()
    writer = csv.writer(text)
    # The library skips empty rows, and must refuse these instead.
    cells = (
        [
            cell.strip() or "missing"
            for cell in _spell_all(name, np.broadcast_to(column, count), ports.find(name))
        ]
        for name, column in columns
    )
    writer.writerow(name for name, _ in columns)
    writer.writerows(zip(*cells, strict=True))
    return text.getvalue().encode()


def _parse_column(cells: Sequence[str], port: Port | None) -> Array:
    """Its type follows from the port alone, and never from the values."""
    number = port.get("number") if port else None
    notation = _notation_of(port) if port else "bits"
    if notation == "decimal":
        return np.array([Decimal(cell) for cell in cells], object)
    if notation == "date":
        return np.array(cells, "datetime64[D]")
    if notation == "enum":
        return np.array([_APOSTROPHE.sub("", cell) for cell in cells], object)
    if number is None or notation == "bits":
        values = [int(cell, 16) for cell in cells]
        return np.array(values, np.uint64 if len(cells[0]) <= len("0x") + 16 else object)
    if number["kind"] == "real":
        return np.array(cells, np.float64)
    fits = int(number["low"]) >= -(2**63) and int(number["high"]) < 2**63
    return np.array([int(cell) for cell in cells], np.int64 if fits else object)


def _port_of(column: str, ports: Mapping[str, Port]) -> Port | None:
    while column not in ports and _SUBSCRIPTS.search(column):  # A port may be an element itself.
        column = column.rpartition("[")[0]
    return ports.get(column)


def parse_columns(text: bytes, ports: Sequence[Port]) -> dict[str, Array]:
    """`ports` are those of the ciphertext's header."""
    by_name = {port["name"]: port for port in ports}
    header, *lines = csv.reader(io.StringIO(text.decode()))
    names = [_APOSTROPHE.sub("", field) for field in header]
    return {
        name: _parse_column(cells, _port_of(name, by_name))
        for name, cells in zip(names, zip(*lines, strict=True), strict=True)
    }


def join_columns(columns: Mapping[str, Array], ports: Sequence[Port]) -> dict[str, Array]:
    """Each port that is an array becomes one of the shape (rows, *its own)."""
    by_name = {port["name"]: port for port in ports if port["shape"]}
    groups: dict[str, list[Array]] = {}
    for name, column in columns.items():
        port = _port_of(name, by_name)
        groups.setdefault(port["name"] if port else name, []).append(column)
    return {
        name: np.stack(group, 1).reshape(-1, *by_name[name]["shape"])
        if name in by_name
        else group[0]
        for name, group in groups.items()
    }
