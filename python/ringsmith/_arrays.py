"""NumPy's files in memory, which is how rows reach the library and come back."""

import io
import zipfile
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from ringsmith._errors import BadInput

Array: TypeAlias = npt.NDArray[Any]


def to_array(name: str, values: object) -> Array:
    """An array of a type that needs no pickle, with every value as it was."""
    if np.ma.is_masked(values):
        raise BadInput(f"'{name}' has masked values; fill them, or leave out their rows")
    # NumPy would round a list of large integers to doubles.
    array = np.asarray(values) if hasattr(values, "__array__") else np.array(values, dtype=object)
    if array.dtype.kind not in "OT":
        return array
    items = array.ravel().tolist()
    types = set(map(type, items))
    if len(types) == 1 and issubclass(types.pop(), int | float | np.number | np.bool_):
        typed = np.array(items)
        if typed.dtype.kind in "iub" or not isinstance(items[0], int):
            return typed.reshape(array.shape)
    return np.array(list(map(_spell, items)), str).reshape(array.shape)


def _spell(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, np.floating):  # Its own shortest digits would be another double.
        return repr(float(value))
    return "" if value is None else str(value).strip()


def to_npy(array: Array) -> bytes:
    file = io.BytesIO()
    np.save(file, array, allow_pickle=False)
    return file.getvalue()


def to_npz(arrays: Iterable[tuple[str, Array]]) -> bytes:
    """`numpy.savez` would take some names for its own parameters. Equal arrays give equal bytes."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        names = set()
        for name, array in arrays:
            if name in names:
                raise BadInput(f"two columns have the name '{name}'")
            names.add(name)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), to_npy(array))
    return file.getvalue()


def from_npz(data: bytes) -> dict[str, Array]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {
            name.removesuffix(".npy"): np.load(archive.open(name), allow_pickle=False)
            for name in archive.namelist()
        }
