"""The keys that are on the device. All of it is for the event loop's thread."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.concurrency import run_in_threadpool

from ringsmith._errors import NoResource
from ringsmith._library import Buffer, Handle
from ringsmith._program import Program
from ringsmith.serve._store import Client


class LoadedKeys:
    """Requests get a place in the order of their arrival, and the longest idle key makes room."""

    def __init__(self, program: Program, most: int) -> None:
        self._program, self._most = program, most
        self._places = asyncio.Semaphore(most)
        self._idle: dict[Client, Handle] = {}
        self._busy = 0

    def __len__(self) -> int:
        return len(self._idle) + self._busy

    @asynccontextmanager
    async def use(self, client: Client, key: Buffer) -> AsyncIterator[Handle]:
        async with client.turn, self._places:
            self._busy += 1
            handle = self._idle.pop(client, None)
            try:
                handle = handle or await self._load(key)
                yield handle
            except NoResource:
                handle = None  # After a failure of the device, the next request starts afresh.
                raise
            finally:
                self._busy -= 1
                if handle is not None and not client.is_forgotten:
                    self._idle[client] = handle

    def unload(self, client: Client) -> None:
        self._idle.pop(client, None)

    async def _load(self, key: Buffer) -> Handle:
        while len(self) > self._most:
            self.unload(next(iter(self._idle)))
        load = self._program._library.load_key
        while True:
            try:
                return await run_in_threadpool(load, self._program.device, key)
            except NoResource:
                if not self._idle:
                    raise
                self.unload(next(iter(self._idle)))
