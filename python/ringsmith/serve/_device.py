"""The keys and ciphertexts that are on the device. All of it is for the event loop's thread."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from starlette.concurrency import run_in_threadpool

from ringsmith._errors import NoResource
from ringsmith._library import Buffer, Handle, view
from ringsmith._program import Program
from ringsmith.serve._bodies import Bytes
from ringsmith.serve._limits import Limits
from ringsmith.serve._store import Client


@dataclass
class LoadedKey:
    handle: Handle
    # By the name of a stored ciphertext: the ticket that stands for it, and the size of its file.
    kept: dict[str, tuple[bytes, int]] = field(default_factory=dict)


class LoadedKeys:
    """Requests get a place in the order of their arrival, and the longest idle key makes room."""

    def __init__(self, program: Program, limits: Limits) -> None:
        self._library, self._device, self._limits = program._library, program.device, limits
        self._places = asyncio.Semaphore(limits.max_loaded_keys)
        self._idle: dict[Client, LoadedKey] = {}
        self._busy = 0
        self.resident_bytes = 0

    def __len__(self) -> int:
        return len(self._idle) + self._busy

    def is_ready_for(self, client: Client) -> bool:
        """Whether `use` would not wait."""
        return client in self._idle and not client.turn.locked() and not self._places.locked()

    @asynccontextmanager
    async def use(self, client: Client) -> AsyncIterator[LoadedKey]:
        async with client.turn, self._places:
            self._busy += 1
            loaded, is_sound = self._idle.pop(client, None), True
            try:
                loaded = loaded or LoadedKey(await self._load(client.map_key()))
                for name in loaded.kept.keys() - client.ciphertexts.keys():
                    await self._release(loaded, name)
                yield loaded
            except NoResource:
                is_sound = False  # After a failure of the device, the next request starts afresh.
                raise
            finally:
                self._busy -= 1
                if loaded is not None:
                    self._idle[client] = loaded
                if client.is_forgotten or not is_sound:
                    self.unload(client)

    async def keep(self, loaded: LoadedKey, name: str, file: Bytes) -> Buffer:
        """What `eval` takes for a stored ciphertext: a ticket, or without room its file."""

        def keep() -> None:  # It notes the ticket itself, as its caller may have been cancelled.
            loaded.kept[name] = (self._library.result("keep", loaded.handle, view(file)), len(file))

        if name not in loaded.kept and self.resident_bytes + len(file) <= self._limits.max_resident:
            self.resident_bytes += len(file)
            try:
                with suppress(NoResource):
                    await run_in_threadpool(keep)
            finally:
                self.resident_bytes -= 0 if name in loaded.kept else len(file)
        return loaded.kept[name][0] if name in loaded.kept else file

    def unload(self, client: Client) -> None:
        if loaded := self._idle.pop(client, None):
            self.resident_bytes -= sum(size for _, size in loaded.kept.values())

    async def _release(self, loaded: LoadedKey, name: str) -> None:
        ticket, size = loaded.kept.pop(name)
        self.resident_bytes -= size
        await run_in_threadpool(self._library.call, "release", loaded.handle, view(ticket))

    async def _load(self, key: Buffer) -> Handle:
        while len(self) > self._limits.max_loaded_keys:
            self.unload(next(iter(self._idle)))
        while True:
            try:
                return await run_in_threadpool(self._library.load_key, self._device, key)
            except NoResource:
                if not self._idle:
                    raise
                self.unload(next(iter(self._idle)))
