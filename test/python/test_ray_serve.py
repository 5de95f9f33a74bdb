"""`ringsmith.serve.ray` on a local cluster of two CPU workers, against NumPy."""

import socket
import time

import httpx
import numpy as np
import pytest
import ray
from local_cluster import start_cluster
from ray import serve

import ringsmith
from ringsmith.serve.ray import deploy

CIRCUIT = "circuit c(secret a: int<0, 99>, public p: int<0, 9>) -> (y: int) { return a * a + p; }"
TOKEN = "a token for these tests"


@pytest.fixture
def url():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    start_cluster()
    try:
        serve.start(http_options={"host": "127.0.0.1", "port": port})
        yield f"http://127.0.0.1:{port}"
    finally:
        ray.shutdown()


def test_clients_are_dealt_out_and_stay_with_their_worker(url, tmp_path):
    (tmp_path / "c.circ").write_text(CIRCUIT)
    program = ringsmith.compile(tmp_path / "c.circ", ring=4096, insecure=True)
    deploy(program, device="cpu", workers=2, token=TOKEN)
    deadline = time.monotonic() + 120  # The proxy may learn of the routes a little later.
    while len(httpx.get(f"{url}/-/routes", timeout=120, trust_env=False).json()) < 3:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    remotes = [ringsmith.connect(url, token=TOKEN, insecure=True) for _ in range(4)]
    for count in (3, 40_000):
        a, p = np.arange(count) % 100, np.arange(count) % 7
        for remote in remotes:
            assert np.array_equal(remote.run({"a": a, "p": p})["y"], a * a + p)
    with httpx.Client(headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False) as client:
        for worker in range(2):
            lines = client.get(f"{url}/{worker}/metrics", timeout=120).text.splitlines()
            assert {"ringsmith_keys 2.0", "ringsmith_evaluation_seconds_count 4.0"} < set(lines)
    with pytest.raises(ringsmith.BadUsage, match="401"):
        ringsmith.connect(url, insecure=True)
