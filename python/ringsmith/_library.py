"""A circuit's shared library, through ctypes, which releases the interpreter lock in each call."""

import ctypes
import logging
import os
import warnings
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from ringsmith._errors import BadInput, BadUsage, SecurityWarning, error_for

Buffer = bytes | npt.NDArray[np.uint8]
# A descriptor for each library. Neither is ever closed.
_pinned: dict[tuple[int, int], int] = {}


class Bytes(ctypes.Structure):
    """`ringsmith_bytes`."""

    _fields_ = (("data", ctypes.c_void_p), ("size", ctypes.c_size_t))


def view(data: Buffer | None) -> Bytes:
    """No copy is made, so `data` must outlive the call."""
    if data is None:
        return Bytes()
    return Bytes(np.frombuffer(data, np.uint8).ctypes.data, len(data))


def views(buffers: Sequence[Buffer]) -> ctypes.Array[Bytes]:
    return (Bytes * len(buffers))(*map(view, buffers))


def name_list(names: Iterable[str]) -> bytes:
    listed = list(names)
    if any("," in name for name in listed):
        raise BadUsage(f"a port that has a comma in its name cannot be listed: {listed}")
    return ",".join(listed).encode()


def rename_list(rename: Mapping[str, str] | None) -> bytes:
    return name_list(f"{old}={new}" for old, new in (rename or {}).items())


class Handle:
    """Something that the library holds until this object goes."""

    def __init__(self, library: "Library", release: str, needs: object = None) -> None:
        self._as_parameter_ = pointer = ctypes.c_void_p()
        self.address = ctypes.byref(pointer)
        function = library.function(release)
        # The finalizer's arguments keep `needs` alive until it has run.
        weakref.finalize(self, lambda _: function(pointer), needs).atexit = False


def _pin(path: Path) -> Path:
    """A name for the file as it is now: the loader never looks at a name that it knows again."""
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        identity = (status.st_dev, status.st_ino)
        if identity not in _pinned:
            _pinned[identity] = os.dup(file.fileno())
    return Path(f"/proc/self/fd/{_pinned[identity]}")


class Library:
    def __init__(self, path: Path) -> None:
        self.prefix = path.name.removeprefix("lib").split(".")[0].replace("-", "_")
        self.path = _pin(path)
        try:
            self._code = ctypes.CDLL(str(self.path))
            self.function("load_key")
        except (OSError, AttributeError) as failure:
            raise BadInput(
                f"{path}: this is not a library of `compile --shared` under its own name"
            ) from failure
        if not hasattr(self._code, f"{self.prefix}_decrypt_arrays"):
            raise BadInput(f"{path}: an earlier version made this library; compile it again")
        self.function("message").restype = ctypes.c_char_p

    def function(self, name: str) -> Any:  # noqa: ANN401 (ctypes has no type for it)
        return getattr(self._code, f"{self.prefix}_{name}")

    def call(self, name: str, *arguments: object, reword: Callable[[str], str] = str) -> None:
        status = self.function(name)(*arguments)
        message = reword(self.function("message")().decode(errors="replace"))
        if status != 0:
            raise error_for(status, message)
        for line in message.splitlines():
            kind, _, text = line.partition(": ")
            if kind == "warning":
                category = RuntimeWarning if name == "simulate" else SecurityWarning
                warnings.warn(text, category, stacklevel=1)
            else:
                logging.getLogger("ringsmith").info(text)

    def results(
        self, count: int, name: str, *arguments: object, reword: Callable[[str], str] = str
    ) -> list[bytes]:
        """Calls a function whose last `count` parameters are results."""
        results = [Bytes() for _ in range(count)]
        self.call(name, *arguments, *map(ctypes.byref, results), reword=reword)
        try:
            return [bytes((ctypes.c_char * each.size).from_address(each.data)) for each in results]
        finally:
            for each in results:
                self.function("free")(ctypes.byref(each))

    def result(self, name: str, *arguments: object, reword: Callable[[str], str] = str) -> bytes:
        return self.results(1, name, *arguments, reword=reword)[0]

    def load_key(self, device: str, key: Buffer) -> Handle:
        handle = Handle(self, "unload_key")
        self.call("load_key", device.encode(), view(key), handle.address)
        return handle
