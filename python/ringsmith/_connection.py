"""Requests to a server, whose refusals become this package's errors."""

import os
import ssl
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from urllib.parse import unquote, urlencode, urljoin
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3 import BaseHTTPResponse as Response
from urllib3.exceptions import HTTPError
from urllib3.util import Url, parse_url

from ringsmith._errors import BadInput, BadUsage, Error, NoResource
from ringsmith._files import PathLike
from ringsmith._protocol import BUSY, KEY_HEADER, KEY_IS_GONE, PIECE_BYTES, is_loopback

# The first also bounds the sending of each piece. An evaluation may take hours.
_TIMEOUT = urllib3.Timeout(connect=120, read=None)
_PARTING_TIMEOUT = urllib3.Timeout(total=3)
# The server, or something on the way, may be dropping a connection that has been idle for long.
_IDLE_SECONDS = 5
_KEPT_CONNECTIONS = 32
_LONGEST_PAUSE = 1.0
_CIRCUIT = "/v1/circuit"


class KeyIsGone(BadUsage):
    """The server has restarted, or has forgotten an idle key."""


def _pieces(parts: Sequence[bytes]) -> Iterator[memoryview]:
    for part in parts:
        for start in range(0, len(part), PIECE_BYTES):
            yield memoryview(part)[start : start + PIECE_BYTES]


def _error_for(response: Response) -> Error:
    try:
        detail = response.json()["detail"]
    except (ValueError, KeyError, TypeError):
        detail = response.reason
    status = response.status
    kinds = {400: BadInput, KEY_IS_GONE: KeyIsGone, 413: NoResource, BUSY: NoResource}
    kind = kinds.get(status, BadUsage if status < 500 else NoResource)
    return kind(f"the server answered {status}: {detail}")


def _is_local(address: Url) -> bool:
    return is_loopback((address.host or "").strip("[]"))


def _find_proxy(address: Url) -> Url | None:
    """The environment's. A proxy must not see what loopback sends without TLS."""
    proxies = {} if _is_local(address) or proxy_bypass(address.netloc or "") else getproxies()
    if proxy := proxies.get("https") or proxies.get("all"):
        return parse_url(proxy if "://" in proxy else f"http://{proxy}")
    return None


def _trust(ca_file: PathLike | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=None if ca_file is None else os.fspath(ca_file))
    except OSError as failure:
        raise BadInput(f"cannot read certificates from {ca_file}: {failure.strerror}") from None


def _open_pools(address: Url, ca_file: PathLike | None) -> urllib3.PoolManager:
    context = _trust(ca_file) if address.scheme == "https" else None
    if (proxy := _find_proxy(address)) is None:
        return urllib3.PoolManager(ssl_context=context, maxsize=_KEPT_CONNECTIONS)
    return urllib3.ProxyManager(
        proxy.url,
        proxy_headers=urllib3.make_headers(proxy_basic_auth=proxy.auth and unquote(proxy.auth)),
        ssl_context=context,
        maxsize=_KEPT_CONNECTIONS,
    )


class Connection:
    def __init__(self, url: str, token: str | None, ca_file: PathLike | None, wait: float) -> None:
        try:
            address = parse_url(url)
            if address.scheme != "https" and not (address.scheme == "http" and _is_local(address)):
                raise BadUsage(
                    "the server's URL must begin with https://, or on loopback with http://"
                )
            self._pools = _open_pools(address, ca_file)
        except HTTPError as failure:
            raise BadUsage(f"the URL of the server or its proxy is malformed: {failure}") from None
        token = token and token.strip()  # As the server does with the same file.
        if token is not None and not (token.isascii() and token.isprintable()):
            raise BadUsage("a token must be printable ASCII characters")
        self.url = f"{address.scheme}://{address.netloc}{(address.path or '').rstrip('/')}"
        self._headers = {} if token is None else {"Authorization": f"Bearer {token}"}
        self._wait = wait
        self._last_answer = time.monotonic()

    def fetch_circuit(self) -> Response:
        """A cluster names one of its workers, which then gets all requests."""
        response = self.request("GET", _CIRCUIT)
        if not (location := response.get_redirect_location()):
            return response
        worker = urljoin(self.url + _CIRCUIT, location).removesuffix(_CIRCUIT)
        if not worker.startswith(self.url + "/"):  # The token goes nowhere else.
            raise BadUsage(f"{self.url} redirects to {worker}, which is not followed")
        self.url = worker
        return self.request("GET", _CIRCUIT)

    def request(
        self,
        method: str,
        path: str,
        parts: Sequence[bytes] = (),
        key: str | None = None,
        query: Sequence[tuple[str, str]] = (),
    ) -> Response:
        """The body is `parts`, one after another. A busy server is asked again for a while."""
        headers = {"Content-Length": str(sum(map(len, parts)))} | ({KEY_HEADER: key} if key else {})
        url = self.url + path + (f"?{urlencode(query)}" if query else "")
        deadline, pause = time.monotonic() + self._wait, 0.02
        while True:
            response = self._send(method, url, parts, self._headers | headers)
            is_success = 200 <= response.status < 300
            if is_success or (path == _CIRCUIT and response.get_redirect_location()):
                return response
            if response.status != BUSY or time.monotonic() + pause > deadline:
                raise _error_for(response)
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    def close(self, keys: Iterable[str] = ()) -> None:
        """Has the server forget `keys`, if it answers soon. It forgets idle ones by itself."""
        with suppress(NoResource):
            for key in keys:
                headers = self._headers | {"Content-Length": "0", KEY_HEADER: key}
                self._send("DELETE", self.url + "/v1/keys", (), headers, _PARTING_TIMEOUT)
        self._pools.clear()

    def _send(
        self,
        method: str,
        url: str,
        parts: Sequence[bytes],
        headers: dict[str, str],
        timeout: urllib3.Timeout = _TIMEOUT,
    ) -> Response:
        if time.monotonic() - self._last_answer > _IDLE_SECONDS:
            self._pools.clear()
        try:
            response = self._pools.urlopen(
                method,
                url,
                redirect=False,
                body=_pieces(parts),
                headers=headers,
                retries=False,
                timeout=timeout,
            )
        except HTTPError as failure:
            raise NoResource(f"no answer from {self.url}: {failure}") from None
        self._last_answer = time.monotonic()
        return response
