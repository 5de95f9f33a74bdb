"""What each route does."""

import ctypes
import json
import math
import secrets
import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from ringsmith._errors import BadUsage
from ringsmith._files import head_size
from ringsmith._library import view, views
from ringsmith._program import Program
from ringsmith.serve._bodies import (
    Bytes,
    check_head_size,
    declared_size,
    read_into_file,
    read_into_memory,
)
from ringsmith.serve._device import LoadedKeys
from ringsmith.serve._limits import Budget, Limits
from ringsmith.serve._metrics import Metrics
from ringsmith.serve._store import Client, Store

# A result is in the library's memory and in Python's at once.
_RESULT_COPIES = 2
# So much text is parsed in less time than a thread takes to wake.
_QUICK_BYTES = 1 << 14


async def _require_listener(request: Request) -> None:
    """Nothing is computed or kept for a client that has given up."""
    if await request.is_disconnected():
        raise ClientDisconnect


class Service:
    def __init__(self, program: Program, limits: Limits) -> None:
        self._library, self._limits = program._library, limits
        info, header = self._library.results(2, "private_describe")
        self.description: dict[str, Any] = {
            "info": json.loads(info),
            "header": json.loads(header),
            "limits": asdict(limits),
        }
        # A file may hold more ports than the circuit takes.
        self._most_head = max(1 << 20, 4 * len(header))
        self._store = Store(limits)
        self._device = LoadedKeys(program, limits)
        self._memory = Budget(limits.max_memory, "bytes of memory")
        self._running: dict[Request, ctypes.c_int] = {}  # Each with the flag that cancels it.
        self.requests = Budget(limits.max_requests, "requests")
        self.metrics = Metrics(
            requests_under_way=lambda: self.requests.used,
            memory_bytes=lambda: self._memory.used,
            storage_bytes=lambda: self._store.storage.used,
            keys=lambda: self._store.keys.used,
            resident_bytes=lambda: self._device.resident_bytes,
            loaded_keys=lambda: len(self._device),
        )

    def client(self, request: Request, name: str) -> Client:
        client = self._store.find(name)
        request.state.held.enter_context(client.use())
        return client

    async def add_key(self, request: Request) -> str:
        size = declared_size(request, self._limits.max_upload)
        self._make_room(size, keys=1)
        with self._store.receive(size, self._store.keys) as upload:
            await read_into_file(request, upload.path, "eval_key", self._most_head)
            client = Client(upload, self._limits)
            try:
                async with self._device.use(client):  # Loading checks all of it.
                    await _require_listener(request)
            except BaseException:
                self._device.unload(client)
                raise
        client.last_used = time.monotonic()
        self._store.add(client)
        return client.name

    def _make_room(self, size: int, keys: int) -> None:
        """A key without ciphertexts is no loss: a client that is still there sends it again."""
        idle = self._store.idle_since(time.monotonic() - self._limits.stall_seconds)
        spare = [client for client in idle if not client.ciphertexts]
        if self._store.storage.is_short_of(size - sum(client.key.size for client in spare)):
            return
        for client in sorted(spare, key=lambda each: each.last_used):
            if self._store.keys.is_short_of(keys) or self._store.storage.is_short_of(size):
                self.forget(client)

    def forget(self, client: Client) -> None:
        self._store.forget(client)
        self._device.unload(client)

    async def add_ciphertext(self, request: Request, client: Client) -> str:
        size, key = declared_size(request, self._limits.max_upload), client.key_head
        self._make_room(size, keys=0)
        with self._store.receive(size, client.places) as upload:
            await read_into_file(request, upload.path, "ciphertext", self._most_head)
            data = upload.map()
            with self._memory.hold(size):  # Checking holds a record, and that may be all of it.
                await run_in_threadpool(self._library.call, "private_check", view(key), view(data))
            await _require_listener(request)
            self._store.find(client.name)  # It may have been forgotten meanwhile.
        name = secrets.token_hex(16)
        client.ciphertexts[name] = upload
        return name

    def remove_ciphertext(self, client: Client, name: str) -> None:
        self._store.remove(client.find(name))
        del client.ciphertexts[name]

    async def evaluate(
        self, request: Request, client: Client, inputs: Sequence[str], public: int, rename: str
    ) -> bytes:
        size, key = declared_size(request, self._limits.max_upload), client.key_head
        if len(inputs) > (most := self._limits.max_ciphertexts):
            raise HTTPException(413, f"there are {len(inputs)} inputs, and the limit is {most}")
        stored = {each: client.map_ciphertext(each[1:]) for each in inputs if each.startswith("@")}
        if (listed := public + sum(int(each) for each in inputs if each not in stored)) != size:
            raise BadUsage(f"the inputs add up to {listed:,} bytes, but the body has {size:,}")
        request.state.held.enter_context(self._memory.hold(size))
        files, rows = self._cut(await read_into_memory(request, size), inputs, stored)
        count, text = ctypes.c_size_t(len(files)), view(rows if public else None)
        rest = (count, text, rename.encode())

        result = ctypes.c_double()
        measuring = ("private_measure", view(key), views(files), *rest, ctypes.byref(result))
        if public + sum(head_size(bytes(each[: head_size(b"")])) for each in files) < _QUICK_BYTES:
            self._library.call(*measuring)
        else:
            await run_in_threadpool(self._library.call, *measuring)
        needed = _RESULT_COPIES * math.ceil(result.value)
        request.state.held.enter_context(self._memory.hold(needed, beside=size))
        waits = not self._device.is_ready_for(client)
        async with self._device.use(client) as loaded:
            if waits:
                await _require_listener(request)
            sources = [
                await self._device.keep(loaded, each[1:], file) if each in stored else file
                for each, file in zip(inputs, files, strict=True)
            ]
            cancel = self._running[request] = ctypes.c_int()
            request.state.held.callback(self._running.pop, request)
            evaluating = ("private_eval", ctypes.byref(cancel), loaded.handle, views(sources))
            with self.metrics.evaluations.time():
                return await run_in_threadpool(self._library.result, *evaluating, *rest)

    def _cut(
        self, body: Bytes, inputs: Sequence[str], stored: dict[str, Bytes]
    ) -> tuple[list[Bytes], Bytes]:
        """The file of each input, and the rest of the body."""
        files = []
        for index, each in enumerate(inputs):
            if each in stored:
                files.append(stored[each])
                continue
            files.append(body[: int(each)])
            check_head_size(bytes(files[-1][: head_size(b"")]), self._most_head, f"input {index}")
            body = body[int(each) :]
        return files, body

    async def sweep(self) -> None:
        for request, cancel in list(self._running.items()):
            if await request.is_disconnected():
                cancel.value = 1
        now = time.monotonic()
        for client in self._store.idle_since(now - self._limits.forget_seconds):
            self.forget(client)
        for client in self._store.idle_since(now - self._limits.unload_seconds):
            self._device.unload(client)

    def close(self) -> None:
        self._store.close()
