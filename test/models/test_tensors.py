"""`conv2d`, the poolings and `reshape` of .circ, against onnxruntime and NumPy."""

import re
from collections import Counter

import numpy as np
import pytest
from graphs import TOY, Graph, infer


def dimensions(shape):
    return "".join(f"[{size}]" for size in shape)


def check(ringsmith, expression, x, expected, command="simulate", options=(), **constants):
    imports = ""
    for name, array in constants.items():
        np.save(ringsmith.folder / f"{name}.npy", array)
        imports += f'import "{name}.npy" as {name}: real{dimensions(array.shape)};\n'
    within = 1e-5 if command == "simulate" else 0.05
    text = f"""{imports}circuit c(secret x: real<-1, 1>{dimensions(x.shape[1:])})
        -> (y: real{dimensions(expected.shape[1:])} within {within}) {{ return {expression}; }}"""
    found = ringsmith.evaluate(command, ringsmith.write("c.circ", text), {"x": x}, *options)
    np.testing.assert_allclose(found["y"], expected, rtol=0, atol=within)


@pytest.mark.parametrize("seed", range(12))
def test_conv2d(ringsmith, seed):
    rng = np.random.default_rng(seed)
    groups, channels, filters = rng.integers(1, 4, 3).tolist()
    kernel, stride, padding, dilation = (
        rng.integers(low, low + 3, 2).tolist() for low in (1, 1, 0, 1)
    )
    x = rng.uniform(-1, 1, (4, groups * channels, 7, 8)).astype(np.float32)
    w, b = (
        rng.normal(0, 0.3, (groups * filters, channels, *kernel)),
        rng.normal(size=groups * filters),
    )
    graph = Graph(x.shape)
    graph.Conv("x", w, b, strides=stride, pads=padding * 2, dilations=dilation, group=groups)
    y = infer(graph.data(), {"x": x})["y"]
    if seed % 2:  # Each row is two images.
        x, y = x.reshape(2, 2, *x.shape[1:]), y.reshape(2, 2, *y.shape[1:])
    check(ringsmith, f"conv2d(x, W, B, {stride}, {padding}, {dilation}, {groups})", x, y, W=w, B=b)


@pytest.mark.parametrize("seed", range(10))
def test_pooling(ringsmith, seed):
    rng = np.random.default_rng(seed)
    kernel, stride = rng.integers(1, 4, (2, 2)).tolist()
    padding = [int(rng.integers(size // 2 + 1)) for size in kernel]
    x = rng.uniform(-1, 1, (3, 2, 6, 7)).astype(np.float32)
    graph, window = Graph(x.shape), {"kernel_shape": kernel, "strides": stride, "pads": padding * 2}
    if seed % 2:
        graph.MaxPool("x", dilations=[2, 1], **window)
        call = f"max_pool2d(x, {kernel}, {stride}, {padding}, [2, 1])"
    else:
        graph.AveragePool("x", count_include_pad=1, **window)
        call = f"avg_pool2d(x, {kernel}, {stride}, {padding})"
    check(ringsmith, call, x, infer(graph.data(), {"x": x})["y"])


def test_a_small_network_encrypted(ringsmith):
    rng = np.random.default_rng(1)
    x = rng.uniform(-1, 1, (20, 25)).astype(np.float32)
    w, dense = rng.normal(0, 0.3, (2, 1, 2, 2)), rng.normal(0, 0.3, (3, 8))
    graph = Graph(x.shape)
    hidden = graph.Conv(graph.Reshape("x", [-1, 1, 5, 5]), w)
    pooled = graph.AveragePool(graph.Mul(hidden, hidden), kernel_shape=[2, 2], strides=[2, 2])
    graph.Gemm(graph.Flatten(pooled), dense, transB=1)
    call = "D @ reshape(avg_pool2d(conv2d(reshape(x, [1, -1, 5]), W) ** 2, 2), -1)"
    check(ringsmith, call, x, infer(graph.data(), {"x": x})["y"], "run", TOY, W=w, D=dense)


def test_integers_and_bits_stay_exact(ringsmith):
    text = """circuit c(secret x: int<-9, 9>[1][3][4], secret w: int<0, 3>[1][1][1][2],
        secret b: bits<4>[2][3])
        -> (edge: integer[1][3][3], most: integer[1][1][2], z: bits<4>[3][2]) {
      return conv2d(x, w, 7), max_pool2d(x, [3, 2]), reshape(b, [3, -1]);
    }"""
    rng = np.random.default_rng(2)
    x, w, b = (
        rng.integers(-9, 10, (5, 1, 3, 4)),
        np.array([[[[3, 1]]]]),
        rng.integers(0, 16, (5, 2, 3)),
    )
    found = ringsmith.evaluate(
        "simulate", ringsmith.write("c.circ", text), {"x": x, "w": w, "b": b}
    )
    assert np.array_equal(found["edge"], 3 * x[..., :-1] + x[..., 1:] + 7)
    assert np.array_equal(found["most"], x.reshape(5, 1, 1, 3, 2, 2).max((3, 5)))
    assert np.array_equal(found["z"], b.reshape(5, 3, 2))


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("reshape(x, [5, -1])", "cannot give the 32 elements"),
        ("reshape(x, [-1, -1])", "but one may be -1"),
        ("reshape(x, [4, 4])", "the shape [4, 4]"),
        ("reshape(x)", "takes (array, shape); got 1 argument"),
        ("conv2d(x[0], W)", "takes [channels][height][width]"),
        ("conv2d(x, W[0])", "must be [filters][2][height][width]"),
        ("conv2d(x, W, [1, 2])", "one for each of its 1 filters"),
        ("conv2d(x, W, 0, 0)", "the stride of 'conv2d' must be from 1"),
        ("conv2d(x, W, 0, 1, 0, 1, 3)", "cannot split 2 channels into 3 groups"),
        ("conv2d(x, W, 0, 1, 100_000)", "hold over 4194304 numbers"),
        ("max_pool2d(x, 5)", "spans 5 elements, but the input has only 4"),
        ("max_pool2d(x, [1, 2, 3])", "one int, or [height, width]"),
        ("avg_pool2d(x, 2, 2, 2)", "at most half of its kernel"),
    ],
)
def test_a_bad_call_is_refused(ringsmith, call, reason):
    text = f"""const W = [[[[1.0]], [[2.0]]]];
    circuit c(secret x: real<-1, 1>[2][4][4]) -> (y: real within 1) {{ return {call}; }}"""
    message = ringsmith("compile", ringsmith.write("c.circ", text), "--emit=circuit", status=1)
    assert message.startswith("c.circ:2:")
    assert reason in message


def count_operations(ringsmith):
    """Those of the last circuit that was checked, once it is flat."""
    written = ringsmith("c.circ", program="ringsmith-translate")
    flat = ringsmith("--circuit-flatten", program="ringsmith-opt", input=written.encode())
    return Counter(re.findall(r"= circuit\.(\w+)", flat))


@pytest.mark.parametrize("options", [("--batch=1",), ("--batch=8",)])
def test_a_residual_network_stays_whole(ringsmith, options):
    rng = np.random.default_rng(3)
    x = rng.uniform(-1, 1, (2, 2, 16, 16)).astype(np.float32)
    w, b = rng.normal(0, 0.1, (4, 2, 3, 3)), np.array([0.1, 0, -0.2, 0.1])
    v, dense = rng.normal(0, 0.05, (4, 4, 3, 3)), rng.normal(0, 0.02, (256, 256))
    graph = Graph(x.shape)
    first = graph.Conv("x", w, b, pads=[1] * 4)
    hidden = graph.Mul(first, graph.Add(first, np.array(1.0)))
    both = graph.Add(graph.Conv(hidden, v, b, pads=[1] * 4), hidden)
    pooled = graph.AveragePool(both, kernel_shape=[2, 2], strides=[2, 2])
    graph.Gemm(graph.Flatten(pooled), dense)
    hidden = "conv2d(x, W, B, 1, 1) * (conv2d(x, W, B, 1, 1) + 1)"
    call = f"reshape(avg_pool2d(conv2d({hidden}, V, B, 1, 1) + {hidden}, 2), -1) @ D"
    y = infer(graph.data(), {"x": x})["y"]
    check(ringsmith, call, x, y, "run", (*TOY, *options), W=w, B=b, V=v, D=dense)
    assert count_operations(ringsmith)["element"] == 256


@pytest.mark.parametrize(
    ("call", "reference", "functions"),
    [
        ("relu(H) * S - tanh(H * 2)", lambda h, s: np.maximum(h, 0) * s - np.tanh(2 * h), 2),
        ("max(H, H * S) + sigmoid(H)", lambda h, s: np.maximum(h, h * s) + 1 / (1 + np.exp(-h)), 2),
        ("sqrt(H + 3) + S", lambda h, s: np.sqrt(h + 3) + s, 144),
        ("tanh(H * H[0][0][1]) + S", lambda h, s: np.tanh(h * h[:, :1, :1, 1:2]) + s, 144),
        ("table(abs(H)) + S", lambda h, s: np.abs(h) + s, 3 * 144),
    ],
)
def test_work_on_elements_means_the_same_whole_or_apart(ringsmith, call, reference, functions):
    rng = np.random.default_rng(4)
    x = rng.uniform(-1, 1, (3, 64, 9, 9)).astype(np.float32)
    w, s = rng.normal(0, 0.002, (4, 64, 4, 4)), rng.normal(size=(4, 6, 6))
    graph = Graph(x.shape)
    graph.Conv("x", w)
    y = reference(infer(graph.data(), {"x": x})["y"], s)
    check(ringsmith, call.replace("H", "conv2d(x, W)"), x, y, W=w, S=s)
    assert count_operations(ringsmith)["function"] == functions


@pytest.mark.parametrize("call", ["W @ x", "x @ W"])
def test_a_large_matrix_is_one_layer(ringsmith, call):
    rng = np.random.default_rng(5)
    x = rng.uniform(-1, 1, (2, 64, 64)).astype(np.float32)
    w = rng.normal(0, 0.1, (64, 64))
    check(ringsmith, call, x, w @ x if call == "W @ x" else x @ w, W=w)
    assert count_operations(ringsmith)["linear"] == 1


def test_a_whole_layer_has_the_ranges_of_its_own_inputs(ringsmith):
    """The weights cancel on inputs that are all near 1,000."""
    w = np.tile([1 / 64, -1 / 64], (512, 256))
    np.save(ringsmith.folder / "w.npy", w)
    text = """import "w.npy" as W: real[512][512];
    circuit c(secret x: real<1000, 1001>[512]) -> (y: real within 0.01) {
      return tanh((W @ x)[0]);
    }"""
    ringsmith("compile", ringsmith.write("c.circ", text), "--emit=circuit")
    assert count_operations(ringsmith)["linear"] == 1


@pytest.mark.parametrize(
    ("result", "reference"),
    [("y: real within 0.01", "1 / avg_pool2d(x, 2)[0][0][0]"), ("y: mod<7>", "a * a")],
)
def test_what_needs_single_numbers_gets_them(ringsmith, result, reference):
    text = f"""circuit c(secret x: real<1, 2>[1][24][24], secret a: mod<7>)
        -> ({result}, z: real within 0.1) {{
      return {reference}, avg_pool2d(x, 16, 1, 8)[0][3][3];
    }}"""
    ringsmith("compile", ringsmith.write("c.circ", text), "--emit=circuit")
    assert count_operations(ringsmith)["linear"] == 0
