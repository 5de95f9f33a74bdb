"""How much a server takes on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from fastapi import HTTPException

from ringsmith._protocol import BUSY


@dataclass(frozen=True)
class Limits:
    """Each is also an option of `ringsmith serve`, such as `--max-upload`."""

    max_upload: int = 4 * 10**9
    max_memory: int = 8 * 10**9
    max_storage: int = 32 * 10**9
    max_resident: int = 8 * 10**9
    max_requests: int = 128
    max_requests_per_key: int = 16
    max_keys: int = 256
    max_loaded_keys: int = 4
    max_ciphertexts: int = 64
    stall_seconds: float = 30
    unload_seconds: float = 300
    forget_seconds: float = 86_400


MEANINGS = {
    "max_upload": "the bytes of one request",
    "max_memory": "the bytes of all inputs and results that are under way",
    "max_storage": "the bytes of all keys and stored ciphertexts, on disk",
    "max_resident": "the bytes of the stored ciphertexts that stay on the device",
    "max_requests": "the requests under way",
    "max_requests_per_key": "those of one key",
    "max_keys": "the keys that are kept",
    "max_loaded_keys": "those on the device, each with the memory of an evaluation",
    "max_ciphertexts": "the stored ciphertexts of one key, and the inputs of one evaluation",
    "stall_seconds": "how long a request or an answer may make no progress",
    "unload_seconds": "how long an idle key stays on the device",
    "forget_seconds": "how long an idle key is kept, with its ciphertexts",
}


class Budget:
    """Something of which all requests together may hold only so much. For one thread."""

    def __init__(self, limit: int, what: str) -> None:
        self.used = 0
        self._limit, self._what = limit, what

    def take(self, amount: int, beside: int = 0) -> None:
        """The request holds `beside` already. What could never fit is too large, not too early."""
        if amount + beside > self._limit:
            needs = f"this needs {amount + beside:,} {self._what}"
            raise HTTPException(413, f"{needs}, and the limit is {self._limit:,}")
        if self.is_short_of(amount):
            reason = f"the server is at its limit of {self._limit:,} {self._what}"
            raise HTTPException(BUSY, reason, {"Retry-After": "1"})
        self.used += amount

    def is_short_of(self, amount: int) -> bool:
        """Whether `take` would fail now, but could succeed later."""
        return amount <= self._limit < self.used + amount

    def give_back(self, amount: int) -> None:
        self.used -= amount

    @contextmanager
    def hold(self, amount: int = 1, beside: int = 0) -> Iterator[None]:
        self.take(amount, beside)
        try:
            yield
        finally:
            self.give_back(amount)
