"""The routes, as OpenAPI describes them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Header, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel, Field, StringConstraints
from starlette.requests import ClientDisconnect

from ringsmith._errors import BadInput, BadUsage, Error, NoResource
from ringsmith._program import Program
from ringsmith._protocol import BUSY, KEY_HEADER, KEY_IS_GONE
from ringsmith.serve._gate import Gate
from ringsmith.serve._limits import Limits
from ringsmith.serve._service import Service

_SWEEP_SECONDS = 1
_OCTETS = "application/octet-stream"
_BINARY = {"content": {_OCTETS: {"schema": {"type": "string", "format": "binary"}}}}
_UPLOAD = {"requestBody": {"required": True, **_BINARY}}
_REFUSALS = {
    400: "A key, a ciphertext or the rows are bad",
    401: "The token is missing or wrong",
    403: "There is no token, and the request is not a local program's",
    404: "The key has no such ciphertext",
    408: "The body stalled",
    KEY_IS_GONE: "The key is unknown; upload it again",
    411: "There is no Content-Length",
    413: "The request can never fit the limits",
    422: "The query is malformed, or does not match the body",
    BUSY: "The server is at a limit; try again",
    503: "Memory, the disk or the device failed",
}

KeyName = Annotated[str, Header(alias=KEY_HEADER, description="The name that the key was given")]
Input = Annotated[str, StringConstraints(pattern=r"^([0-9]{1,15}|@[0-9a-f]{1,64})$")]


class Circuit(BaseModel):
    info: dict[str, Any] = Field(description="A client's `info --json`")
    header: dict[str, Any] = Field(description="The parameters and inputs, as a file's header")
    limits: dict[str, float]


class Named(BaseModel):
    name: str


class Refusal(BaseModel):
    detail: str


def _circuit_routes(service: Service) -> APIRouter:
    refusals: dict[int | str, dict[str, Any]] = {
        status: {"description": meaning, "model": Refusal} for status, meaning in _REFUSALS.items()
    }
    routes = APIRouter(prefix="/v1", responses=refusals)

    @routes.get("/circuit")
    async def describe() -> Circuit:
        """All that a client needs to make keys and to encrypt."""
        return Circuit(**service.description)

    @routes.post("/keys", status_code=201, openapi_extra=_UPLOAD)
    async def add_key(request: Request) -> Named:
        """Takes an `eval.key`. Whoever knows its name can use it, so keep that secret."""
        return Named(name=await service.add_key(request))

    @routes.delete("/keys", status_code=204)
    async def forget_key(request: Request, key: KeyName) -> None:
        """Forgets the key and its ciphertexts."""
        service.forget(service.client(request, key))

    @routes.post("/ciphertexts", status_code=201, openapi_extra=_UPLOAD)
    async def add_ciphertext(request: Request, key: KeyName) -> Named:
        """Keeps a ciphertext for later evaluations with this key."""
        return Named(name=await service.add_ciphertext(request, service.client(request, key)))

    @routes.delete("/ciphertexts", status_code=204)
    async def remove_ciphertext(request: Request, key: KeyName, name: str) -> None:
        service.remove_ciphertext(service.client(request, key), name)

    @routes.post(
        "/evaluations", response_class=Response, responses={200: _BINARY}, openapi_extra=_UPLOAD
    )
    async def evaluate(
        request: Request,
        key: KeyName,
        inputs: Annotated[
            tuple[Input, ...],
            Query(
                alias="input",
                description="The size of a file in the body, or @NAME of a stored one",
            ),
        ] = (),
        public: Annotated[int, Query(ge=0, description="The size of the public rows")] = 0,
        rename: Annotated[str, Query(description="OLD=NEW,...")] = "",
    ) -> Response:
        """The body is the input files in order, and then any public rows as CSV."""
        client = service.client(request, key)
        result = await service.evaluate(request, client, inputs, public, rename)
        return Response(result, media_type=_OCTETS)

    return routes


async def _refuse(request: Request, failure: Exception) -> Response:
    if isinstance(failure, NoResource) and await request.is_disconnected():
        raise ClientDisconnect  # Its evaluation was cancelled, which is no failure of the server.
    if isinstance(failure, RequestValidationError):
        faults = (f"{' '.join(map(str, each['loc']))}: {each['msg']}" for each in failure.errors())
        return JSONResponse({"detail": "; ".join(faults)}, 422)
    if isinstance(failure, Error):
        status = (
            400 if isinstance(failure, BadInput) else 422 if isinstance(failure, BadUsage) else 503
        )
        return JSONResponse({"detail": str(failure)}, status)
    cause = failure.strerror if isinstance(failure, OSError) else "out of memory"
    return JSONResponse({"detail": f"the server cannot hold this: {cause}"}, 503)


def check_token(token: str | None) -> None:
    if token is not None and (len(token) < 16 or not token.isascii() or not token.isprintable()):
        raise BadUsage("a token must be at least 16 printable ASCII characters")


def application(
    program: Program, limits: Limits | None = None, token: str | None = None
) -> FastAPI:
    """An ASGI application for one process. Without a token, it answers only on loopback."""
    check_token(token)
    limits = limits or Limits()
    service = Service(program, limits)

    async def sweep() -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            await service.sweep()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        sweeping = asyncio.create_task(sweep())
        yield
        sweeping.cancel()
        service.close()

    # The pages that FastAPI makes of the OpenAPI document would load scripts from elsewhere.
    app = FastAPI(title="Ringsmith", version="1", lifespan=lifespan, docs_url=None, redoc_url=None)
    # This only declares the token to OpenAPI. The gate checks it.
    bearer = [] if token is None else [Depends(HTTPBearer(auto_error=False))]
    app.include_router(_circuit_routes(service), dependencies=bearer)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Needs no token."""
        return {"status": "ok"}

    @app.get("/metrics", response_class=Response, dependencies=bearer)
    async def metrics() -> Response:
        """In the text format of Prometheus."""
        return Response(service.metrics.text(), media_type=CONTENT_TYPE_LATEST)

    for failure in (Error, OSError, MemoryError, RequestValidationError):
        app.add_exception_handler(failure, _refuse)
    app.add_middleware(
        Gate, token, service.requests, limits.stall_seconds, service.metrics.count_answer
    )
    return app
