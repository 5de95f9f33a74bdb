"""`ringsmith.ray` on a local cluster, against one process and against NumPy."""

import os
import signal

import numpy as np
import pandas as pd
import pytest
import ray
from local_cluster import start_cluster

import ringsmith
import ringsmith.ray

BITS = """circuit c(uniform k: bits<8>, secret a: bits<8>, public p: bits<8>) -> (y: bits<8>) {
  return (k & (k <<< 1)) + a ^ p;
}"""
SUMS = """circuit c(secret x: int<-9, 9>, public w: int<0, 3>) over 20000 rows -> (y: int, z: int) {
  let total = sum(x * w over rows);
  return total * total, total + sum(w over rows);
}"""


@pytest.fixture(scope="module", autouse=True)
def cluster():
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    start_cluster()
    yield
    ray.shutdown()


class Case:
    def __init__(self, folder, text, ring, rows, ports, **options):
        (folder / "c.circ").write_text(text)
        self.program = ringsmith.compile(
            folder / "c.circ", ring=ring, insecure=True, device="cpu", **options
        )
        self.keys = self.program.keygen()
        self.public, self.output = folder / "rows.csv", folder / "out.ct"
        self.inputs = [folder / f"{port}.ct" for port in ports]
        rows.to_csv(self.public, index=False)
        for port, path in zip(ports, self.inputs, strict=True):
            path.write_bytes(self.program.encrypt(self.keys.secret, rows, ports=[port]))

    def evaluate(self, key=None, **options):
        options = {"public": self.public, "workers": 2, **options}
        ringsmith.ray.evaluate(
            self.program, key or self.keys.eval, self.inputs, self.output, **options
        )
        output = self.output.read_bytes()
        inputs = (path.read_bytes() for path in self.inputs)
        rename = options.get("rename")
        alone = self.program.eval(self.keys.eval, *inputs, public=self.public, rename=rename)
        head = 24 + int.from_bytes(alone[12:16], "little")
        assert len(output) == len(alone) and output[:head] == alone[:head] and output != alone
        return self.program.decrypt(self.keys.secret, output)


def bits_case(folder, count):
    a, p = np.random.default_rng(1).integers(0, 256, (2, count))
    case = Case(folder, BITS, 257, pd.DataFrame({"k": 0b0111, "a": a, "p": p}), ["a", "k"])
    return case, (0b0110 + a) % 256 ^ p


def kill_a_worker():
    actors = ray._private.state.actors().values()
    os.kill(next(actor["Pid"] for actor in actors if actor["State"] == "ALIVE"), signal.SIGKILL)


def test_a_worker_that_is_killed_halfway_loses_nothing(tmp_path):
    case, expected = bits_case(tmp_path, 40 * 16 + 5)
    seen = []

    def progress(done, batches):
        seen.append((done, batches))
        if done == 20:
            kill_a_worker()

    assert np.array_equal(case.evaluate(progress=progress)["y"], expected)
    assert seen == [(done, 41) for done in range(1, 42)]


def test_sums_are_merged_under_encryption(tmp_path):
    rng = np.random.default_rng(2)
    x, w = rng.integers(-9, 10, 19000), rng.integers(0, 4, 19000)
    case = Case(tmp_path, SUMS, 4096, pd.DataFrame({"x": x, "w": w}), ["x"])
    found = case.evaluate(progress=lambda done, _: done == 2 and kill_a_worker())
    assert (found["y"][0], found["z"][0]) == ((x @ w) ** 2, x @ w + w.sum())


def test_the_first_greatest_row_wins_across_workers(tmp_path):
    text = """circuit c(secret x: int<0, 7>) over 70 rows -> (y: int, row: int) {
      return max(x over rows), argmax(x over rows);
    }"""
    x = np.random.default_rng(3).integers(0, 7, 19)
    x[[6, 9, 18]] = 7
    case = Case(tmp_path, text, 512, pd.DataFrame({"x": x}), ["x"], scheme="tfhe", batch=4)
    case.public = None
    found = case.evaluate()
    assert (found["y"][0], found["row"][0]) == (7, 6)


def test_packed_results_and_seeded_inputs_are_shared_out(tmp_path):
    text = "circuit c(secret x: bits<50>) -> (y: bits<50>) { return x + 1; }"
    x = np.random.default_rng(4).integers(0, 2**49, 17)
    case = Case(tmp_path, text, 516, pd.DataFrame({"x": x}), ["x"], scheme="tfhe", batch=7)
    case.public = None
    assert list(case.evaluate()["y"]) == list(x + 1)
    case.inputs[0].write_bytes(case.output.read_bytes())
    assert list(case.evaluate(rename={"y": "x"})["y"]) == list(x + 2)


def test_bad_input_leaves_the_output_as_it_was(tmp_path):
    case, _ = bits_case(tmp_path, 100)
    case.output.write_text("earlier")
    before = set(tmp_path.iterdir())
    with pytest.raises(ringsmith.BadInput, match="only an evaluation key"):
        case.evaluate(case.keys.secret)
    with pytest.raises(ringsmith.BadUsage, match="the cluster has 2"):
        case.evaluate(workers=3)
    damaged = bytearray(case.inputs[0].read_bytes())
    damaged[-100] ^= 1
    case.inputs[0].write_bytes(damaged)
    with pytest.raises(ringsmith.BadInput, match=r"a\.ct: the file is damaged: record 55 fails"):
        case.evaluate(workers=1)
    assert (case.output.read_text(), set(tmp_path.iterdir())) == ("earlier", before)


def test_other_ports_are_ignored_and_joined_rows_refused(tmp_path):
    case, expected = bits_case(tmp_path, 40)
    rows = pd.read_csv(case.public)
    spare = tmp_path / "spare.circ"
    spare.write_text(BITS.replace("secret a", "secret other: bit, secret a"))
    wider = ringsmith.compile(spare, ring=257, insecure=True, device="cpu")
    both = wider.encrypt(case.keys.secret, rows.assign(other=1), ports=["other", "a"])
    case.inputs[0].write_bytes(both)
    assert np.array_equal(case.evaluate()["y"], expected)

    case.inputs.append(tmp_path / "more.ct")
    for path, part in zip(case.inputs[::2], (rows[:7], rows[7:]), strict=True):
        path.write_bytes(case.program.encrypt(case.keys.secret, part, ports=["a"]))
    with pytest.raises(ringsmith.BadInput, match="joined rows cannot be shared out"):
        case.evaluate(workers=1)


def test_a_cluster_of_its_own_is_local(tmp_path, monkeypatch):
    class Started(Exception):
        pass

    def start(**options):
        raise Started(options.get("address"))

    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(ray, "init", start)
    with pytest.raises(Started, match=r"^local$"):
        bits_case(tmp_path, 1)[0].evaluate()


def test_workers_are_counted_from_the_free_gpus(monkeypatch):
    monkeypatch.setattr(ray, "cluster_resources", lambda: {"CPU": 2.0, "GPU": 4.0})
    monkeypatch.setattr(ray, "available_resources", lambda: {"CPU": 2.0, "GPU": 2.5})
    assert ringsmith.ray._plan_workers("auto", None) == ("cuda", 2)
    with pytest.raises(ringsmith.NoResource, match="2 of 4 are free"):
        ringsmith.ray._plan_workers("cuda", 3)
    monkeypatch.setattr(ray, "available_resources", lambda: {"CPU": 2.0})
    assert ringsmith.ray._plan_workers("auto", None) == ("cpu", 1)
    with pytest.raises(ringsmith.NoResource, match="0 of 4 are free"):
        ringsmith.ray._plan_workers("cuda", None)
