"""The Python package, against NumPy and Python's own integers."""

import ctypes
import gc
import multiprocessing
import os
import resource
import subprocess
import threading
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ringsmith
from ringsmith._library import view

BITS = """circuit c(secret a: bits<100>, secret b: bits<4>[2], public p: bit)
    -> (y: bits<100>, z: bits<4>[2]) {
  return a ^ repeat(p, 100), [b[0] & b[1], ~b[0]];
}"""
NUMBERS = """circuit c(secret x: real<-1, 0.1>[2][2], uniform w: real<0, 2>[2],
    public n: int<-5, 5>) -> (y: real[2] within 0.001) {
  return [dot(row, w) + n for row in x];
}"""
INTEGERS = """circuit c(secret a: int<-4_000_000_000, 4_000_000_000>) -> (small: int, large: int) {
  return a - 1, a * a;
}"""


def compiled(folder, text, ring, **options):
    (folder / "c.circ").write_text(text)
    return ringsmith.compile(folder / "c.circ", ring=ring, insecure=True, device="cpu", **options)


@pytest.fixture(scope="module")
def bits(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("bits"), BITS, 257)


@pytest.fixture(scope="module")
def numbers(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("numbers"), NUMBERS, 4096)


@pytest.mark.parametrize(("ring", "scheme"), [(4096, "bfv"), (4096, "bgv"), (516, "tfhe")])
def test_kept_ciphertexts_serve_many_evaluations(tmp_path, ring, scheme):
    text = """circuit c(uniform w: int<0, 3>, secret x: int<0, 3>) over 5000 rows -> (y: int) {
      return sum(w * x over rows);
    }"""
    program = compiled(tmp_path, text, ring, scheme=scheme, batch=8)
    keys, others = program.keygen(), program.keygen()
    x = np.random.default_rng(5).integers(0, 4, program.info["slots"] + 3)
    file = program.encrypt(keys.secret, {"x": x}, ports="x")
    kept = program.keep(keys.eval, file)
    more = program.keep(keys.eval, program.encrypt(keys.public, {"x": [3]}, ports="x"))
    two, three = (program.encrypt(keys.public, {"w": w}, ports="w") for w in (2, 3))
    for w, factor in ((two, 2), (program.keep(keys.eval, three), 3)):
        output = program.eval(keys.eval, kept, w, more)
        assert program.decrypt(keys.secret, output)["y"] == factor * (x.sum() + 3)

    with pytest.raises(ringsmith.BadInput, match="count twice"):
        program.eval(keys.eval, two, kept, file)
    for key, refused in ((others.eval, file), (keys.eval, file[:-1]), (keys.secret, file)):
        with pytest.raises(ringsmith.BadInput):
            program.keep(key, refused)
    with pytest.raises(ringsmith.BadInput, match="this is a ticket"):
        program.keep(keys.eval, kept)
    program.release(keys.eval, kept)
    with pytest.raises(ringsmith.BadInput, match="input 1: this key keeps no such"):
        program.eval(keys.eval, two, kept)
    with pytest.raises(ringsmith.BadInput, match="keeps no such"):
        program.release(keys.eval, kept)


def test_kept_factors_are_read_in_place(tmp_path):
    """Only `x` is a factor and nothing else, so only it is kept in NTT form."""
    text = """circuit c(uniform w: real<-1, 1>, secret x: real<-1, 1>, secret y: real<-1, 1>)
        -> (z: real within 0.001, copy: real within 0.001) {
      return w * x + w * y, y;
    }"""
    program = compiled(tmp_path, text, 4096, options=["--resident"])
    keys = program.keygen()
    x, y = np.random.default_rng(6).uniform(-1, 1, (2, program.info["slots"] + 3))
    w = program.encrypt(keys.public, {"w": 0.5}, ports="w")
    for key in (keys.secret, keys.public):  # With seeds, and without.
        file = program.encrypt(key, {"x": x, "y": y}, ports=["x", "y"])
        kept = program.keep(keys.eval, file)
        swap = {"x": "y", "y": "x"}
        for given, rename in ((kept, None), (file, None), (kept, swap), (kept, None)):
            found = program.decrypt(keys.secret, program.eval(keys.eval, w, given, rename=rename))
            assert np.abs(found["z"] - (x + y) / 2).max() <= 0.001
            assert np.abs(found["copy"] - (x if rename else y)).max() <= 0.001


def address_space():
    return int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()


def test_masks_yield_to_later_ciphertexts_and_come_back_from_their_seeds(tmp_path):
    text = """circuit c(secret x: real<-1, 1>[40], secret y: real<-1, 1>[40]) over 9000 rows
        -> (z: real within 0.001) { return mean(dot(x, y) over rows); }"""
    program = compiled(tmp_path, text, 32768, options=["--resident"])
    keys = program.keygen()
    x, y = np.random.default_rng(7).uniform(0, 1, (2, 2, 3, 40))
    files = [program.encrypt(keys.secret, {"x": x[i], "y": y[i]}) for i in range(2)]

    def check(*inputs):
        found = program.decrypt(keys.secret, program.eval(keys.eval, *inputs))["z"]
        assert abs(found - (x * y)[: len(inputs)].sum(axis=2).mean()) <= 0.001

    first = program.keep(keys.eval, files[0])
    check(first)
    limits = resource.getrlimit(resource.RLIMIT_AS)
    # Less is left than the 1.5 GiB that a cache must spare.
    resource.setrlimit(resource.RLIMIT_AS, (address_space() + (1 << 30), limits[1]))
    try:
        second = program.keep(keys.eval, files[1])
    finally:
        resource.setrlimit(resource.RLIMIT_AS, limits)
    check(first, second)


def test_parties_give_elements_and_rows(numbers):
    keys = numbers.keygen()
    x, w = np.random.default_rng(4).uniform(-1, 0.1, (5, 2, 2)), np.array([0.5, 2])
    files = [
        numbers.encrypt(keys.public, {f"x[{i}]": part[:, i]}, ports=f"x[{i}]")
        for part in (x[:2], x[2:])
        for i in range(2)
    ]
    assert np.allclose(numbers.decrypt(keys.secret, files[3])["x[1]"], x[2:, 1], atol=0.001)
    files += [numbers.encrypt(keys.public, {f"w[{i}]": w[i]}, ports=f"w[{i}]") for i in range(2)]
    output = numbers.eval(keys.eval, *files, public={"n": 3})
    assert np.allclose(numbers.decrypt(keys.secret, output)["y"], x @ w + 3, atol=0.001)


def test_two_parties_and_wide_bits(bits, tmp_path):
    rng = np.random.default_rng(1)
    a = [2**99 + 3 * row for row in range(40)]
    b, p = rng.integers(0, 16, (40, 2)), rng.integers(0, 2, 40).astype(bool)
    bits.keygen().save(tmp_path)
    keys = ringsmith.Keys.load(tmp_path)
    first = bits.encrypt(keys.public, {"a": a}, ports=["a"])
    second = bits.encrypt(keys.secret, {"b": b}, ports="b")
    found = bits.decrypt(keys.secret, bits.eval(keys.eval, second, first, public={"p": p}))
    assert list(found["y"]) == [x ^ (2**100 - 1) * int(flip) for x, flip in zip(a, p, strict=True)]
    assert found["z"].dtype == np.uint64
    assert np.array_equal(found["z"], np.stack([b[:, 0] & b[:, 1], 15 - b[:, 0]], 1))
    assert (tmp_path / "secret.key").stat().st_mode & 0o777 == 0o600
    with pytest.raises(FileExistsError):
        keys.save(tmp_path)


def test_arrays_of_reals(numbers):
    x = np.random.default_rng(2).uniform(-1, 0.1, (3000, 2, 2)).astype(np.float32)
    x[0] = 0.1  # As a float32, it is a little above the range.
    found = numbers.run({"x": x, "w": [1.5, 0.25], "n": -3})
    assert np.abs(found["y"] - (x @ [1.5, 0.25] - 3)).max() <= 0.001


def test_narrow_floats_are_sent_by_value(tmp_path):
    text = "circuit c(secret x: real<0, 2000>) -> (y: real within 0.000001) { return x; }"
    program = compiled(tmp_path, text, 4096)
    for dtype in (np.float16, np.float32):
        x = np.random.default_rng(3).uniform(1000, 2000, 50).astype(dtype) / dtype(1.5)
        for rows in ({"x": x}, {"X": list(x)}, pd.DataFrame({"x": x})):
            assert np.abs(program.run(rows)["y"] - x.astype(np.float64)).max() <= 1e-6


def test_a_name_like_a_formula_comes_back_as_it_is(tmp_path):
    program = compiled(
        tmp_path, ".model m\n.inputs @a\n.outputs =1+1\n.names @a =1+1\n0 1\n.end\n", 257
    )
    assert list(program.run({"@a": [True, False]})["=1+1"]) == [0, 1]


def test_keys_are_flushed_and_need_no_hard_links(bits, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    flushed = []
    monkeypatch.setattr(os, "link", refuse)
    monkeypatch.setattr(
        os, "fsync", lambda file: flushed.append(os.readlink(f"/proc/self/fd/{file}"))
    )
    keys, folder = bits.keygen(), tmp_path / "keys"
    keys.save(folder)
    assert flushed[::2] == [str(tmp_path), *[str(folder)] * 3]
    assert all(".key.partial-" in name for name in flushed[1::2])
    with pytest.raises(FileExistsError):
        keys.public.save(folder / "secret.key")
    assert (folder / "secret.key").read_bytes() == bytes(keys.secret)
    assert (folder / "secret.key").stat().st_mode & 0o777 == 0o600
    assert len(list(folder.iterdir())) == 3


def test_a_frame_keeps_its_index_and_integers_stay_exact(tmp_path):
    rows = pd.DataFrame({"note": ["x,y", ""], "A": [4e9, -7.0]}, index=["first", "second"])
    found = compiled(tmp_path, INTEGERS, 4096).run(rows)
    assert found.to_dict() == {
        "small": {"first": 3_999_999_999, "second": -8},
        "large": {"first": 16 * 10**18, "second": 49},
    }
    assert found["small"].dtype == np.int64


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"n": [1, 6]}, "in row 2 is outside the declared range"),
        ({"n": [1, 0.5]}, "is not a whole number"),
        ({"n": np.float16([1, 2048])}, "too large to be exact as a float16"),
        ({"n": [1, None]}, "column 'n': the value in row 2 is missing"),
        ({"n": [1, ""]}, "column 'n': the value in row 2 is missing"),
        ({"n": [1, 2, 3]}, "'n' has 3 rows, but 'x' has 2"),
        ({"x": np.full((2, 2, 2), np.nan)}, "is not a finite number"),
        ({"x": np.zeros((2, 4))}, r"has the shape \(2, 4\)"),
        ({"n": np.ma.masked_equal([1, 2], 2)}, "'n' has masked values"),
        ({"w": [[1, 1], [1, 2]]}, "'w' is uniform, but row 2"),
    ],
)
def test_bad_rows_are_refused(numbers, change, message):
    with pytest.raises(ringsmith.BadInput, match=message):
        numbers.run({"x": np.zeros((2, 2, 2)), "w": [1, 1], "n": [0, 0], **change})


def test_source_text_simulate_and_the_labels_of_a_frame():
    text = """circuit c(secret x: real<-1, 1>) -> (y: real within 0.1) {
      return x > 0 within 0.25;
    }"""
    program = ringsmith.compile(text, ring=4096, insecure=True, device="cpu")
    assert program.simulate(np.array([0.5, -1]))["y"].tolist() == [1, 0]
    rows = pd.DataFrame({"x": [0.1, 1, -0.2]}, index=[7, 5, 3])
    with pytest.warns(RuntimeWarning, match="holds for the rows labelled 7, 3$"):
        assert program.simulate(rows)["y"].to_dict() == {7: 1, 5: 1, 3: 0}
    for call in (program.run, program.simulate):
        with pytest.raises(ringsmith.BadInput, match="in the row labelled 5 is outside"):
            call(rows * 2)
    with pytest.raises(ringsmith.BadInput, match="<stdin>:2:14: error"):
        ringsmith.compile(text.replace("return x", "return z"))
    client = ringsmith.compile(text, ring=4096, insecure=True, client=True)
    with pytest.raises(ringsmith.BadUsage, match="has no circuit"):
        client.simulate(rows)


def test_wrong_keys_are_refused(bits):
    keys, others = bits.keygen(), bits.keygen()
    ciphertext = bits.encrypt(keys.public, {"a": [1], "b": [[2, 3]]})
    with pytest.raises(ringsmith.BadInput, match="under another key"):
        bits.decrypt(others.secret, ciphertext)
    with pytest.raises(ringsmith.BadInput, match="but an evaluation key is needed"):
        bits.eval(keys.secret, ciphertext, public={"p": [0]})
    with pytest.raises(ringsmith.BadInput, match="but a key is needed"):
        ringsmith.Key(ciphertext)
    with pytest.warns(ringsmith.SecurityWarning, match="--insecure"):
        renewed = bits.keygen(keys.secret)
    assert bits.decrypt(keys.secret, bits.eval(renewed.eval, ciphertext, public={"p": 0}))["y"] == 1
    assert repr(keys.secret) == f"<ringsmith.Key: secret_key, {len(bytes(keys.secret)):,} bytes>"


def test_a_stored_key_is_migrated():
    old = Path(__file__).parent.parent / "format-1" / "bgv"
    keys = ringsmith.Keys.load(old)
    program = ringsmith.compile(old / "circuit.circ", parameters_from=old / "in.ct", insecure=True)
    result = program.eval(program.migrate(keys.eval, keys.public), (old / "in.ct").read_bytes())
    found = program.decrypt(keys.secret, result, frame=True)
    assert found.to_numpy().tolist() == pd.read_csv(old / "expected.csv").to_numpy().tolist()


def test_one_public_value_serves_all_rows(bits):
    keys = bits.keygen()
    ciphertext = bits.encrypt(keys.public, {"a": [1, 2, 3], "b": [2, 3]})
    found = bits.decrypt(keys.secret, bits.eval(keys.eval, ciphertext, public={"p": 0}))
    assert list(found["y"]) == [1, 2, 3]


def test_a_child_of_fork_has_random_numbers_of_its_own(bits, tmp_path):
    key, rows = bits.keygen().public, {"a": [1], "b": [[2, 3]]}
    bits.encrypt(key, rows)
    inherited = bits._loaded[key]

    def child():
        with pytest.raises(ringsmith.BadUsage, match="loaded before a fork"):
            bits._library.result("encrypt", inherited, view(b"a\n1\n"), b"a")
        (tmp_path / "child.ct").write_bytes(bits.encrypt(key, rows))

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode == 0
    assert (tmp_path / "child.ct").read_bytes() != bits.encrypt(key, rows)


def test_a_library_is_opened_as_it_is_now(tmp_path):
    library, found = tmp_path / "libstep-one.so", []
    for step in ("~a", "a ^ 1"):
        text = f"circuit c(secret a: bits<4>) -> (y: bits<4>) {{ return {step}; }}"
        command = ["ringsmith", "compile", "-", "--format=circ", "--ring=257", "--insecure"]
        subprocess.run([*command, "--shared", "-o", library], input=text, text=True, check=True)
        found.append(ringsmith.Program(library, "cpu").run({"a": [3]})["y"][0])
    assert found == [12, 2]
    with pytest.raises(ringsmith.BadInput, match="under its own name"):
        ringsmith.Program(library.rename(tmp_path / "libother.so"))


def test_a_key_is_loaded_once_and_for_as_long_as_it_lives(bits, monkeypatch):
    loads, load = [], bits._library.load_key
    monkeypatch.setattr(bits._library, "load_key", lambda *given: loads.append(1) or load(*given))
    key = bits.keygen().public
    for _ in range(3):
        bits.encrypt(key, {"a": [1], "b": [[2, 3]]})
    held = len(bits._loaded)
    del key
    gc.collect()
    assert (len(loads), len(bits._loaded)) == (1, held - 1)


def test_other_threads_run_during_a_call(bits):
    # The call cannot end before this thread has fed it, so it would hang if it held the lock.
    reading, writing = os.pipe()
    handle, count = ctypes.c_void_p(), ctypes.c_uint64()
    results = (ctypes.byref(handle), ctypes.byref(count), ctypes.byref(ctypes.c_int()))
    call = ("private_open_rows", f"/proc/self/fd/{reading}".encode(), *results)
    thread = threading.Thread(target=bits._library.call, args=call)
    thread.start()
    thread.join(0.2)
    assert thread.is_alive()
    os.write(writing, b"p\n1\n0\n")
    os.close(writing)
    thread.join()
    assert count.value == 2


def test_verilog_takes_several_files_folders_and_parameters(tmp_path):
    folder = tmp_path / "a=b; c:d\\ [e]$"
    folder.mkdir()
    (tmp_path / "top.v").write_text(
        "module top #(W = 1) (input [W-1:0] a, output [3:0] y); step u(a, y); endmodule"
    )
    (tmp_path / "step.v").write_text(
        '`include "step.vh"\n'
        "module step(input [3:0] a, output [3:0] y); assign y = a + `STEP; endmodule"
    )
    for step in (1, 2):
        (folder / "step.vh").write_text(f"`define STEP {step}\n")
        program = ringsmith.compile(
            tmp_path / "top.v",
            tmp_path / "step.v",
            include_dirs=[folder],
            defines={"W": 4},
            ring=257,
            insecure=True,
            device="cpu",
        )
        assert program.run({"a": [9]})["y"][0] == 9 + step


def test_the_cache_follows_every_source(tmp_path, monkeypatch):
    runs, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *a, **named: runs.append(1) or run(*a, **named))
    text = (
        'import "the step.circ"; circuit c(secret a: bits<4>) -> (y: bits<4>) { return step(a); }'
    )

    def result(step):
        (tmp_path / "the step.circ").write_text(
            f"fn step(a: bits<4>) -> bits<4> {{ return {step}; }}"
        )
        return compiled(tmp_path, text, 257).run({"a": [3]})["y"][0], len(runs)

    assert [result(step) for step in ("~a", "~a", "a ^ 1", "~a")] == [
        (12, 1),
        (12, 1),
        (2, 2),
        (12, 2),
    ]
    with pytest.raises(ringsmith.BadInput, match=r"step\.circ:1:\d+: error"):
        result("b")
    with pytest.raises(ringsmith.BadUsage, match="--scheme"):
        compiled(tmp_path, text, 257, scheme="rsa")


@pytest.mark.parametrize(("scheme", "ring"), [("bgv", 4096), ("tfhe", 512)])
def test_columns_keep_their_types(tmp_path, scheme, ring):
    text = """type Kind = enum<"a", "=b">;
    circuit c(secret price: decimal<0, 9, 2>[2], secret day: date<"2020-01-01", "2020-12-31">,
              secret kind: Kind) -> (most: decimal, next: date, same: Kind, early: bit) {
      return max(price), day + 1, kind, day < "2020-03-01";
    }"""
    program = compiled(tmp_path, text, ring, scheme=scheme, batch=2)
    price = [[Decimal("0.10"), Decimal("0.09")], [Decimal("1.5"), Decimal(9)]]
    days = np.array(["2020-02-29", "2020-03-01"], "datetime64[D]")
    floats = np.array(price, np.float32)
    for sent in (days, days.astype("datetime64[ns]"), days.tolist(), list(pd.to_datetime(days))):
        found = program.run({"price": floats, "day": sent, "kind": ["=b", "a"]})
        assert list(found["most"]) == [Decimal("0.1"), 9]
        assert np.array_equal(found["next"], days + np.timedelta64(1, "D"))
        assert (list(found["same"]), list(found["early"])) == (["=b", "a"], [1, 0])
    keys = program.keygen()
    sent = program.encrypt(keys.public, {"price": price, "day": days, "kind": "a"})
    assert program.decrypt(keys.secret, sent)["price"].tolist() == price
    with pytest.raises(ringsmith.BadInput, match="time of day"):
        program.run({"price": price, "day": days + np.timedelta64(1, "s"), "kind": "a"})
