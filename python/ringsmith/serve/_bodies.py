"""The bodies of requests, which arrive piece by piece."""

from collections.abc import AsyncIterator
from pathlib import Path

import numpy as np
import numpy.typing as npt
from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool

from ringsmith._errors import BadInput
from ringsmith._files import KEY_MAGIC, head_size, parse_header
from ringsmith._protocol import PIECE_BYTES

Bytes = npt.NDArray[np.uint8]


def declared_size(request: Request, most: int) -> int:
    """A size is judged before any of the body is read."""
    length = request.headers.get("Content-Length", "")
    if not length.isdecimal() or "Transfer-Encoding" in request.headers:
        raise HTTPException(411, "a request must give its Content-Length")
    if int(length) > most:
        raise HTTPException(
            413, f"the request has {int(length):,} bytes, and the limit is {most:,}"
        )
    return int(length)


def check_head_size(start: bytes, most: int, name: str) -> int:
    """JSON takes many times its size once it is parsed."""
    if not start.startswith(KEY_MAGIC[:-2]):
        raise BadInput(f"{name}: this is not a Ringsmith key or ciphertext")
    if (size := head_size(start)) > most:
        raise HTTPException(
            413, f"{name}: its header has {size:,} bytes, and the limit is {most:,}"
        )
    return size


async def read_into_memory(request: Request, size: int) -> Bytes:
    body, filled = np.empty(size, np.uint8), 0
    async for piece in request.stream():
        body.data[filled : filled + len(piece)] = piece
        filled += len(piece)
    return body[:filled]


async def _read_head(pieces: AsyncIterator[bytes], most: int, name: str) -> bytes:
    head = bytearray()
    async for piece in pieces:
        head += piece
        start = bytes(head[: head_size(b"")])
        if len(start) == head_size(b"") and len(head) >= check_head_size(start, most, name):
            break
    return bytes(head)


async def read_into_file(request: Request, path: Path, kind: str, most_head: int) -> None:
    """Nothing reaches the disk before its header has shown that it is of that kind."""
    pieces = request.stream()
    head = await _read_head(pieces, most_head, "the upload")
    found = parse_header(head, "the upload")["kind"]
    if found == "secret_key":
        raise BadInput("this is a secret key, which must stay with its owner; nothing was kept")
    if found != kind:
        raise BadInput(f"the upload is of the kind {found[:20]}, but {kind} is needed")
    with path.open("xb") as file:
        waiting, size = [head], len(head)
        async for piece in pieces:
            waiting.append(piece)
            size += len(piece)
            if size >= 4 * PIECE_BYTES:
                await run_in_threadpool(file.writelines, waiting)
                waiting, size = [], 0
        await run_in_threadpool(file.writelines, waiting)
