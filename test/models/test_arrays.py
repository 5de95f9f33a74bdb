"""Rows and weights in NumPy's formats, against NumPy."""

import io
import struct
import zipfile

import numpy as np
import pytest

COPY = """circuit c(secret x: real<-200, 200>[2][3]) -> (y: real[2][3] within 1e-9) { return x; }"""
MIXED = """type Kind = enum<"é", "=b", "'=b", "日本">;
circuit c(secret n: int<-9, 9>[2], uniform price: decimal<0, 9, 2>, secret kind: Kind,
          public day: date<"2020-01-01", "2020-12-31">)
    -> (total: decimal, same: Kind, next: date, huge: integer, less: integer[2]) {
  return sum(n) * price, kind, day + 1, n[0] * 10 ** 30, n - 1;
}"""
BITS = """circuit c(uniform k: bits<64>, secret a: bits<70>[2]) -> (y: bits<64>, z: bits<70>[2]) {
  return k ^ a[0][0..64], [~a[1], a[0]];
}"""
DAYS = np.array(["2020-02-28", "2020-02-29", "2020-12-31", "2020-01-01"], "datetime64[D]")
ROWS = {
    "n": np.array([[1, 2], [-9, 0], [3, 3], [9, 9]]),
    "price": np.float32(0.07),
    "kind": np.array(["é", "=b", "'=b", "日本"]),
    "day": DAYS.astype("datetime64[ns]"),
}


def npy(array, **options):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), **options)
    return file.getvalue()


def npz(save=np.savez, **arrays):
    file = io.BytesIO()
    save(file, **arrays)
    return file.getvalue()


def simulate(ringsmith, circuit, rows, status=0, output="out.npz"):
    arguments = [ringsmith.write("c.circ", circuit), "--input", ringsmith.write("rows", rows)]
    message = ringsmith("simulate", *arguments, "--output", output, status=status)
    assert (ringsmith.folder / output).exists() == (status == 0)
    return message if status else ringsmith.load(output)


@pytest.mark.parametrize("dtype", [*"?bhilBHILefd", "S24", "U24"])
def test_every_type_in_each_byte_order_and_layout(ringsmith, dtype):
    least = 0 if dtype[0] in "?BHIL" else -100
    values = np.random.default_rng(1).uniform(least, 100, (5, 2, 3))
    values[0, 0] = [0, 1e-7, 1]
    for byte_order, layout, version in [("<", "C", 1), (">", "F", 2), ("<", "F", 3)]:
        array = values.astype(np.dtype(dtype).newbyteorder(byte_order), order=layout)
        found = simulate(ringsmith, COPY, npy(array, version=(version, 0)), output="out.npy")
        assert found.dtype == np.float64
        np.testing.assert_allclose(found, array.astype(float), rtol=0, atol=1e-9)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_columns_of_every_kind(ringsmith, save):
    found = simulate(ringsmith, MIXED, npz(save, **ROWS, unused=np.array([{}])))
    assert list(found["total"]) == [0.21, -0.63, 0.42, 1.26]
    assert list(found["same"]) == list(ROWS["kind"])
    assert np.array_equal(found["next"], DAYS + 1)
    assert [int(text) for text in found["huge"]] == [n * 10**30 for n in (1, -9, 3, 9)]
    assert found["less"].dtype == np.int64
    assert np.array_equal(found["less"], ROWS["n"] - 1)


def test_an_array_for_each_column_in_any_case(ringsmith):
    rows = {**ROWS, "N[0]": ROWS["n"][:, 0], "n[1]": ROWS["n"][:, 1].astype(float)}
    assert "both for 'n' and for its elements" in simulate(ringsmith, MIXED, npz(**rows), 1)
    del rows["n"]
    assert np.array_equal(simulate(ringsmith, MIXED, npz(**rows))["less"], ROWS["n"] - 1)


def test_a_float_may_stand_for_the_end_of_a_range(ringsmith):
    circuit = "circuit c(secret x: real<0, 0.1>) -> (y: real within 1e-12) { return x; }"
    for dtype in (np.float32, np.float64):
        beyond = np.nextafter(dtype(0.1), dtype(1))
        assert "row 2 is outside" in simulate(ringsmith, circuit, npy([dtype(0), beyond]), 1)
    for dtype in (np.float32, np.float64):
        assert simulate(ringsmith, circuit, npy([dtype(0.1)]))["y"] == 0.1


def test_every_command_of_a_program(ringsmith):
    a = [[2**69 + 5 * row, row] for row in range(40)]
    key = 2**64 - 3
    rows = npz(k=np.uint64(key), a=np.array(a, object).astype(str))
    ringsmith("compile", ringsmith.write("c.circ", BITS), "--ring=257", "--insecure", "-o", "c")

    def program(*arguments, **options):
        return ringsmith(*arguments, "--device=cpu", program="./c", **options)

    program("run", "--input=-", "--output=run.npz", input=rows)
    program("keygen", "--keys=.")
    program("encrypt", "--key=public.key", "--input", ringsmith.write("a", rows), "--output=in.ct")
    program("eval", "--key=eval.key", "--input=in.ct", "--output=out.ct")
    for name in ("in", "out"):
        program("decrypt", "--key=secret.key", f"--input={name}.ct", f"--output={name}.npz")
    assert ringsmith.load("in.npz")["k"].tolist() == [key] * 40
    for found in (ringsmith.load("run.npz"), ringsmith.load("out.npz")):
        assert found["y"].tolist() == [key ^ first % 2**64 for first, _ in a]
        assert [[int(text, 16) for text in row] for row in found["z"]] == [
            [2**70 - 1 - second, first] for first, second in a
        ]
    for command in (["run", "--input=a"], ["decrypt", "--key=secret.key", "--input=out.ct"]):
        assert "name an .npz file" in program(*command, "--output=two.npy", status=2)
        assert not list(ringsmith.folder.glob("*two*"))


def with_header(text):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text.encode() + bytes(48)


def zipped(name, data, method=zipfile.ZIP_STORED, claimed=None):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        archive.writestr(name, data)
        archive.filelist[0].file_size = claimed or len(data)
    return file.getvalue()


GOOD = np.full((4, 2, 3), 123.0)
DAMAGED = [
    (npy(GOOD)[:-1], "takes 192 bytes, but 191 follow"),
    (npy(GOOD) * 2, "takes 192 bytes, but 512 follow"),
    (npy(GOOD)[:40], "ends within its header"),
    (npy(GOOD).replace(b"\x01", b"\x04", 1), "version 4"),
    (npy(GOOD).replace(b"shape", b"shapf"), "header is damaged"),
    (npy(GOOD.astype(object)), "pickled objects"),
    (npy(GOOD.astype(complex)), "its type '<c16' is not"),
    (npy(np.zeros(3, [("x", float)])), "it holds records"),
    (npy(GOOD.reshape(4, 6)), "has the shape (4, 6), but needs (rows, 2, 3)"),
    (npy(GOOD[:0]), "there are no rows"),
    (npy(GOOD * np.nan), "column 'x[0][0]': the value in row 1 is not a finite number"),
    (npy(GOOD * 2), "in row 1 is outside the declared range, -200 to 200"),
    (npy(np.full((1, 2, 3), "1,234")), "has a comma"),
    (
        with_header(f"{{'descr': '<f8', 'fortran_order': False, 'shape': ({2**61 + 1}, 2, 3)}}"),
        "too large for any file",
    ),
    (npz(x=GOOD)[:-30], "damaged or cut short"),
    (npz(x=GOOD).replace(struct.pack("d", 123), struct.pack("d", 124), 1), "'x.npy' is damaged"),
    (npz(y=GOOD), "there is no array 'x'"),
    (npz(x=GOOD, X=GOOD), "two arrays for 'x'"),
    (zipped("x.npy", npy(GOOD), zipfile.ZIP_BZIP2), "not by deflate"),
    (zipped("x.npy", npy(GOOD), zipfile.ZIP_DEFLATED, 2**31 - 1), "claims more bytes"),
    (zipped("x.npy", npy(GOOD), zipfile.ZIP_DEFLATED, 1000), "'x.npy' is damaged"),
    (zipped("x.npy", b"x\n1\n"), "not an array of NumPy"),
    (zipped("xl/workbook.xml", b""), "if it is a spreadsheet, save it as CSV"),
]


@pytest.mark.parametrize(("rows", "reason"), DAMAGED, ids=[reason for _, reason in DAMAGED])
def test_a_bad_file_is_refused(ringsmith, rows, reason):
    message = simulate(ringsmith, COPY, rows, 1)
    assert message.startswith("error: rows: ")
    assert reason in message
    assert "246" not in message


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"n": ROWS["n"] + 0.5}, "is not a whole number"),
        ({"n": ROWS["n"][:3]}, "'kind' has 4 rows, but 'n' has 3"),
        ({"price": np.float32(0.075)}, "more decimal places than the declared 2"),
        ({"kind": np.zeros(4)}, "has the type float64, but must be a string"),
        ({"day": DAYS + np.timedelta64(1, "s")}, "has a time of day"),
        ({"day": np.datetime64("NaT", "D")}, "is missing"),
        ({"day": np.arange(4)}, "must be a datetime64 or a string"),
    ],
)
def test_a_bad_value_is_refused(ringsmith, change, reason):
    assert reason in simulate(ringsmith, MIXED, npz(**{**ROWS, **change}), 1)


def test_one_array_cannot_serve_several_ports(ringsmith):
    assert "holds one port, but 4 are needed" in simulate(ringsmith, MIXED, npy(GOOD), 1)


def test_weights(ringsmith):
    circuit = """import "w.npy" as W: real<-1, 1>[2][3];
    circuit c(secret x: real<-1, 1>[3]) -> (y: real[2] within 1e-9) { return W @ x; }"""
    rng = np.random.default_rng(2)
    weights, x = rng.uniform(-1, 1, (3, 2)).astype(">f4").T, rng.uniform(-1, 1, (4, 3))
    for bad, reason in [
        (
            npy(weights.T),
            "w.npy: the array has the shape (3, 2), but real<-1, 1>[2][3] needs (2, 3)",
        ),
        (npy([[0, 0, 0], [0, 0, 2]]), "w.npy: the value at [1][2] is outside the declared range"),
        (npz(w=weights), "not a zip archive"),
    ]:
        ringsmith.write("w.npy", bad)
        assert reason in simulate(ringsmith, circuit, npy(x), 1)
    ringsmith.write("w.npy", npy(weights))
    np.testing.assert_allclose(simulate(ringsmith, circuit, npy(x))["y"], x @ weights.T, atol=1e-9)
