"""Between the rows that a caller has and the arrays of a circuit's ports."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

import numpy as np
import numpy.typing as npt

from ringsmith._arrays import Array, to_array, to_npy, to_npz
from ringsmith._errors import BadInput, BadUsage
from ringsmith._files import PathLike

if TYPE_CHECKING:
    import pandas as pd

PlainRows: TypeAlias = "Mapping[str, npt.ArrayLike] | Array | PathLike"
Rows: TypeAlias = "PlainRows | pd.DataFrame"
Port: TypeAlias = Mapping[str, Any]

_SUBSCRIPTS = re.compile(r"(\[\d+\])+$")
_ROW_NUMBERS = re.compile(r"\b(rows?) (\d+(?:(?:, | to )\d+)*)")


def is_frame(rows: object) -> "TypeGuard[pd.DataFrame]":
    return "pandas" in sys.modules and isinstance(rows, sys.modules["pandas"].DataFrame)


def as_written(port: Port) -> Port:
    """A header's port as the circuit declares it, whatever parts its values are held in."""
    if "form" not in port:
        return port
    shape = port["shape"][:-1] if "number" in port else port["shape"]
    return {**port, "number": port["form"]["value"], "shape": shape}


def _stem(name: object) -> str:
    return _SUBSCRIPTS.sub("", str(name).strip()).lower()


def names_a_port(rows: "pd.DataFrame", ports: Sequence[Port]) -> bool:
    return not {_stem(port["name"]) for port in ports}.isdisjoint(map(_stem, rows.columns))


def encode(rows: Rows, ports: Sequence[Port] | None, count: int = 1) -> bytes:
    """The bytes of a file of rows. There are `count` if no value has an axis for them.

    What belongs to none of the `ports` is left out, if those are known.
    """
    if isinstance(rows, str | os.PathLike):
        return Path(rows).read_bytes()
    if not is_frame(rows) and not isinstance(rows, Mapping):
        if not hasattr(rows, "__array__"):
            raise BadUsage(
                "rows are an array, a dictionary of arrays, a frame or a path,"
                f" not {type(rows).__name__}"
            )
        return to_npy(to_array("rows", rows))
    stems = {_stem(port["name"]) for port in ports or ()}
    arrays = [
        (str(name).strip(), to_array(str(name), values))
        for name, values in rows.items()
        if ports is None or _stem(name) in stems
    ]
    if ports and not arrays:
        raise BadInput(f"the rows have no column for a port, such as '{ports[0]['name']}'")
    return to_npz(_with_rows(arrays, ports, count) if ports else arrays)


def _with_rows(
    arrays: list[tuple[str, Array]], ports: Sequence[Port], count: int
) -> Iterator[tuple[str, Array]]:
    """The library repeats a value for all rows too, but sees only the ports of one step."""
    shapes = {port["name"]: tuple(port["shape"]) for port in ports}
    lengths = {
        name: len(array)
        for name, array in arrays
        if array.shape != shapes.get(name, ()) and array.ndim
    }
    first, count = next(iter(lengths.items()), ("", count))
    for name, array in arrays:
        if lengths.get(name, count) != count:
            raise BadInput(f"'{name}' has {len(array)} rows, but '{first}' has {count}")
        yield name, array if name in lengths else np.broadcast_to(array, (count, *array.shape))


def row_labeller(rows: object) -> Callable[[str], str]:
    """Rewrites a message, whose rows count from 1, to name them by a frame's index."""
    if not is_frame(rows):
        return str
    index = rows.index

    def label(number: re.Match[str]) -> str:
        found = index[int(number[0]) - 1 : int(number[0])].tolist()
        return repr(found[0]) if found else number[0]

    def relabel(match: re.Match[str]) -> str:
        return f"the {match[1]} labelled " + re.sub(r"\d+", label, match[2])

    return lambda message: _ROW_NUMBERS.sub(relabel, message)


def decode(array: Array, port: Port | None) -> Array:
    """Gives Python's own objects for what NumPy has no type for."""
    notation = (port.get("notation") or {}) if port else {}
    kind = notation.get("kind")
    if array.dtype.kind != "U" and (kind, array.dtype.kind) != ("decimal", "f"):
        return array

    def convert(value: str | float) -> object:
        if isinstance(value, float):
            return Decimal(f"{value:.{notation.get('digits', 0)}f}")
        return Decimal(value) if kind == "decimal" else value if kind == "enum" else int(value, 0)

    return np.array(list(map(convert, array.ravel().tolist())), object).reshape(array.shape)


def to_frame(arrays: Mapping[str, Array]) -> "pd.DataFrame":
    """It has a column for each element."""
    import pandas as pd

    return pd.DataFrame(
        {
            name + "".join(f"[{i}]" for i in index): array[(slice(None), *index)]
            for name, array in arrays.items()
            for index in np.ndindex(array.shape[1:])
        }
    )
