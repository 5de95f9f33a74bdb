"""Networks whose layers are large enough to stay whole, encrypted on a toy ring."""

import json
import re

import numpy as np
import pytest
from graphs import TOY, Graph, infer

WITHIN = 0.05


class Network(Graph):
    def __init__(self, *shape):
        super().__init__(["rows", *shape])
        self.shape, self.rng = shape, np.random.default_rng(sum(shape))

    def weights(self, *shape):
        return self.rng.normal(0, np.prod(shape[1:]) ** -0.5, shape)

    def conv(self, value, *shape, **attributes):
        return self.Conv(value, self.weights(*shape), self.weights(shape[0]) / 5, **attributes)

    def dense(self, value, outputs, inputs):
        return self.Gemm(value, self.weights(outputs, inputs), self.weights(outputs) / 5, transB=1)

    def square(self, value):
        return self.Mul(value, value)

    def rows(self, count):
        return self.rng.uniform(-1, 1, (count, *self.shape)).astype(np.float32)


def perceptron():
    net = Network(100)
    hidden = net.Add(net.MatMul("x", net.weights(50, 100).T), net.weights(50))
    net.dense(net.square(hidden), 7, 50)
    return net


def residual():
    """Strides of 2, so that channels are multiplexed twice."""
    net = Network(2, 8, 8)
    first = net.square(net.conv("x", 4, 2, 3, 3, pads=[1] * 4))
    shortcut = net.conv(first, 8, 4, 1, 1, strides=[2, 2])
    joined = net.Add(net.conv(first, 8, 4, 3, 3, pads=[1] * 4, strides=[2, 2]), shortcut)
    normal = net.BatchNormalization(joined, *net.rng.uniform(0.5, 1.5, (4, 8)))
    last = net.conv(normal, 12, 4, 3, 3, pads=[1] * 4, strides=[2, 2], group=2)
    net.dense(net.Flatten(net.GlobalAveragePool(last)), 3, 12)
    return net


def uneven():
    """No size is a power of two, and the output is a whole image."""
    net = Network(3, 11, 9)
    scaled = net.Div(net.Sub("x", net.weights(3, 1, 1)), 1.5)
    wide = net.conv(scaled, 5, 3, 3, 2, dilations=[1, 2], pads=[0, 1, 2, 0])
    net.AveragePool(net.Pow(wide, 2.0), kernel_shape=[3, 3], strides=[2, 3], pads=[1] * 4)
    return net


def shuffled():
    net = Network(2, 6, 6)
    wide = net.conv("x", 8, 2, 3, 3, pads=[1] * 4)
    part = net.Pad(net.Slice(wide, [0, 0], [6, 6], [2, 3], [2, 2]), [0, 1, 0, 0, 0, 1, 0, 0])
    both = net.Concat(part, net.conv(wide, 2, 8, 2, 2, strides=[2, 2]), axis=1)
    turned = net.Transpose(net.square(both), perm=[0, 2, 3, 1])
    net.ReduceMean(net.MatMul(turned, net.weights(5, 12).T), [1], keepdims=0)
    return net


def gated():
    """A layer of single numbers lies between tensors."""
    net = Network(2, 6, 6)
    wide = net.conv("x", 8, 2, 3, 3, pads=[1] * 4)
    means = net.GlobalAveragePool(wide)
    net.Mul(wide, net.Reciprocal(net.Add(net.square(means), 2.0)))
    return net


def activated(name):
    def make():
        net = Network(80)
        hidden = net.dense("x", 60, 80)
        slopes = [net.weights(60)] if name == "PRelu" else []
        net.dense(getattr(net, name)(hidden, *slopes), 4, 60)
        return net

    make.__name__ = name
    return make


def pooled():
    net = Network(1, 8, 8)
    wide = net.conv("x", 8, 1, 3, 3, pads=[1] * 4)
    net.dense(net.Flatten(net.MaxPool(wide, kernel_shape=[1, 2], strides=[3, 2])), 3, 96)
    return net


def classifier():
    net = Network(80)
    net.Softmax(net.dense(net.Tanh(net.dense("x", 60, 80)), 3, 60))
    return net


def prepare(ringsmith, net):
    np.save(ringsmith.folder / "samples.npy", net.rows(100))
    model = ringsmith.write("model.onnx", net.data())
    return [model, "--calibrate=samples.npy", f"--within={WITHIN}"]


@pytest.mark.parametrize(
    ("make", "batch"),
    [(make, batch) for make in (perceptron, residual, uneven) for batch in (1, 32)]
    + [(perceptron, 1024), (shuffled, 1), (shuffled, 16), (gated, 1), (pooled, 1), (classifier, 4)]
    + [(activated(name), 16) for name in ("Relu", "Erf", "PRelu")],
)
def test_a_network_encrypted(ringsmith, make, batch):
    net = make()
    model, *options = prepare(ringsmith, net)
    x = net.rows(5)
    expected = infer(net.data(), {"x": x})["y"]
    assert "circuit.linear" in ringsmith("compile", model, *options, *TOY[:2], "--emit=circuit")
    for command, flags in [("simulate", []), ("run", [f"--batch={batch}", *TOY])]:
        found = ringsmith.evaluate(command, model, {"x": x}, *options, *flags)
        np.testing.assert_allclose(found["y"], expected, rtol=0, atol=WITHIN)


def test_a_row_that_leaves_a_layers_range_is_refused(ringsmith):
    net = activated("Relu")()
    arguments = prepare(ringsmith, net)
    x = net.rows(3)
    x[1] = 1.4 * np.sign(np.frombuffer(net.constants[0].raw_data, np.float32)[-80:])
    np.save(ringsmith.folder / "x.npy", x)
    assert "range" in ringsmith("run", *arguments, "--input=x.npy", *TOY, status=1)


def test_strided_layers_stay_dense(ringsmith):
    def count_diagonals(batch):
        options = [*prepare(ringsmith, residual()), f"--batch={batch}", *TOY[:2]]
        return ringsmith("compile", *options, "--emit=fhe").count("fhe.constant")

    options = [*prepare(ringsmith, residual()), "--batch=1", *TOY[:2], "--report=-"]
    # The widest tensor has 4 x 8 x 8 elements. With gaps, the next would take 8 x 8 x 8 lanes.
    assert json.loads(ringsmith("compile", *options))["lanes"] == 256
    assert count_diagonals(1) < 300
    assert count_diagonals(1024) == 0


@pytest.mark.parametrize("stage", ["circuit", "fhe"])
def test_a_stage_can_be_resumed(ringsmith, stage):
    net = perceptron()
    options = ["--batch=1", *TOY[:2]]
    text = ringsmith("compile", *prepare(ringsmith, net), *options, f"--emit={stage}")
    x = net.rows(2)
    found = ringsmith.evaluate("run", ringsmith.write("m.mlir", text), {"x": x}, *options, TOY[2])
    np.testing.assert_allclose(found["y"], infer(net.data(), {"x": x})["y"], rtol=0, atol=WITHIN)


def test_explain_goes_layer_by_layer(ringsmith):
    ringsmith("explain", *prepare(ringsmith, residual()), "--batch=1", *TOY[:2], "-o", "page.html")
    rows = re.findall(r"\(Conv\)</td><td[^>]*>(\d+)<", (ringsmith.folder / "page.html").read_text())
    assert rows == ["1"] * 4
