"""A model that cannot be compiled is refused with the place and the cause."""

import numpy as np
import onnx
import pytest
from graphs import Graph

OPTIONS = ["--range=x=-1:1", "--within=0.01"]


def refuse(ringsmith, data, options=OPTIONS, status=1):
    message = ringsmith(
        "compile", ringsmith.write("m.onnx", data), *options, "-o", "m", status=status
    )
    assert not (ringsmith.folder / "m").exists()
    return message


def stump(graph, value, **changes):
    attributes = {
        "nodes_treeids": [0, 0, 0],
        "nodes_nodeids": [0, 1, 2],
        "nodes_featureids": [0, 0, 0],
        "nodes_modes": ["BRANCH_LEQ", "LEAF", "LEAF"],
        "nodes_values": [0.5, 0.0, 0.0],
        "nodes_truenodeids": [1, 0, 0],
        "nodes_falsenodeids": [2, 0, 0],
        "target_treeids": [0, 0],
        "target_nodeids": [1, 2],
        "target_ids": [0, 0],
        "target_weights": [1.0, 2.0],
    }
    return graph.TreeEnsembleRegressor(value, domain="ai.onnx.ml", **{**attributes, **changes})


def test_each_unsupported_operator_is_named_before_any_other_work(ringsmith):
    graph = Graph(["rows", 2])
    graph.Tan("x")  # No output needs it.
    graph.Fused(graph.Sin(graph.Sin("x")), domain="com.example")
    assert refuse(ringsmith, graph.data(), ["--calibrate=missing.npy"]).splitlines() == [
        "m.onnx: node 'n1' (Sin): error: the operator 'Sin' is not supported",
        "m.onnx: node 'n3' (Fused): error: the operator 'com.example.Fused' is not supported",
    ]


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (lambda g: g.Relu("x", slope=2.0), "its attribute 'slope' is not supported"),
        (lambda g: g.LeakyRelu("x", alpha=2), "'alpha' must have the type FLOAT"),
        (lambda g: g.Add("x", "z"), "'z' is neither an input"),
        (lambda g: g.Add("x"), "its input 1 is missing"),
        (lambda g: g.Add("x", np.ones(3)), "[1, 2] and [3] do not broadcast"),
        (lambda g: g.Add("x", np.nan), "infinite or not a number"),
        (lambda g: g.Div("x", 0.0), "divides by the constant 0"),
        (lambda g: g.MatMul("x", np.ones((3, 3))), "cannot multiply the shapes"),
        (lambda g: g.Expand("x", [1, 2**20, 2**20, 2]), "past the limit of 4194304 elements"),
        (lambda g: g.Gather("x", 2, axis=1), "out of range"),
        (lambda g: g.Cast("x", to=onnx.TensorProto.INT64), "cannot be cast to an integer"),
        (lambda g: g.Log("x"), "log"),
        (lambda g: g.ReduceMean("x", [0]), "mixes the rows"),
        (lambda g: g.Softmax("x", axis=0), "mixes the rows"),
        (lambda g: g.Transpose("x"), "mixes the rows"),
        (lambda g: g.Reshape("x", [-1]), "mixes the rows"),
        (lambda g: g.Gemm("x", "x", transB=1), "mixes the rows"),
        (lambda g: g.Add("x", np.ones((3, 2))), "mixes the rows"),
        (lambda g: stump(g, g.Tanh("x")), "compares a computed value"),
        (lambda g: stump(g, "x", nodes_truenodeids=[0, 0, 0]), "reaches one of its nodes twice"),
        (lambda g: stump(g, "x", nodes_truenodeids=[7, 0, 0]), "has no node 7"),
        (lambda g: stump(g, "x", nodes_featureids=[2, 0, 0]), "takes the feature 2"),
        (lambda g: stump(g, "x", target_ids=[0, 1]), "is for no target"),
        (lambda g: stump(g, "x", post_transform="PROBIT"), "'PROBIT' is not supported"),
    ],
)
def test_a_bad_node(ringsmith, build, reason):
    graph = Graph(["rows", 2])
    name = build(graph)
    place, _, cause = refuse(ringsmith, graph.data()).partition(": error: ")
    assert place == f"m.onnx: node '{name}' ({graph.nodes[-1].op_type})"
    assert reason in cause


def scaling(shape=("rows", 2), opset=20):
    graph = Graph(shape, opset)
    graph.Mul("x", np.array([2.0, 3.0]))
    return graph


def test_a_bad_model(ringsmith):
    data, short = scaling().data(), scaling()
    short.constants[0].dims[0] = 3
    for bad, reason in [
        (b"", "damaged or cut short"),
        (data[: len(data) // 2], "damaged or cut short"),
        (b"version https://git-lfs", "not an ONNX model"),
        (short.data(), "'c0' has 8 bytes, but its shape [3] takes 12"),
        (scaling(opset=6).data(), "the operator set 6"),
        (scaling(["rows", "width"]).data(), "no fixed size along its axis 1"),
        (scaling(["rows", 2**40, 2]).data(), "past the limit"),
    ]:
        assert reason in refuse(ringsmith, bad)


def test_too_much_work_is_refused_before_it_is_done(ringsmith):
    graph = Graph(["rows", 64, 64, 64])
    graph.Conv("x", graph.ConstantOfShape([512, 64, 3, 3]))
    assert "(Conv): error: this takes the model past the limit" in refuse(ringsmith, graph.data())


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--within=1"], "the input 'x' needs a range"),
        (["--range=x=0:1"], "as in --within 0.01"),
        (["--range=z=0:1"], "no input 'z'; it has 'x'"),
        (["--range=x=1:0"], "and then a greater one"),
        (["--range=x"], "NAME=LOW:HIGH"),
        (["--range=x=0:1", "--range=x=0:2"], "names 'x' twice"),
        (["--within=0"], "takes a precision"),
        (["--outputs=z"], "no output 'z'; it has 'y'"),
    ],
)
def test_bad_options(ringsmith, options, reason):
    assert reason in refuse(ringsmith, scaling().data(), options, status=2)


def test_a_circuit_takes_no_options_of_models(ringsmith):
    circuit = ringsmith.write("c.circ", "circuit c(secret a: bit) -> (y: bit) { return a; }")
    assert "for ONNX models" in ringsmith("compile", circuit, "--within=1", "-o", "c", status=2)


def test_external_data_stays_in_the_models_folder(ringsmith):
    folder = ringsmith.folder / "model"
    (folder / "data").mkdir(parents=True)
    for path in (folder / "data/w", ringsmith.folder / "model-w"):
        path.write_bytes(np.float32([9, 5, 7]).tobytes())
    (folder / "link").symlink_to("../model-w")

    def save(location, offset=4):
        graph = scaling()
        onnx.external_data_helper.set_external_data(graph.constants[0], str(location), offset, 8)
        graph.constants[0].ClearField("raw_data")
        return ringsmith.write("model/m.onnx", graph.data())

    found = ringsmith.evaluate("simulate", save("data/w"), {"x": np.ones((1, 2))}, *OPTIONS)
    assert found["y"].tolist() == [[5, 7]]
    ringsmith("compile", "model/m.onnx", *OPTIONS, "--emit=circuit", "-o", "m", "--depfile=m.d")
    assert "model/data/w" in (ringsmith.folder / "m.d").read_text()
    for location, offset, reason in [
        ("../model-w", 4, "must be in the model's own folder"),
        (ringsmith.folder / "model-w", 4, "must be in the model's own folder"),
        ("link", 4, "must be in the model's own folder"),
        ("data", 4, "not a plain file"),
        ("missing", 4, "No such file"),
        ("data/w", 5, "does not lie within the 12 bytes"),
    ]:
        arguments = [save(location, offset), *OPTIONS, "--emit=circuit"]
        assert reason in ringsmith("compile", *arguments, status=1)
