"""Random small networks, encrypted on a toy ring, against onnxruntime."""

import json
from fractions import Fraction

import numpy as np
import pytest
from graphs import TOY, Graph, infer

ACTIVATIONS = ["Relu", "Tanh", "Sigmoid", "Gelu", "LeakyRelu", "HardSwish"]


def dense(graph, rng, value, inputs, outputs):
    weights = rng.normal(0, inputs**-0.5, (outputs, inputs))
    return graph.Gemm(value, weights, rng.normal(0, 0.2, outputs), transB=1)


def perceptron(rng, seed):
    sizes = rng.integers(2, 6, 3).tolist()
    graph = Graph(["rows", sizes[0]])
    hidden = getattr(graph, ACTIVATIONS[seed % len(ACTIVATIONS)])(
        dense(graph, rng, "x", *sizes[:2])
    )
    scores = dense(graph, rng, hidden, *sizes[1:])
    if seed % 3 == 1:
        graph.Softmax(scores)
    return graph, sizes[:1]


def residual(rng, seed):
    graph = Graph(["rows", 2, 3, 3])
    wide = graph.Conv("x", rng.normal(0, 0.3, (2, 1, 3, 3)), pads=[1] * 4, group=2)
    normal = graph.BatchNormalization(wide, *rng.uniform(0.5, 1.5, (4, 2)))
    joined = graph.Add(graph.Mul(normal, normal) if seed % 2 else graph.Relu(normal), "x")
    pool = graph.MaxPool if seed % 2 else graph.AveragePool
    pooled = pool(joined, kernel_shape=[1, 2], strides=[2, 2])
    # As an exporter writes `x.view(x.size(0), -1)`.
    rows = graph.Unsqueeze(graph.Gather(graph.Shape(pooled), 0), [0])
    dense(graph, rng, graph.Reshape(pooled, graph.Concat(rows, [-1], axis=0)), 4, 3)
    return graph, [2, 3, 3]


@pytest.mark.parametrize(
    ("make", "seed"), [(perceptron, seed) for seed in range(6)] + [(residual, 0), (residual, 1)]
)
def test_a_network_encrypted(ringsmith, make, seed):
    rng = np.random.default_rng(seed)
    graph, shape = make(rng, seed)
    x = rng.uniform(-1, 1, (230, *shape)).astype(np.float32)
    np.save(ringsmith.folder / "samples.npy", x[30:])
    model = ringsmith.write("model.onnx", graph.data())
    options = ["--calibrate=samples.npy", "--within=0.05", *TOY]
    found = ringsmith.evaluate("run", model, {"x": x[:30]}, *options)
    np.testing.assert_allclose(
        found["y"], infer(graph.data(), {"x": x[:30]})["y"], rtol=0, atol=0.05
    )


def test_a_fixed_batch_takes_any_number_of_rows(ringsmith):
    graph = Graph([4, 2, 3])
    graph.Neg(graph.Reshape("x", [4, 6]))
    x = np.random.default_rng(1).uniform(0, 1, (7, 2, 3))
    model = ringsmith.write("model", graph.data())  # Its content tells the format.
    found = ringsmith.evaluate("simulate", model, {"x": x}, "--range=x=0:1", "--within=1e-6")
    np.testing.assert_allclose(found["y"], -x.reshape(7, 6), atol=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_a_calibrated_range_has_a_margin_and_shows_no_sample(ringsmith, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(rng.normal(), 1, (20, 2)) * 10.0 ** rng.integers(-3, 4)
    graph = Graph(["rows", 2])
    graph.Neg("x")
    ringsmith.write("model.onnx", graph.data())

    def range_of(samples):
        np.save(ringsmith.folder / "x.npy", samples)
        options = ["--calibrate=x.npy", f"--within={np.ptp(x) / 100}", *TOY[:2], "--report=-"]
        number = json.loads(ringsmith("compile", "model.onnx", *options))["inputs"][0]["number"]
        return float(Fraction(number["low"])), float(Fraction(number["high"]))

    low, high = range_of(x)
    assert np.ptp(x) / 4 <= min(x.min() - low, high - x.max())
    assert max(x.min() - low, high - x.max()) <= np.ptp(x) / 2
    assert range_of(x * 1.0001) == (low, high)


def test_explain_names_the_nodes(ringsmith):
    graph = Graph(["rows", 2])
    graph.Tanh("x")
    model = ringsmith.write("model.onnx", graph.data())
    ringsmith("explain", model, "--range=x=-1:1", "--within=0.01", "-o", "page.html")
    assert "(Tanh)" in (ringsmith.folder / "page.html").read_text()
