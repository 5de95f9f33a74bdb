"""Requests to a server, whose refusals become this package's errors."""

import os
import ssl
import time
from collections.abc import Iterator, Sequence

import httpx

from ringsmith._errors import BadInput, BadUsage, Error, NoResource
from ringsmith._files import PathLike
from ringsmith._protocol import BUSY, KEY_HEADER, KEY_IS_GONE, PIECE_BYTES, is_loopback

_CONNECT_SECONDS = 30
_LONGEST_PAUSE = 1.0
_CIRCUIT = "/v1/circuit"


class KeyIsGone(BadUsage):
    """The server has restarted, or has forgotten an idle key."""


def _pieces(parts: Sequence[bytes]) -> Iterator[bytes]:
    for part in parts:
        for start in range(0, len(part), PIECE_BYTES):
            yield part[start : start + PIECE_BYTES]


def _error_for(response: httpx.Response) -> Error:
    try:
        detail = response.json()["detail"]
    except (ValueError, KeyError, TypeError):
        detail = response.reason_phrase
    status = response.status_code
    kinds = {400: BadInput, KEY_IS_GONE: KeyIsGone, 413: NoResource, BUSY: NoResource}
    kind = kinds.get(status, BadUsage if status < 500 else NoResource)
    return kind(f"the server answered {status}: {detail}")


class Connection:
    def __init__(self, url: str, token: str | None, ca_file: PathLike | None, wait: float) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL as failure:
            raise BadUsage(f"the server's URL is malformed: {failure}") from None
        is_local = is_loopback(address.host)
        if address.scheme != "https" and not (address.scheme == "http" and is_local):
            raise BadUsage("the server's URL must begin with https://, or on loopback with http://")
        self._wait = wait
        self._client = httpx.Client(
            base_url=address,
            headers={} if token is None else {"Authorization": f"Bearer {token}"},
            verify=ca_file is None or ssl.create_default_context(cafile=os.fspath(ca_file)),
            timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),  # An evaluation may take hours.
            trust_env=not is_local,  # A proxy must not see what loopback sends without TLS.
        )

    def fetch_circuit(self) -> httpx.Response:
        """A cluster names one of its workers, which then gets all requests."""
        response = self.request("GET", _CIRCUIT)
        if response.next_request is None:
            return response
        worker = str(response.next_request.url).removesuffix(_CIRCUIT)
        if not worker.startswith(str(self._client.base_url)):  # The token goes nowhere else.
            raise BadUsage(f"{self._client.base_url} redirects to {worker}, which is not followed")
        self._client.base_url = httpx.URL(worker)
        return self.request("GET", _CIRCUIT)

    def request(
        self,
        method: str,
        path: str,
        parts: Sequence[bytes] = (),
        key: str | None = None,
        query: Sequence[tuple[str, str]] = (),
    ) -> httpx.Response:
        """The body is `parts`, one after another. A busy server is asked again for a while."""
        headers = {"Content-Length": str(sum(map(len, parts)))} | ({KEY_HEADER: key} if key else {})
        deadline, pause = time.monotonic() + self._wait, 0.02
        while True:
            try:
                response = self._client.request(
                    method, path, content=_pieces(parts), headers=headers, params=tuple(query)
                )
            except httpx.HTTPError as failure:
                raise NoResource(f"no answer from {self._client.base_url}: {failure}") from None
            if response.is_success or (response.is_redirect and path == _CIRCUIT):
                return response
            if response.status_code != BUSY or time.monotonic() + pause > deadline:
                raise _error_for(response)
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    def close(self) -> None:
        self._client.close()
