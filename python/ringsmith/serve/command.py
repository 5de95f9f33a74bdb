"""`ringsmith serve`."""

import argparse
import ctypes
import logging
import math
import os
import re
import signal
import socket
import ssl
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import uvicorn

from ringsmith._compiler import compile
from ringsmith._errors import BadInput, BadUsage, Error, NoResource, SecurityWarning
from ringsmith._program import Program
from ringsmith._protocol import is_loopback
from ringsmith.serve._application import application
from ringsmith.serve._limits import MEANINGS, Limits

# Longer than a client keeps an idle connection, so that none is closed under a new request.
_KEEP_ALIVE_SECONDS = 60


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Python would wait for an evaluation that has outlasted the drain, and then drop it."""
        await super().shutdown(sockets)
        if self.force_exit:  # After a second Ctrl-C, uvicorn leaves the application's files.
            await self.lifespan.shutdown()
        if self.server_state.tasks:
            os._exit(0)


def _amount(text: str) -> int:
    """Such as 64, 500MB or 7.5GiB."""
    parts = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?(?:([kmgt])(i?))?b?", text.lower())
    unit = (1024 if parts[3] else 1000) ** (1 + "kmgt".index(parts[2])) if parts and parts[2] else 1
    if not parts or float(parts[1]) * unit < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive amount such as 64 or 500MB")
    return int(float(parts[1]) * unit)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?", text) or not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number of seconds")
    return float(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "ringsmith serve",
        usage="ringsmith serve CIRCUIT [OPTIONS]",
        description="Evaluates a circuit for clients over HTTP. It also takes compile's options.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("circuit", metavar="CIRCUIT", help="a circuit, or a libNAME.so of compile --shared")
    add("--host", default="127.0.0.1", help="any but loopback needs a token and TLS")
    add("--port", type=int, default=8000, metavar="N", help="0 takes a free one (default: 8000)")
    add("--token-file", type=Path, metavar="FILE", help="what every client must present")
    add("--tls-cert", metavar="FILE", help="the certificate and its chain, as PEM")
    add("--tls-key", metavar="FILE", help="its private key")
    add("--device", choices=["auto", "cuda", "cpu"], default="auto")
    add(
        "--drain-seconds",
        type=_seconds,
        default=600,
        metavar="N",
        help="how long SIGTERM or SIGHUP waits for requests (default: 600)",
    )
    for limit in fields(Limits):
        add(
            "--" + limit.name.replace("_", "-"),
            type=_seconds if limit.type is float else _amount,
            default=limit.default,
            metavar="N",
            help=f"{MEANINGS[limit.name]} (default: {limit.default:,})",
        )
    return parser


def _check_exposure(options: argparse.Namespace) -> None:
    if (options.tls_cert is None) != (options.tls_key is None):
        raise BadUsage("--tls-cert and --tls-key go together")
    if not is_loopback(options.host) and not (options.token_file and options.tls_cert):
        raise BadUsage(
            f"--host '{options.host}' is not loopback, so it needs --token-file, and TLS by"
            " --tls-cert and --tls-key"
        )
    if not 0 <= options.port < 1 << 16:
        raise BadUsage("--port must be 0 to 65535")
    try:
        if options.tls_cert is not None:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(options.tls_cert, options.tls_key)
    except OSError as failure:
        raise BadInput(f"cannot use {options.tls_cert} with {options.tls_key}: {failure}") from None


def _read_token(path: Path | None) -> str | None:
    try:
        return None if path is None else path.read_text(errors="replace").strip()
    except OSError as failure:
        raise BadInput(f"cannot read {path}: {failure.strerror}") from None


def _open_program(options: argparse.Namespace, flags: Sequence[str]) -> Program:
    if not options.circuit.endswith(".so"):
        with suppress(OSError), open(options.circuit, "rb") as file:
            if file.seekable() and file.read(4) == b"\x7fELF":
                raise BadUsage(
                    f"{options.circuit} is a compiled program; serve its circuit, or a libNAME.so"
                    " of `compile --shared`"
                )
        if "--client" in flags:
            raise BadUsage("a program of --client cannot evaluate")
        return compile(options.circuit, options=flags, device=options.device)
    if flags:
        raise BadUsage(f"{options.circuit} is already compiled, so it takes no {flags[0]}")
    try:
        return Program(options.circuit, options.device)
    except OSError as failure:
        raise BadInput(f"cannot open {options.circuit}: {failure.strerror}") from None


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as failure:
        raise NoResource(f"cannot listen on port {port} of {host}: {failure.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _keep_freed_memory() -> None:
    """Faults on fresh pages cost more than receiving a body does. So glibc is to serve all but
    large blocks from its heap, and not to give that back between one request and the next."""
    trim_threshold, mmap_threshold, largest_block = -1, -3, 32 << 20
    libc = ctypes.CDLL(None)
    libc.mallopt(mmap_threshold, largest_block)
    libc.mallopt(trim_threshold, 2 * largest_block)


def _serve(options: argparse.Namespace, flags: Sequence[str]) -> None:
    _check_exposure(options)
    token = _read_token(options.token_file)
    limits = Limits(**{limit.name: getattr(options, limit.name) for limit in fields(Limits)})
    program = _open_program(options, flags)
    if program.info["security_bits"] == 0:
        print("warning: this circuit's encryption does not protect data", file=sys.stderr)
        warnings.simplefilter("ignore", SecurityWarning)
    _keep_freed_memory()
    config = uvicorn.Config(
        application(program, limits, token),
        log_level="warning",
        proxy_headers=False,
        ws="none",
        ssl_certfile=options.tls_cert,
        ssl_keyfile=options.tls_key,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=options.drain_seconds,
    )
    server = _Server(config)
    listener = _listen(options.host, options.port)
    # Uvicorn raises the signal again once it has drained, and that is no failure.
    for each in (signal.SIGTERM, signal.SIGINT):
        signal.signal(each, server.handle_exit)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As it is under nohup.
        signal.signal(signal.SIGHUP, server.handle_exit)
    host = f"[{options.host}]" if ":" in options.host else options.host
    print(
        f"{'https' if options.tls_cert else 'http'}://{host}:{listener.getsockname()[1]}",
        flush=True,
    )
    server.run([listener])


def main(arguments: Sequence[str]) -> int:
    options, flags = _parser().parse_known_args(arguments)
    logging.basicConfig(format="note: %(message)s")
    logging.getLogger("ringsmith").setLevel(logging.INFO)
    try:
        _serve(options, flags)
    except Error as failure:
        print(failure if "error: " in str(failure) else f"error: {failure}", file=sys.stderr)
        return 1 if isinstance(failure, BadInput) else 2 if isinstance(failure, BadUsage) else 3
    return 0
