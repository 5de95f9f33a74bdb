"""The server on every GPU of a Ray cluster, under Ray Serve. See docs/serving.md."""

import itertools
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import ray
from fastapi import FastAPI
from fastapi.responses import RedirectResponse
from ray import serve

from ringsmith._program import Device, Program
from ringsmith.ray import _plan_workers
from ringsmith.serve._application import application, check_token
from ringsmith.serve._limits import Limits

__all__ = ["deploy"]


def _bind(build: Callable[[], FastAPI], **options: Any) -> serve.Application:  # noqa: ANN401
    deployment = serve.deployment(serve.ingress(build)(), **options)
    return cast(serve.Application, deployment.bind())


def _front(workers: int) -> serve.Application:
    def build() -> FastAPI:
        app, turns = FastAPI(openapi_url=None), itertools.cycle(range(workers))

        @app.get("/v1/circuit")
        async def assign() -> RedirectResponse:
            return RedirectResponse(f"../{next(turns)}/v1/circuit")

        return app

    return _bind(build, ray_actor_options={"num_cpus": 0})


def _worker(program: Program, device: str, limits: Limits, token: str | None) -> serve.Application:
    code, prefix = program._library.path.read_bytes(), program._library.prefix

    def build() -> FastAPI:
        with tempfile.TemporaryDirectory() as folder:
            library = Path(folder, f"lib{prefix}.so")
            library.write_bytes(code)
            return application(Program(library, cast(Device, device)), limits, token)

    return _bind(
        build,
        # Above the application's own limit, so that it refuses what Ray would keep waiting.
        max_ongoing_requests=2 * limits.max_requests,
        ray_actor_options={"num_cpus": int(device == "cpu"), "num_gpus": int(device == "cuda")},
    )


def deploy(
    program: Program,
    *,
    device: Device = "auto",
    workers: int | None = None,
    limits: Limits | None = None,
    token: str | None = None,
) -> None:
    """Serves at the root of Ray Serve's proxy, and returns once all workers are ready.

    A key lives on one worker, so each is an application of its own, under /0, /1 and so on, and
    not a replica. The root deals new connections out to them.
    """
    check_token(token)
    if not ray.is_initialized():
        ray.init(address="local")  # Without an address, Ray joins any cluster that it finds.
    chosen, count = _plan_workers(device, workers)
    worker = _worker(program, chosen, limits or Limits(), token)
    targets = [serve.RunTarget(worker, f"ringsmith-{i}", f"/{i}") for i in range(count)]
    serve.run_many([*targets, serve.RunTarget(_front(count), "ringsmith", "/")])
