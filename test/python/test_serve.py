"""`ringsmith serve` and `ringsmith.connect`, on loopback, against NumPy."""

import asyncio
import gc
import http.client
import http.server
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import numpy as np
import pytest
from urllib3.util import parse_url

import ringsmith
from ringsmith._connection import _find_proxy
from ringsmith._program import _count_rows
from ringsmith.serve import application

CIRCUIT = """circuit c(secret a: int<0, 999>, secret b: int<0, 999>,
    public p: int<0, 9>) -> (y: integer) { return a * b + p; }"""
TOY = ("--ring", "4096", "--insecure")
TOKEN = "a token for these tests"
PATIENCE = 120


class Server:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.url = process.stdout.readline().strip()
        assert "://127.0.0.1:" in self.url
        self.port = int(self.url.rpartition(":")[2])

    def connect(self, **options):
        return ringsmith.connect(self.url, insecure=True, **{"wait": PATIENCE} | options)

    def request(self, method, path, body=b"", key=None, **headers):
        headers |= {"Ringsmith-Key": key} if key else {}
        with httpx.Client(timeout=PATIENCE, trust_env=False) as client:
            return client.request(method, self.url + path, content=body, headers=headers)

    def add_key(self, key):
        return self.request("POST", "/v1/keys", bytes(key)).json()["name"]

    def begin(self, path, size, start=b"", key=""):
        """A request of which only the start of the body has been sent."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request("POST", path, start, {"Content-Length": size, "Ringsmith-Key": key})
        return connection

    def metric(self, name):
        lines = self.request("GET", "/metrics").text.splitlines()
        return next(float(line.split()[1]) for line in lines if line.split()[0] == name)

    def files(self):
        return [path for path in (self.folder / "spool").rglob("*") if path.is_file()]


def serve_command(folder, *flags, circuit=CIRCUIT):
    (folder / "c.circ").write_text(circuit)
    (folder / "spool").mkdir(exist_ok=True)
    return {
        "args": ["ringsmith", "serve", folder / "c.circ", "--port=0", "--device=cpu", *flags],
        "env": os.environ | {"RINGSMITH_PYTHON": sys.executable, "TMPDIR": str(folder / "spool")},
        "text": True,
    }


@contextmanager
def serving(folder, *flags, **options):
    command = serve_command(folder, *flags, **options)
    with subprocess.Popen(**command, stdout=subprocess.PIPE) as process:
        try:
            yield Server(process, folder)
        finally:
            process.kill()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The servers share it, so that their circuit is compiled once."""
    return tmp_path_factory.mktemp("serve")


@pytest.fixture(scope="module")
def server(folder):
    with serving(folder, *TOY) as started:
        yield started


@pytest.fixture(scope="module")
def remote(server):
    with server.connect() as connected:
        yield connected


@pytest.fixture(scope="module")
def keys(remote):
    return remote.keygen()


def random_rows(seed, count=5):
    rng = np.random.default_rng(seed)
    a, b, p = (rng.integers(0, most, count) for most in (1000, 1000, 10))
    return {"a": a, "b": b, "p": p}


def check_evaluation(remote, keys, seed=0):
    rows = random_rows(seed)
    output = remote.eval(keys.eval, remote.encrypt(keys.secret, rows), public=rows)
    found = remote.decrypt(keys.secret, output)["y"]
    assert np.array_equal(found, rows["a"] * rows["b"] + rows["p"])


def raw_evaluation(remote, keys):
    """The path and the body for 6 * 7 + 1."""
    data, public = remote.encrypt(keys.secret, {"a": [6], "b": [7]}), b"p\n1\n"
    return f"/v1/evaluations?input={len(data)}&public={len(public)}", data + public


def test_joined_and_stored_inputs(remote, keys):
    first, second = random_rows(1, 5000), random_rows(2, 3)
    stored = remote.upload(keys.eval, remote.encrypt(keys.public, first))
    output = remote.eval(keys.eval, stored, remote.encrypt(keys.secret, second), public={"p": 4})
    expected = np.concatenate([rows["a"] * rows["b"] + 4 for rows in (first, second)])
    assert np.array_equal(remote.decrypt(keys.secret, output)["y"], expected)
    remote.discard(keys.eval, stored)
    with pytest.raises(ringsmith.BadUsage, match="404: this key has no such ciphertext"):
        remote.eval(keys.eval, stored, public={"p": 4})


@pytest.mark.parametrize(
    ("circuit", "flags", "rows", "expected"),
    [
        (
            "circuit c(secret a: bits<4>, uniform k: bits<4>, public p: bit) -> (y: bits<4>)"
            "{ return p ? a + k : a; }",
            ("--scheme=tfhe", "--ring=512", "--batch=2", "--insecure"),
            {"a": [1, 9, 15], "k": 3, "p": [1, 0, 1]},
            [4, 9, 2],
        ),
        (
            "circuit c(secret x: real<0, 9>[2], public w: real<0, 1>) over 9 rows"
            "-> (y: real within 0.001) { return sum(x[0] * x[1] * w over rows); }",
            (),
            {"x": [[1, 2], [3, 4]], "w": [0.5, 0.123456789]},
            [2.481481468],
        ),
    ],
)
def test_other_schemes(tmp_path, circuit, flags, rows, expected):
    with serving(tmp_path, *flags, circuit=circuit) as server:
        remote = ringsmith.connect(server.url, insecure=bool(flags))
        assert np.allclose(remote.run(rows)["y"], expected, atol=0.001)


def test_a_breach_of_ranges_is_refused_at_home(tmp_path):
    circuit = """circuit c(secret x: real<-99, 99>) -> (y: real within 0.01) {
        let small = assume(x, 1, 2); return small * small; }"""
    with serving(tmp_path, *TOY, circuit=circuit) as server, server.connect() as remote:
        assert np.allclose(remote.run({"x": [1.5]})["y"], 2.25, atol=0.01)
        with pytest.raises(ringsmith.BadInput, match="left its calibrated or assumed range"):
            remote.run({"x": [1.5, 90]})


def test_no_client_can_use_or_list_what_is_anothers(server, remote, keys):
    other = remote.keygen()
    mine, theirs = server.add_key(keys.eval), server.add_key(other.eval)
    data = remote.encrypt(keys.secret, {"a": [6], "b": [7]})
    name = server.request("POST", "/v1/ciphertexts", data, mine).json()["name"]
    evaluation = ("POST", f"/v1/evaluations?input=@{name}&public=4", b"p\n1\n")
    assert server.request(*evaluation, theirs).status_code == 404
    assert server.request("DELETE", f"/v1/ciphertexts?name={name}", key=theirs).status_code == 404
    assert "another key" in server.request("POST", "/v1/ciphertexts", data, theirs).text
    # Every file shows its key's fingerprint, so that must open nothing.
    fingerprint = json.JSONDecoder().raw_decode(data[16:].decode("latin-1"))[0]["key_fingerprint"]
    assert server.request(*evaluation, fingerprint).status_code == 410
    assert server.request(*evaluation, server.add_key(keys.eval)).status_code == 404
    for path in ("/v1/keys", "/v1/ciphertexts"):
        assert server.request("GET", path, key=mine).status_code == 405
    assert server.request("DELETE", "/v1/keys", key=theirs).status_code == 204
    assert server.request(*evaluation, theirs).status_code == 410
    assert remote.decrypt(keys.secret, server.request(*evaluation, mine).content)["y"] == [43]


def test_bad_uploads_get_an_answer_and_leave_nothing(server, remote, keys):
    name, key = server.add_key(keys.eval), bytes(keys.eval)
    data = remote.encrypt(keys.secret, {"a": [6], "b": [7]})
    foreign = remote.encrypt(remote.keygen().secret, {"a": [6], "b": [7]})
    files = server.files()

    def damaged(file):
        return file[:-99] + bytes([file[-99] ^ 1]) + file[-98:]

    def evaluation(file, public=b"p\n1\n"):
        return f"/v1/evaluations?input={len(file)}&public={len(public)}", file + public

    for (path, body), status, cause in [
        (("/v1/keys", bytes(keys.secret)), 400, "this is a secret key"),
        (("/v1/ciphertexts", bytes(keys.secret)), 400, "this is a secret key"),
        (("/v1/keys", bytes(keys.public)), 400, "eval_key is needed"),
        (("/v1/keys", b""), 400, "not a Ringsmith key"),
        (("/v1/keys", key[:-9]), 400, "truncated"),
        (("/v1/keys", damaged(key)), 400, "fails its checksum"),
        (("/v1/keys", key[:12] + (60 << 20).to_bytes(4, "little")), 413, "its header has"),
        (("/v1/ciphertexts", data[:-9]), 400, "truncated"),
        (("/v1/ciphertexts", damaged(data)), 400, "fails its checksum"),
        (evaluation(bytes(keys.secret)), 400, "this is a secret key"),
        (evaluation(data[:-9]), 400, "truncated"),
        (evaluation(damaged(data)), 400, "fails its checksum"),
        (evaluation(foreign), 400, "another key"),
        (evaluation(data, b"p\n10\n"), 400, "public rows"),
        ((evaluation(data)[0], data), 422, "the inputs add up to"),
        (("/v1/evaluations?input=-1", b""), 422, "pattern"),
        (("/v1/keys", iter([key])), 411, "Content-Length"),
    ]:
        answer = server.request("POST", path, body, name)
        assert (answer.status_code, cause in answer.text) == (status, True), answer.text
    assert server.files() == files
    answer = server.request("POST", *evaluation(data), name)
    assert remote.decrypt(keys.secret, answer.content)["y"] == [43]


def test_a_client_that_vanishes_holds_nothing(server, remote, keys):
    name, (path, body) = server.add_key(keys.eval), raw_evaluation(remote, keys)
    stored, files = server.metric("ringsmith_storage_bytes"), server.files()
    halves = [
        server.begin(path, len(body), body[:5000], name),
        server.begin("/v1/keys", len(bytes(keys.eval)), bytes(keys.eval)[:5000]),
    ]
    eventually(lambda: server.metric("ringsmith_memory_bytes") == len(body))
    eventually(lambda: server.metric("ringsmith_storage_bytes") > stored)
    check_evaluation(remote, keys)
    for each in halves:
        each.close()
    eventually(lambda: server.metric("ringsmith_requests_under_way") == 1)
    assert server.metric("ringsmith_memory_bytes") == 0
    assert server.metric("ringsmith_storage_bytes") == sum(f.stat().st_size for f in server.files())
    assert set(files) <= set(server.files())


def test_a_client_that_leaves_before_the_answer_holds_nothing(server, keys):
    count, key = server.metric("ringsmith_keys"), bytes(keys.eval)
    last = server.begin("/v1/keys", len(key), key[:-1])
    eventually(lambda: server.metric("ringsmith_keys") == count + 1)
    # Stopped, the server finds the end of the body and that of the connection together.
    server.process.send_signal(signal.SIGSTOP)
    last.send(key[-1:])
    last.close()
    server.process.send_signal(signal.SIGCONT)
    eventually(lambda: server.metric("ringsmith_requests_under_way") == 1)
    assert server.metric("ringsmith_keys") == count


def test_a_cancelled_request_keeps_its_buffers_while_the_library_reads_them(tmp_path, monkeypatch):
    (tmp_path / "c.circ").write_text(CIRCUIT)
    program = ringsmith.compile(tmp_path / "c.circ", options=TOY, device="cpu")
    keys, result = program.keygen(), program._library.result
    path, body = raw_evaluation(program, keys)
    has_begun, may_end, results = threading.Event(), threading.Event(), []

    def held_back(*arguments):
        has_begun.set()
        may_end.wait(PATIENCE)
        results.append(result(*arguments))

    async def cancel_an_evaluation():
        transport = httpx.ASGITransport(application(program))
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
            name = (await client.post("/v1/keys", content=bytes(keys.eval))).json()["name"]
            posting = client.post(path, content=body, headers={"Ringsmith-Key": name})
            request = asyncio.create_task(posting)
            await asyncio.to_thread(has_begun.wait, PATIENCE)
            for _ in range(2):
                request.cancel()
                await asyncio.wait([request], timeout=0.05)
            ended_early = request.done()
            may_end.set()
            await asyncio.wait([request])
            assert request.cancelled() and not ended_early
            assert "ringsmith_memory_bytes 0.0" in (await client.get("/metrics")).text

    with monkeypatch.context() as patch:
        patch.setattr(program._library, "result", held_back)
        asyncio.run(cancel_an_evaluation())
    assert program.decrypt(keys.secret, results[0])["y"] == [43]


def test_a_key_that_is_loaded_again_is_the_same_key(server, keys):
    count = server.metric("ringsmith_keys")
    with server.connect() as remote:
        data = remote.encrypt(keys.secret, {"a": [6], "b": [7]})
        stored = remote.upload(ringsmith.Key(bytes(keys.eval)), data)
        result = remote.eval(ringsmith.Key(bytes(keys.eval)), stored, public={"p": 1})
        assert remote.decrypt(keys.secret, result)["y"] == [43]
        assert server.metric("ringsmith_keys") == count + 1


def test_limits(folder, remote, keys):
    flags = ("--max-upload=3MB", "--max-memory=2MB", "--max-keys=2", "--max-ciphertexts=1")
    with serving(folder, *TOY, *flags, "--max-requests-per-key=1", "--stall-seconds=600") as server:
        first, second = server.add_key(keys.eval), server.add_key(keys.eval)
        # None of these has sent a byte of its body.
        assert server.begin("/v1/keys", 3_000_001).getresponse().status == 413
        assert server.begin("/v1/keys", 1000).getresponse().status == 429
        with (
            server.connect() as client,
            pytest.raises(ringsmith.NoResource, match="server's limit"),
        ):
            client.upload(keys.eval, raw_evaluation(remote, keys)[1] + bytes(3_000_000))
        large = "/v1/evaluations?input=2000001"
        assert server.begin(large, 2_000_001, key=first).getresponse().status == 413
        waiting = server.begin("/v1/evaluations?input=1999000", 1_999_000, key=first)
        eventually(lambda: server.metric("ringsmith_memory_bytes") == 1_999_000)
        path, body = raw_evaluation(remote, keys)
        for name, cause in ((first, "requests for one key"), (second, "bytes of memory")):
            answer = server.request("POST", path, body, name)
            assert (answer.status_code, answer.headers["Retry-After"]) == (429, "1")
            assert cause in answer.text
        waiting.close()
        eventually(lambda: server.metric("ringsmith_memory_bytes") == 0)
        assert server.request("POST", path, body, second).status_code == 200
        uploads = (server.request("POST", "/v1/ciphertexts", body[:-4], first) for _ in range(2))
        assert [answer.status_code for answer in uploads] == [201, 429]


@pytest.mark.parametrize(("room", "stays"), [("1GB", True), ("1kB", False)])
def test_a_stored_ciphertext_stays_on_the_device_while_there_is_room(folder, keys, room, stays):
    with serving(folder, *TOY, "--max-resident", room) as server, server.connect() as remote:
        data = remote.encrypt(keys.public, {"a": [3, 4], "b": [5, 6]})
        stored = remote.upload(keys.eval, data)
        for p in (1, 2):
            result = remote.eval(keys.eval, stored, public={"p": [p, p]})
            assert remote.decrypt(keys.secret, result)["y"].tolist() == [15 + p, 24 + p]
            assert server.metric("ringsmith_resident_bytes") == (len(data) if stays else 0)
        remote.discard(keys.eval, stored)
        remote.eval(keys.eval, data, public={"p": [0, 0]})
        assert server.metric("ringsmith_resident_bytes") == 0


def test_a_result_counts_before_it_is_made(tmp_path):
    circuit = "circuit c(secret a: bits<8>) -> (y: bits<8>) { return ~a; }"
    flags = ("--scheme=tfhe", "--ring=512", "--insecure", "--max-memory=1MB")
    with serving(tmp_path, *flags, circuit=circuit) as server, server.connect() as remote:
        assert remote.run({"a": [1]})["y"] == [254]
        with pytest.raises(ringsmith.NoResource, match="413: .* bytes of memory"):
            remote.run({"a": np.zeros(200, int)})  # 6 kB go in, and 1.6 MB would come out.


def test_idle_keys_leave_and_come_back(folder, keys):
    with serving(folder, *TOY, "--unload-seconds=0.1") as server, server.connect() as remote:
        check_evaluation(remote, keys)
        eventually(lambda: server.metric("ringsmith_loaded_keys") == 0)
        assert server.metric("ringsmith_keys") == 1
        check_evaluation(remote, keys)
        remote.close()
        assert server.metric("ringsmith_keys") == server.metric("ringsmith_storage_bytes") == 0


def test_idle_keys_and_stalled_requests_are_dropped(folder, keys):
    with serving(folder, *TOY, "--forget-seconds=0.1", "--stall-seconds=3") as server:
        server.add_key(keys.eval)
        eventually(lambda: server.metric("ringsmith_keys") == 0)
        assert server.begin("/v1/keys", 1000, b"RSMITH").getresponse().status == 408
        assert server.metric("ringsmith_storage_bytes") == 0


def test_abandoned_keys_make_room(folder, keys):
    with serving(folder, *TOY, "--max-keys=2", "--stall-seconds=2") as server:
        owner = server.connect()
        stored = owner.upload(keys.eval, owner.encrypt(keys.secret, {"a": [6], "b": [7]}))
        abandoned = server.add_key(keys.eval)
        with server.connect() as remote:
            check_evaluation(remote, keys)
        assert server.request("DELETE", "/v1/keys", key=abandoned).status_code == 410
        assert owner.decrypt(keys.secret, owner.eval(keys.eval, stored, public={"p": 1}))["y"] == 43
        del owner
        gc.collect()
        assert server.metric("ringsmith_keys") == 0


def test_closing_does_not_wait_for_a_server_that_has_stopped(folder, keys):
    with serving(folder, *TOY) as server:
        remote = server.connect()
        check_evaluation(remote, keys)
        server.process.send_signal(signal.SIGSTOP)
        closing = threading.Thread(target=remote.close, daemon=True)
        closing.start()
        closing.join(PATIENCE)
        assert not closing.is_alive()


def test_no_key_is_forgotten_in_vain(folder, remote, keys):
    size, data = len(bytes(keys.eval)), remote.encrypt(keys.public, random_rows(0))
    assert len(data) > size
    room = f"--max-storage={2 * size + len(data)}"
    with serving(folder, *TOY, room, "--stall-seconds=1") as server:
        owner, idle = server.add_key(keys.eval), server.add_key(keys.eval)
        assert server.request("POST", "/v1/ciphertexts", data, owner).status_code == 201
        time.sleep(1)
        assert server.request("POST", "/v1/ciphertexts", data, owner).status_code == 429
        assert server.request("DELETE", "/v1/keys", key=idle).status_code == 204


def test_a_server_outlives_its_folder(tmp_path, keys):
    with serving(tmp_path, *TOY, "--unload-seconds=0.1") as server, server.connect() as remote:
        stored = remote.upload(keys.eval, remote.encrypt(keys.secret, random_rows(0)))
        eventually(lambda: server.metric("ringsmith_loaded_keys") == 0)
        shutil.rmtree(server.files()[0].parent)
        with pytest.raises(ringsmith.BadUsage, match="upload it again"):
            remote.eval(keys.eval, stored, public={"p": 0})
        check_evaluation(remote, keys)


def test_a_public_scalar_reaches_the_rows_of_renamed_files(remote, keys):
    first = remote.encrypt(keys.secret, {"a": [1, 2]}, ports="a")
    second = remote.encrypt(keys.secret, {"b": [3]}, ports="b")
    assert _count_rows([first, second], {"b": "a"}) == 3
    assert _count_rows([first, second], None) == 2


def test_sigterm_drains_and_a_restart_is_bridged(tmp_path, keys):
    with serving(tmp_path, *TOY) as server:
        remote = server.connect()
        check_evaluation(remote, keys)
        stored = remote.upload(keys.eval, remote.encrypt(keys.secret, random_rows(0)))
        path, body = raw_evaluation(remote, keys)
        begun = server.begin(path, len(body), body[:100], server.add_key(keys.eval))
        eventually(lambda: server.metric("ringsmith_memory_bytes") == len(body))
        server.process.send_signal(signal.SIGTERM)

        def is_closed():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", server.port)) != 0

        eventually(is_closed)
        begun.send(body[100:])
        assert remote.decrypt(keys.secret, begun.getresponse().read())["y"] == [43]
        assert server.process.wait(PATIENCE) == 0
        assert server.files() == []
    with serving(tmp_path, *TOY, f"--port={server.port}"):
        check_evaluation(remote, keys)
        with pytest.raises(ringsmith.BadUsage, match="upload it again"):
            remote.eval(keys.eval, stored, public={"p": 0})


def test_a_long_evaluation_ends_with_its_client_or_with_the_drain(tmp_path):
    circuit = "circuit c(secret a: bits<64>, secret b: bits<64>) -> (y: bits<64>) { return a * b; }"
    flags = ("--scheme=tfhe", "--ring=516", "--insecure", "-O1", "--batch=2", "--drain-seconds=1")
    with (
        serving(tmp_path, *flags, "--max-loaded-keys=1", circuit=circuit) as server,
        server.connect() as remote,
    ):
        keys, column = remote.keygen(), np.arange(5000)  # An hour of work.
        data = remote.encrypt(keys.secret, {"a": column, "b": column})
        name = server.add_key(keys.eval)

        def begin():
            begun = server.begin(f"/v1/evaluations?input={len(data)}", len(data), data, name)
            eventually(lambda: server.metric("ringsmith_memory_bytes") > len(data))
            return begun

        begin().close()
        eventually(lambda: server.metric("ringsmith_memory_bytes") == 0)
        assert remote.run({"a": [6], "b": [7]})["y"] == [42]

        begun = begin()
        server.process.send_signal(signal.SIGHUP)
        assert server.process.wait(PATIENCE) == 0
        assert server.files() == []
        with pytest.raises(ConnectionError):
            begun.getresponse()


def test_many_clients_take_turns_on_few_places(folder):
    """32 keys share 2 places on the device, so each is loaded again and again."""
    seconds = float(os.environ.get("SOAK_SECONDS", 0))
    with serving(folder, *TOY, "--max-loaded-keys=2") as server, server.connect() as remote:
        all_keys = [remote.keygen() for _ in range(32)]

        def work(client, seconds):
            deadline, seed = time.monotonic() + seconds, 0
            while seed < 2 or time.monotonic() < deadline:
                check_evaluation(remote, all_keys[client], seed=32 * seed + client)
                seed += 1

        with ThreadPoolExecutor(32) as pool:
            list(pool.map(work, range(32), [0] * 32))
            before = server.metric("process_resident_memory_bytes")
            list(pool.map(work, range(32), [seconds] * 32))
        assert server.metric("ringsmith_loaded_keys") == 2
        assert server.metric("ringsmith_evaluation_seconds_count") >= 128
        assert server.metric("process_resident_memory_bytes") < before + 200e6


def test_without_a_token_only_local_programs_are_answered(server):
    assert server.request("GET", "/health").json() == {"status": "ok"}
    assert server.request("GET", "/v1/circuit", Host="rebound.invalid").status_code == 403
    assert server.request("GET", "/v1/circuit", Origin="http://page.invalid").status_code == 403
    paths = server.request("GET", "/openapi.json").json()["paths"]
    assert {"/v1/circuit", "/v1/keys", "/v1/ciphertexts", "/v1/evaluations"} < set(paths)


def test_token_and_tls(folder, tmp_path, keys):
    certificate, private, token = (tmp_path / name for name in ("cert.pem", "key.pem", "token"))
    token.write_text(TOKEN + "\n")
    subject = ("-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1")
    files = ("-keyout", private, "-out", certificate)
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", *subject, *files], check=True
    )
    tls = (f"--tls-cert={certificate}", f"--tls-key={private}")
    with serving(folder, *TOY, *tls, f"--token-file={token}") as server:
        check_evaluation(server.connect(token=token.read_text(), ca_file=certificate), keys)
        for unusable in (token, tmp_path / "missing.pem"):
            with pytest.raises(ringsmith.BadInput, match=f"certificates from {unusable}"):
                server.connect(token=TOKEN, ca_file=unusable)
        for wrong in (None, TOKEN[:-1]):
            with pytest.raises(ringsmith.BadUsage, match="401"):
                server.connect(token=wrong, ca_file=certificate)
        with pytest.raises(ringsmith.NoResource, match="CERTIFICATE_VERIFY_FAILED"):
            server.connect(token=TOKEN)

    # The circuit is broken, so that not even a faulty guard could lead to listening.
    for flags in ((), tls, (f"--token-file={token}",)):
        command = serve_command(tmp_path, "--host=0.0.0.0", *flags, circuit="broken")
        done = subprocess.run(**command, capture_output=True, check=False)
        assert (done.returncode, "is not loopback" in done.stderr) == (2, True)


@contextmanager
def mock_server(circuit, redirect=None):
    """It describes that circuit or redirects, and keeps every body that it is sent."""
    bodies = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def answer(self, content):
            self.send_response(307 if redirect else 200)
            if redirect:
                self.send_header("Location", redirect)
            self.end_headers()
            self.wfile.write(json.dumps(content).encode())

        def do_GET(self):
            self.answer(circuit)

        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.answer({"name": "any"})

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as mock:
        threading.Thread(target=mock.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{mock.server_port}", bodies
        finally:
            mock.shutdown()


def test_the_client_sends_no_secret(server, keys, tmp_path):
    (tmp_path / "rows.csv").write_text("a;p;b\n777;1;888\n")
    with mock_server(server.request("GET", "/v1/circuit").json()) as (url, bodies):
        remote = ringsmith.connect(url, insecure=True)
        data = remote.encrypt(keys.secret, tmp_path / "rows.csv")
        for key, given in ((keys.secret, data), (keys.eval, bytes(keys.secret))):
            with pytest.raises(ringsmith.BadInput, match="is sent|are sent"):
                remote.eval(key, given)
        assert bodies == []
        for rows in (tmp_path / "rows.csv", {"a": [777], "b": [888], "p": [1]}):
            remote.eval(keys.eval, data, public=rows)
        assert bodies == [bytes(keys.eval), *[data + b"p\n1\n"] * 2]
        with pytest.raises(ringsmith.BadUsage, match="must begin with https"):
            ringsmith.connect(url.replace("http", "ftp"))


def test_the_client_follows_no_redirect_to_another_server(server):
    with (
        mock_server({}, redirect=server.url + "/v1/circuit") as (url, _),
        pytest.raises(ringsmith.BadUsage, match="which is not followed"),
    ):
        ringsmith.connect(url, insecure=True)


def test_the_proxy_of_the_environment_is_not_for_loopback(server, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ALL_PROXY", f"127.0.0.1:{server.port}")
    monkeypatch.setenv("NO_PROXY", "near.test")
    urls = ("https://far.test", "https://near.test:8000", "http://localhost", "http://[::1]:8000")
    found = [_find_proxy(parse_url(url)) for url in urls]  # Nothing is sent.
    assert found == [parse_url(server.url), None, None, None]


def test_the_client_judges_the_parameters_itself(server):
    circuit = server.request("GET", "/v1/circuit").json()
    circuit["info"]["security_bits"] = circuit["header"]["security_bits"] = 128
    with mock_server(circuit) as (url, _):
        with pytest.raises(ringsmith.BadInput, match="do not have 128-bit security"):
            ringsmith.connect(url)
        circuit["header"]["parameters"]["chain_primes"][0] += 1
        with pytest.raises(ringsmith.BadInput, match="prime"):
            ringsmith.connect(url, insecure=True)
