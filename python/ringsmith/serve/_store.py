"""The clients' keys and ciphertexts, as files. All of it is for the event loop's thread."""

import asyncio
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import numpy as np
from fastapi import HTTPException

from ringsmith._files import head_size
from ringsmith._protocol import KEY_IS_GONE
from ringsmith.serve._bodies import Bytes
from ringsmith.serve._limits import Budget, Limits

_CHECKSUM_BYTES = 8


def _unknown_key() -> HTTPException:
    reason = "there is no such key, or the server has forgotten it; upload it again"
    return HTTPException(KEY_IS_GONE, reason)


def _make_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="ringsmith-serve-")


@dataclass(frozen=True)
class Upload:
    path: Path
    size: int
    places: Budget

    def map(self) -> Bytes:
        """It stays valid though the upload is removed."""
        return np.memmap(self.path, np.uint8, "r")

    def read_head(self) -> bytes:
        """Up to the end of the header's checksum."""
        with self.path.open("rb") as file:
            start = file.read(head_size(b""))
            return start + file.read(head_size(start) - len(start) + _CHECKSUM_BYTES)


class Client:
    """One evaluation key, and the ciphertexts that only it can use."""

    def __init__(self, key: Upload, limits: Limits) -> None:
        self.name = secrets.token_urlsafe(32)  # Knowing it is what makes a request this client's.
        self.key = key
        self.key_head = key.read_head()  # Enough to match inputs to the key.
        self.ciphertexts: dict[str, Upload] = {}
        self.places = Budget(limits.max_ciphertexts, "ciphertexts for one key")
        self.requests = Budget(limits.max_requests_per_key, "requests for one key")
        self.turn = asyncio.Lock()
        self.last_used = time.monotonic()
        self.is_forgotten = False

    def map_key(self) -> Bytes:
        if self.is_forgotten or not self.key.path.exists():
            raise _unknown_key()
        return self.key.map()

    def find(self, name: str) -> Upload:
        if name not in self.ciphertexts:
            raise HTTPException(404, "this key has no such ciphertext; upload it again")
        return self.ciphertexts[name]

    def map_ciphertext(self, name: str) -> Bytes:
        try:
            return self.find(name).map()
        except FileNotFoundError:
            raise HTTPException(404, "this ciphertext's file is gone; upload it again") from None

    @contextmanager
    def use(self) -> Iterator[None]:
        with self.requests.hold():
            try:
                yield
            finally:
                self.last_used = time.monotonic()


class Store:
    def __init__(self, limits: Limits) -> None:
        self.storage = Budget(limits.max_storage, "bytes of storage")
        self.keys = Budget(limits.max_keys, "keys")
        self._folder = _make_folder()
        self._clients: dict[str, Client] = {}

    @contextmanager
    def receive(self, size: int, places: Budget) -> Iterator[Upload]:
        """Room for a file, and one of `places`. Both are kept unless the block fails."""
        if not Path(self._folder.name).exists():  # A cleaner of TMPDIR removes what is old.
            self._folder = _make_folder()
        with places.hold(), self.storage.hold(size):
            upload = Upload(Path(self._folder.name, uuid4().hex), size, places)
            try:
                yield upload
            except BaseException:
                upload.path.unlink(missing_ok=True)
                raise
        places.take(1)
        self.storage.take(size)

    def remove(self, upload: Upload) -> None:
        upload.path.unlink(missing_ok=True)
        upload.places.give_back(1)
        self.storage.give_back(upload.size)

    def add(self, client: Client) -> None:
        self._clients[client.name] = client

    def find(self, name: str) -> Client:
        if name not in self._clients:
            raise _unknown_key()
        return self._clients[name]

    def forget(self, client: Client) -> None:
        del self._clients[client.name]
        client.is_forgotten = True
        for upload in (client.key, *client.ciphertexts.values()):
            self.remove(upload)
        client.ciphertexts.clear()

    def idle_since(self, moment: float) -> list[Client]:
        clients = self._clients.values()
        return [each for each in clients if each.requests.used == 0 and each.last_used < moment]

    def close(self) -> None:
        self._folder.cleanup()
