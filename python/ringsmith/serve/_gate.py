"""What every request passes: who may ask, how many at once, and how slowly."""

import asyncio
import hmac
import logging
from collections.abc import Callable
from contextlib import ExitStack

from fastapi import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ringsmith._protocol import PIECE_BYTES, is_loopback
from ringsmith.serve._limits import Budget


class Gate:
    """A route holds what it takes in `request.state.held`, until its answer has been sent."""

    def __init__(
        self,
        app: ASGIApp,
        token: str | None,
        requests: Budget,
        stall_seconds: float,
        count: Callable[[int], None],
    ) -> None:
        self._app, self._token, self._requests = app, token, requests
        self._stall_seconds, self._count = stall_seconds, count

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] == scope.get("root_path", "") + "/health":
            return await self._app(scope, receive, send)
        request = Request(scope)
        receive, send = self._watch_receiving(receive), self._watch_sending(send)
        with ExitStack() as held:
            request.state.held = held
            try:
                self._admit(request)
                held.enter_context(self._requests.hold())
                await self._app(scope, receive, send)
            except HTTPException as refusal:
                answer = {"detail": refusal.detail}
                await JSONResponse(answer, refusal.status_code, refusal.headers)(
                    scope, receive, send
                )
            except ClientDisconnect:
                logging.getLogger("ringsmith").info("a client has vanished")

    def _admit(self, request: Request) -> None:
        if self._token is not None:
            given = request.headers.get("Authorization", "").encode("latin-1")
            if not hmac.compare_digest(given, f"Bearer {self._token}".encode()):
                reason = "this server needs its token, as `Authorization: Bearer TOKEN`"
                raise HTTPException(401, reason, {"WWW-Authenticate": "Bearer"})
            return
        # A page in a browser can reach loopback too, but it sends its origin, or its own host.
        is_local = request.client is not None and is_loopback(request.client.host)
        if not is_local or not is_loopback(request.url.hostname) or "Origin" in request.headers:
            raise HTTPException(403, "without a token, this server answers only local programs")

    def _watch_receiving(self, receive: Receive) -> Receive:
        async def watched() -> Message:
            try:
                async with asyncio.timeout(self._stall_seconds):
                    return await receive()
            except TimeoutError:
                reason = f"nothing of the request has arrived for {self._stall_seconds:g} s"
                raise HTTPException(408, reason, {"Connection": "close"}) from None

        return watched

    def _watch_sending(self, send: Send) -> Send:
        async def send_in_time(message: Message) -> None:
            try:
                async with asyncio.timeout(self._stall_seconds):
                    await send(message)
            except TimeoutError:
                raise ClientDisconnect from None

        async def watched(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._count(message["status"])
            # The server would buffer a whole body, outside any budget, for a client that is slow.
            body, start = message.get("body", b""), 0
            while len(body) - start > PIECE_BYTES:
                piece = body[start : start + PIECE_BYTES]
                await send_in_time({**message, "body": piece, "more_body": True})
                start += PIECE_BYTES
            await send_in_time({**message, "body": body[start:]} if start else message)

        return watched
