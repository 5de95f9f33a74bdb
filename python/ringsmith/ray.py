"""Evaluates ciphertext files on a Ray cluster. See docs/python.md."""

import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
import ray
from ray.exceptions import RayActorError, RayTaskError

from ringsmith._batches import Inputs, Job, PublicRows, add_totals
from ringsmith._errors import BadInput, BadUsage, Error, NoResource
from ringsmith._files import KEY_MAGIC, CiphertextFile, PathLike, atomic_file
from ringsmith._keys import Key
from ringsmith._library import Buffer, Library
from ringsmith._program import Program

__all__ = ["evaluate"]

_RESTARTS = 3
_RELEASE_SECONDS = 5
# One batch travels while a worker evaluates another.
_BATCHES_PER_WORKER = 2


def _shared(data: bytes) -> Buffer:
    """Ray passes an array through shared memory, without a copy."""
    return np.frombuffer(data, np.uint8)


class _Worker:
    """If it dies, Ray makes another from the same arguments and repeats its calls."""

    def __init__(self, code: bytes, prefix: str, device: str, key: Buffer, inputs: Inputs) -> None:
        self._arguments = (code, prefix, device, key, inputs)

    @cached_property
    def _job(self) -> Job:
        # Not in __init__, where Ray would report a bad file as a dead worker.
        code, prefix, device, key, inputs = self._arguments
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"lib{prefix}.so")
            path.write_bytes(code)
            library = Library(path)
        return Job(library, library.load_key(device, key), inputs)

    def describe(self) -> tuple[int, bytes]:
        return self._job.batches, self._job.output_head

    def evaluate(
        self, index: int, parts: Sequence[Buffer], public: bytes | None, totals: Buffer | None
    ) -> Buffer:
        return _shared(self._job.evaluate(index, parts, public, totals))


class _Pool:
    def __init__(
        self, workers: list[Any], files: list[CiphertextFile], public: PublicRows | None
    ) -> None:
        self._workers, self._files, self._public = workers, files, public

    def results(self, batches: range, totals: Buffer | None = None) -> Iterator[Buffer]:
        """In order. Only a few batches are ever between being read and being taken."""
        free = self._workers * _BATCHES_PER_WORKER
        window = 2 * len(free)
        running: dict[Any, Any] = {}
        submitted: dict[int, Any] = {}
        following = batches.start
        for wanted in batches:
            while wanted not in submitted or submitted[wanted] in running:
                while free and following < min(batches.stop, wanted + window):
                    worker = free.pop(0)
                    submitted[following] = self._submit(worker, following, totals)
                    running[submitted[following]] = worker
                    following += 1
                (finished,), _ = ray.wait(list(running))
                free.append(running.pop(finished))
            yield ray.get(submitted.pop(wanted))

    def _submit(self, worker: Any, index: int, totals: Buffer | None) -> object:  # noqa: ANN401
        parts = [_shared(file.next_batch()) for file in self._files]
        return worker.evaluate.remote(
            index, parts, self._public and self._public.batch(index), totals
        )


def _check_output(output: Path, inputs: Sequence[PathLike]) -> None:
    if not output.exists():
        return
    if any(output.samefile(path) for path in inputs):
        raise BadUsage(f"the output {output} is also an input; choose another name")
    if not output.is_file():
        raise BadUsage(f"the output {output} is not a regular file")
    with output.open("rb") as file:
        if file.read(len(KEY_MAGIC)) == KEY_MAGIC:
            raise BadUsage(f"the output {output} is a key; choose another name")


def _free_gpus() -> int:
    return int(ray.available_resources().get("GPU", 0))


def _await_free_gpus(count: int) -> None:
    """Ray frees a killed worker's GPU a little later, and the next call should find it."""
    deadline = time.monotonic() + _RELEASE_SECONDS
    while _free_gpus() < count and time.monotonic() < deadline:
        time.sleep(0.05)


def _plan_workers(device: str, workers: int | None) -> tuple[str, int]:
    free = _free_gpus()
    if device == "auto":
        device = "cuda" if free else "cpu"
    resource = "GPU" if device == "cuda" else "CPU"
    total = int(ray.cluster_resources().get(resource, 0))
    if workers is None:  # On a CPU, one worker uses every core of its machine.
        nodes = ray.nodes()  # type: ignore[no-untyped-call]
        machines = sum(node["Alive"] and "CPU" in node["Resources"] for node in nodes)
        workers = max(1, free if device == "cuda" else machines)
    if not 1 <= workers <= total:
        raise BadUsage(f"{workers} workers need a {resource} each, and the cluster has {total}")
    if device == "cuda" and workers > free:  # They would wait for as long as the others work.
        raise NoResource(f"{workers} workers need a GPU each, and {free} of {total} are free")
    return device, workers


def evaluate(
    program: Program,
    key: Key,
    inputs: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    public: PathLike | None = None,
    rename: Mapping[str, str] | None = None,
    device: Literal["auto", "cuda", "cpu"] = "auto",
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Writes the results that the program's `eval` command would.

    Only this process needs the files. There is a worker for each free GPU, or else for each
    machine, unless `workers` says otherwise. `progress` gets the batches done, and their number.
    """
    if key.kind != "eval_key":
        raise BadInput(f"workers get only an evaluation key, and this is a {key.kind}")
    paths = [inputs] if isinstance(inputs, str) or not isinstance(inputs, Sequence) else inputs
    target = Path(output).resolve()
    _check_output(target, [*paths, *([public] if public else [])])
    library = program._library
    with ExitStack() as stack:
        files = [CiphertextFile(stack.enter_context(open(path, "rb"))) for path in paths]
        rows = PublicRows(library, Path(public)) if public else None
        start = Inputs(
            [_shared(file.head) for file in files],
            [str(path) for path in paths],
            rows.count if rows else 0,
            rows.whole if rows else None,
            rename,
        )
        if not ray.is_initialized():
            ray.init(address="local")  # Without an address, Ray joins any cluster that it finds.
        chosen, count = _plan_workers(device, workers)
        if chosen == "cuda":
            stack.callback(_await_free_gpus, _free_gpus())
        remote = ray.remote(
            num_cpus=int(chosen == "cpu"),
            num_gpus=int(chosen == "cuda"),
            max_restarts=_RESTARTS,
            max_task_retries=_RESTARTS,
            scheduling_strategy="SPREAD",
        )(_Worker)
        arguments = (library.path.read_bytes(), library.prefix, chosen, _shared(bytes(key)), start)
        stored = [ray.put(argument) for argument in arguments]
        actors: list[Any] = [remote.remote(*stored) for _ in range(count)]
        for actor in actors:
            stack.callback(ray.kill, actor)
        result = stack.enter_context(atomic_file(target, replaces=True))
        try:
            batches, head = ray.get([actor.describe.remote() for actor in actors][0])
            result.write(head)
            pool = _Pool(actors, files, rows)
            for done, records in enumerate(_output_records(program, pool, batches), 1):
                result.write(np.frombuffer(records, np.uint8).data)
                if progress:
                    progress(done, batches)
        except RayTaskError as failure:
            raise (failure.cause if isinstance(failure.cause, Error) else failure) from None
        except RayActorError as failure:
            raise NoResource(f"a worker died more than {_RESTARTS} times: {failure}") from None
        for file in files:
            file.expect_end()


def _output_records(program: Program, pool: _Pool, batches: int) -> Iterator[Buffer]:
    """What each batch adds to the output."""
    if program.info["max_rows"] is None:
        yield from pool.results(range(batches))
        return
    totals = None
    for partial in pool.results(range(batches - 1)):
        totals = add_totals(program._library, totals, partial)
        yield b""
    yield from pool.results(range(batches - 1, batches), totals)
