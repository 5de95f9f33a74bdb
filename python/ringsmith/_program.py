"""A compiled circuit."""

import ctypes
import json
import operator
import os
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload
from weakref import WeakKeyDictionary

from ringsmith._arrays import Array, from_npz
from ringsmith._errors import BadUsage
from ringsmith._files import PathLike, parse_header
from ringsmith._keys import Key, Keys
from ringsmith._library import Handle, Library, name_list, rename_list, view, views
from ringsmith._rows import (
    PlainRows,
    Port,
    Rows,
    as_written,
    decode,
    encode,
    is_frame,
    row_labeller,
    to_frame,
)

if TYPE_CHECKING:
    import pandas as pd

Device = Literal["auto", "cuda", "cpu"]


def _count_rows(ciphertexts: Iterable[bytes], rename: Mapping[str, str] | None) -> int:
    """Files of the same ports are joined. What is malformed is the library's to refuse."""
    rows: Counter[str] = Counter()
    for index, each in enumerate(ciphertexts):
        header = parse_header(each, f"input {index}")
        with suppress(AttributeError, KeyError, TypeError):
            names = (port["name"] for port in header["ports"] if not port.get("uniform"))
            renamed = ((rename or {}).get(name, name) for name in names)
            rows.update(dict.fromkeys(renamed, operator.index(header["rows"])))
    return max(rows.values(), default=1)


class Program:
    """What `ringsmith.compile` returns. Ciphertexts are the bytes of their files.

    Rows are a mapping from ports to arrays, the array of the only port, a pandas frame, or the
    path of a file.
    """

    def __init__(self, library: PathLike, device: Device = "auto") -> None:
        """Opens a libNAME.so of `ringsmith compile --shared`."""
        self._library = Library(Path(library))
        self._unload_keys()
        self.device = device
        self.info: dict[str, Any] = json.loads(self._library.result("info"))
        """The fields of `info --json`."""

    def keygen(self, secret: Key | None = None) -> Keys:
        """With `secret`, only the other two keys are new."""
        kept = None if secret is None else bytes(secret)
        made = self._library.results(3, "keygen", self.device.encode(), view(kept))
        return Keys(*map(Key, made))

    def migrate(self, eval_key: Key, public_key: Key) -> Key:
        """Gives an evaluation key of format version 1 the public key that it lacks."""
        old, public = bytes(eval_key), bytes(public_key)
        return Key(self._library.result("migrate", view(old), view(public)))

    def encrypt(self, key: Key, rows: Rows, *, ports: Iterable[str] | None = None) -> bytes:
        """Encrypts `ports`, or all the secret ones, with the public or the secret key."""
        given = self._encode(rows)
        names = name_list([ports] if isinstance(ports, str) else () if ports is None else ports)
        if ports is not None and not names:
            raise BadUsage("`ports` is empty; leave it out to encrypt all the secret ones")
        return self._library.result(
            "encrypt", self._load(key), view(given), names, reword=row_labeller(rows)
        )

    def eval(
        self,
        key: Key,
        *inputs: bytes,
        public: "Rows | None" = None,
        rename: Mapping[str, str] | None = None,
    ) -> bytes:
        """`inputs` of the same ports are joined. `rename` maps their ports to this circuit's."""
        if any(isinstance(each, list | tuple | str | os.PathLike) for each in inputs):
            raise BadUsage("each input is an argument of its own, the bytes of a ciphertext")
        given = None if public is None else self._encode(public, _count_rows(inputs, rename))
        count = ctypes.c_size_t(len(inputs))
        return self._library.result(
            "eval",
            self._load(key),
            views(inputs),
            count,
            view(given),
            rename_list(rename),
            reword=row_labeller(public),
        )

    def keep(self, key: Key, ciphertext: bytes) -> bytes:
        """Leaves it on the evaluation key's device. `eval` takes the result in its place."""
        return self._library.result("keep", self._load(key), view(ciphertext))

    def release(self, key: Key, ticket: bytes) -> None:
        """Frees what `keep` holds, as the end of `key` does."""
        self._library.call("release", self._load(key), view(ticket))

    @overload
    def decrypt(
        self, key: Key, ciphertext: bytes, *, frame: Literal[False] = False
    ) -> dict[str, Array]: ...
    @overload
    def decrypt(self, key: Key, ciphertext: bytes, *, frame: Literal[True]) -> "pd.DataFrame": ...
    def decrypt(
        self, key: Key, ciphertext: bytes, *, frame: bool = False
    ) -> "dict[str, Array] | pd.DataFrame":
        """An array for each port, or a frame with a column for each element."""
        data = self._library.result("decrypt_arrays", self._load(key), view(ciphertext))
        ports = map(as_written, parse_header(ciphertext, "the ciphertext")["ports"])
        arrays = self._decode(data, ports)
        return to_frame(arrays) if frame else arrays

    @overload
    def run(self, rows: PlainRows) -> dict[str, Array]: ...
    @overload
    def run(self, rows: "pd.DataFrame") -> "pd.DataFrame": ...
    def run(self, rows: Rows) -> "dict[str, Array] | pd.DataFrame":
        """All four steps, under keys of its own. A frame gives a frame, with the same index."""
        keys = self._own_keys
        roles = {port["role"] for port in self.info["inputs"]}
        inputs = [self.encrypt(keys.secret, rows)] if roles != {"public"} else []
        output = self.eval(keys.eval, *inputs, public=rows if "public" in roles else None)
        return self._like(rows, self.decrypt(keys.secret, output))

    @overload
    def simulate(self, rows: PlainRows) -> dict[str, Array]: ...
    @overload
    def simulate(self, rows: "pd.DataFrame") -> "pd.DataFrame": ...
    def simulate(self, rows: Rows) -> "dict[str, Array] | pd.DataFrame":
        """As `run`, but in the clear. It warns of rows that `run` might refuse, or get wrong."""
        given = self._encode(rows)
        data = self._library.result("simulate", view(given), reword=row_labeller(rows))
        return self._like(rows, self._decode(data, self.info["outputs"]))

    def _encode(self, rows: Rows, count: int = 1) -> bytes:
        return encode(rows, self.info["inputs"], count)

    def _decode(self, data: bytes, ports: Iterable[Port]) -> dict[str, Array]:
        by_name = {port["name"]: port for port in ports}
        return {name: decode(array, by_name.get(name)) for name, array in from_npz(data).items()}

    def _like(self, rows: Rows, arrays: dict[str, Array]) -> "dict[str, Array] | pd.DataFrame":
        if not is_frame(rows):
            return arrays
        results = to_frame(arrays)
        is_total = self.info["max_rows"] is not None and len(results) == 1
        has_same_rows = not is_total and len(results) == len(rows)
        return results.set_axis(rows.index) if has_same_rows else results

    @cached_property
    def _own_keys(self) -> Keys:
        return self.keygen()

    def _unload_keys(self) -> None:
        self._loaded: WeakKeyDictionary[Key, Handle] = WeakKeyDictionary()
        self._loading = threading.Lock()
        self._process = os.getpid()

    def _load(self, key: Key) -> Handle:
        if self._process != os.getpid():  # A child of fork cannot use its parent's.
            self._unload_keys()
        if not isinstance(key, Key):
            raise BadUsage(f"expected a Key such as keys.public, got {type(key).__name__}")
        with self._loading:
            if key not in self._loaded:
                self._loaded[key] = self._library.load_key(self.device, bytes(key))
            return self._loaded[key]
