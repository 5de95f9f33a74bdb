"""The client of `ringsmith serve`. See docs/serving.md."""

import json
import os
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, Self

from ringsmith._compiler import _find_compiler, compiler_environment
from ringsmith._errors import BadInput, BadUsage, NoResource, error_for
from ringsmith._files import CIPHERTEXT_MAGIC, PathLike, head_size
from ringsmith._keys import Key
from ringsmith._library import rename_list, view
from ringsmith._program import Program, _count_rows
from ringsmith._rows import Rows

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse

    from ringsmith._connection import Connection


@dataclass(frozen=True)
class Stored:
    """A ciphertext that the server keeps, for the `Remote` and the key that uploaded it."""

    name: str
    head: bytes = field(repr=False)


def _link_client(header: object, library: Path, security: int, insecure: bool) -> None:
    """The code is this installation's. Only the parameters and the ports are the server's."""
    command = [_find_compiler(), "client", "-", "-o", library, f"--security={security}"]
    result = subprocess.run(
        [*map(str, command), *(["--insecure"] if insecure else [])],
        input=json.dumps(header),
        env=compiler_environment(),
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if result.returncode != 0:
        raise error_for(result.returncode, result.stderr)


def _require_ciphertext(data: object) -> bytes:
    if not isinstance(data, bytes) or not data.startswith(CIPHERTEXT_MAGIC):
        raise BadInput("only the bytes of a ciphertext are sent as an input, and this is not one")
    return data


def _identify(key: Key) -> bytes:
    """The same however often its file is loaded: the header, and the last record's checksum."""
    data = bytes(key)
    return data[: head_size(data)] + data[-8:]


def _forget_keys(connection: "Connection", sent: dict[int, list[str]]) -> None:
    """Only those that this process sent: the parent of a fork may still use its own."""
    connection.close(sent.pop(os.getpid(), ()))


class Remote(Program):
    """What `connect` returns: a program that evaluates on the server, and does the rest here."""

    def __init__(self, connection: "Connection", security: int, insecure: bool) -> None:
        self._connection = connection
        self._names: dict[bytes, str] = {}  # The server's, by `_identify`.
        self._sending = threading.Lock()
        self._sent: dict[int, list[str]] = {}  # The same names, by process.
        weakref.finalize(self, _forget_keys, connection, self._sent)
        response = connection.fetch_circuit()
        try:
            circuit = response.json()
            header, info = dict(circuit["header"]), dict(circuit["info"])
            self.limits: dict[str, float] = dict(circuit["limits"])
            self._max_upload = int(self.limits["max_upload"])
        except (ValueError, KeyError, TypeError):
            raise BadInput(f"{connection.url} does not describe a Ringsmith circuit") from None
        with tempfile.TemporaryDirectory() as folder:
            library = Path(folder, "libclient.so")
            _link_client(header, library, security, insecure)
            super().__init__(library, "cpu")
        self.info = info | {"security_bits": self.info["security_bits"]}

    def eval(
        self,
        key: Key,
        *inputs: bytes | Stored,
        public: "Rows | None" = None,
        rename: Mapping[str, str] | None = None,
    ) -> bytes:
        """Sends `key` with its first use, and of `public` only the public ports' columns."""
        parts = [_require_ciphertext(each) for each in inputs if not isinstance(each, Stored)]
        query = [
            ("input", f"@{each.name}" if isinstance(each, Stored) else str(len(each)))
            for each in inputs
        ]
        if public is not None:
            heads = (each.head if isinstance(each, Stored) else each for each in inputs)
            given = self._encode(public, _count_rows(heads, rename))
            parts.append(self._library.result("private_public_columns", view(given)))
            query.append(("public", str(len(parts[-1]))))
        if rename:
            query.append(("rename", rename_list(rename).decode()))
        return self._request_with(key, "POST", "/v1/evaluations", parts, query).data

    def upload(self, key: Key, ciphertext: bytes) -> Stored:
        """Leaves a ciphertext on the server, to be an input of any number of evaluations."""
        parts = [_require_ciphertext(ciphertext)]
        name = self._request_with(key, "POST", "/v1/ciphertexts", parts).json()["name"]
        return Stored(str(name), ciphertext[: head_size(ciphertext)])

    def discard(self, key: Key, stored: Stored) -> None:
        self._request_with(key, "DELETE", "/v1/ciphertexts", query=[("name", stored.name)])

    def close(self) -> None:
        """Has the server forget the keys that were sent, and their ciphertexts."""
        self._names.clear()
        _forget_keys(self._connection, self._sent)

    def keep(self, key: Key, ciphertext: bytes) -> NoReturn:
        raise BadUsage("a server keeps a ciphertext through `upload`")

    def release(self, key: Key, ticket: bytes) -> NoReturn:
        raise BadUsage("a server frees a ciphertext through `discard`")

    def simulate(self, rows: Rows) -> NoReturn:
        raise BadUsage("the circuit stays on the server, so it cannot be simulated here")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _request_with(
        self,
        key: Key,
        method: str,
        path: str,
        parts: Sequence[bytes] = (),
        query: Sequence[tuple[str, str]] = (),
    ) -> "BaseHTTPResponse":
        from ringsmith._connection import KeyIsGone

        self._check_size(parts)
        name = self._send_key(key)
        try:
            return self._connection.request(method, path, parts, name, query)
        except KeyIsGone:
            return self._connection.request(method, path, parts, self._send_key(key, name), query)

    def _send_key(self, key: Key, stale: str | None = None) -> str:
        """Unless the server has it already. Returns its name there."""
        if not isinstance(key, Key) or key.kind != "eval_key":
            raise BadInput("only an evaluation key, such as keys.eval, is sent to a server")
        identity = _identify(key)
        with self._sending:
            if self._names.get(identity) in (None, stale):
                self._check_size([bytes(key)])
                response = self._connection.request("POST", "/v1/keys", [bytes(key)])
                self._names[identity] = str(response.json()["name"])
                self._sent.setdefault(os.getpid(), []).append(self._names[identity])
            return self._names[identity]

    def _check_size(self, parts: Sequence[bytes]) -> None:
        """The server refuses at once, but its answer is read only after all has been sent."""
        if (size := sum(map(len, parts))) > self._max_upload:
            raise NoResource(
                f"the request has {size:,} bytes, and the server's limit is {self._max_upload:,}"
            )


def connect(
    url: str,
    *,
    token: str | None = None,
    ca_file: PathLike | None = None,
    security: int = 128,
    insecure: bool = False,
    wait: float = 30,
) -> Remote:
    """The circuit of a `ringsmith serve`, if its parameters have so many bits of `security`.

    `ca_file` has the certificates to trust. A busy server is asked again for `wait` seconds.
    """
    try:
        from ringsmith._connection import Connection
    except ModuleNotFoundError as lack:
        raise NoResource(f"connect needs {lack.name}; install the extra 'connect'") from None
    connection = Connection(url, token, ca_file, wait)
    try:
        return Remote(connection, security, insecure)
    except BaseException:
        connection.close()
        raise
