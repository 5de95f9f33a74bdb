"""What the server and its client agree on. docs/serving.md describes the routes."""

import ipaddress

KEY_HEADER = "Ringsmith-Key"
KEY_IS_GONE = 410
BUSY = 429
# Bodies are sent in pieces of this size, so that neither side copies a whole one.
PIECE_BYTES = 1 << 20


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
