"""The framing of keys and ciphertexts. Checksums and contents are the library's to check."""

import errno
import itertools
import json
import math
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

from ringsmith._errors import BadInput

PathLike = str | os.PathLike[str]
KEY_MAGIC = b"RSMITHKY"
CIPHERTEXT_MAGIC = b"RSMITHCT"
_START = struct.Struct("<8sII")  # The magic, the version, and the length of the header.
_RECORD_START = struct.Struct("<QQ")  # Its number and its length.
_CHECKSUM_BYTES = 8
_JOINED_BITS = 256  # In a record of results or seeded inputs, on TFHE's multi-bit sets.


def head_size(start: bytes) -> int:
    """The bytes of a file up to the end of its header, as far as its `start` tells."""
    return _START.size + (_START.unpack_from(start)[2] if len(start) >= _START.size else 0)


def parse_header(data: bytes, name: str) -> dict[str, Any]:
    try:
        magic, _, length = _START.unpack_from(data)
        header = json.loads(data[_START.size : _START.size + length])
        if magic in (KEY_MAGIC, CIPHERTEXT_MAGIC) and isinstance(header["kind"], str):
            return dict(header)
    except (struct.error, ValueError, TypeError, KeyError, RecursionError):
        pass
    raise BadInput(f"{name}: this is not a Ringsmith key or ciphertext, or it is damaged")


def _count_records(header: dict[str, Any]) -> tuple[int, Iterator[int]]:
    """The records of the uniform ports, and those of each batch."""
    ports = header.get("ports", [])
    counts = {True: 0, False: 0}
    for port in ports:
        counts[port.get("uniform", False)] += (
            sum(limbs != 0 for limbs in port["limbs"])
            if "limbs" in port
            else int(port["width"]) * math.prod(map(int, port["shape"]))
        )
    joins = any(port.get("layout") == "packed" or port.get("seeded") for port in ports)
    if not (joins and "group_bits" in header["parameters"]):
        return counts[True], itertools.repeat(counts[False])
    rows, most = int(header["rows"]), int(header["parameters"]["batch_rows"])
    bits = (counts[False] * min(most, left) for left in range(rows, 0, -most))
    records = (-(-count // _JOINED_BITS) for count in bits)
    return -(-counts[True] // _JOINED_BITS), itertools.chain(records, itertools.repeat(0))


class CiphertextFile:
    """Cuts a file into its head, which ends with the uniform ports, and then batch after batch."""

    def __init__(self, file: IO[bytes]) -> None:
        self.name = file.name
        self._file = file
        self._left = os.fstat(file.fileno()).st_size
        head = self._read(min(_START.size, self._left))
        if head.startswith((KEY_MAGIC, CIPHERTEXT_MAGIC)):
            head += self._read(int.from_bytes(head[-4:], "little") + _CHECKSUM_BYTES)
        header = parse_header(head, self.name)
        try:
            uniform, self._batch_records = _count_records(header)
        except (AttributeError, KeyError, TypeError, ValueError):
            raise BadInput(f"{self.name}: the file is damaged: its ports are malformed") from None
        self.head = head + self._read_records(uniform)

    def next_batch(self) -> bytes:
        return self._read_records(next(self._batch_records))

    def expect_end(self) -> None:
        if self._left != 0:
            raise BadInput(f"{self.name}: the file is damaged: there is more after its last record")

    def _read(self, size: int) -> bytes:
        if size > self._left:
            raise BadInput(f"{self.name}: the file is truncated")
        self._left -= size
        return self._file.read(size)

    def _read_records(self, count: int) -> bytes:
        start, size = self._file.tell(), 0
        for _ in range(count):
            if size + _RECORD_START.size > self._left:
                raise BadInput(f"{self.name}: the file is truncated")
            framing = os.pread(self._file.fileno(), _RECORD_START.size, start + size)
            size += _RECORD_START.size + _RECORD_START.unpack(framing)[1] + _CHECKSUM_BYTES
        return self._read(size)


def _sync_name(path: Path) -> None:
    """Flushes the folder that holds `path`."""
    try:
        descriptor = os.open(path.parent, os.O_RDONLY | os.O_DIRECTORY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as failure:
        # A drop box cannot be opened, and some file systems flush no folders.
        if failure.errno not in (errno.EACCES, errno.EINVAL):
            raise


def _take_free_name(partial: Path, path: Path) -> None:
    try:
        os.link(partial, path)
    except OSError:
        # FAT and many network mounts have no hard links. There an empty file claims the name first.
        path.touch(mode=0o600, exist_ok=False)
        try:
            os.replace(partial, path)
        except OSError:
            path.unlink()
            raise


def create_folder(folder: Path) -> None:
    """With those above it, so that they outlast a power cut."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    for each in missing:
        _sync_name(each)


@contextmanager
def atomic_file(path: Path, *, replaces: bool, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """It appears under its name whole or not at all, and is then on the disk."""
    partial = path.with_name(f"{path.name}.partial-{uuid4().hex}")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        (os.replace if replaces else _take_free_name)(partial, path)
    finally:
        partial.unlink(missing_ok=True)
    _sync_name(path)
