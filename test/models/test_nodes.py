"""ONNX's own tests of each operator that the manual lists, under `simulate`."""

import importlib
import re
from pathlib import Path

import numpy as np
import pytest
from graphs import infer
from onnx import helper, numpy_helper
from onnx.backend.test.case import node as cases

MANUAL = (Path(__file__).parents[2] / "docs/models.md").read_text()
OPERATORS = set(re.findall(r"`(\w+)`", MANUAL.split("## Operators")[1].split("\n\n")[2]))
# Their cases are in the module of another name, or ONNX has none.
MODULES = {
    "ArrayFeatureExtractor": "ai_onnx_ml.array_feature_extractor",
    "BatchNormalization": "batch_normalization",
    "GreaterOrEqual": "greater_or_equal",
    "LessOrEqual": "less_or_equal",
}
WITHOUT_CASES = {"LinearClassifier", "LinearRegressor", "Normalizer", "Scaler", "ZipMap"}
WITHOUT_CASES |= {"TreeEnsembleClassifier", "TreeEnsembleRegressor"}
# Any other operator has constants for all inputs but the first.
ALL_SECRET = {"Add", "Concat", "Conv", "Gemm", "MatMul", "Max", "Mean", "Min", "Mul", "Sub", "Sum"}
ALL_SECRET |= {"PRelu", "Where"}
ALL_CONSTANT = {"Constant", "ConstantOfShape"}
# What the manual says is not supported. It must be refused, and for this reason.
REFUSED = {
    "training": "training mode",
    r"cast_.*(BFLOAT|FLOAT[468]|INT[24])": "element type",
    "div_u?int": "quotient of integers",
    "equal_string|empty(?!_axes)": "no numbers|is empty|cannot take the pads",
    "zero_size|int_shape_zero|allowzero": "is empty",
    "clip_end_negative|start_greater_than_end|start_out_of_bounds": "is empty",
    "maxpool_with_argmax": "its output 'z' is not supported",
    "logsoftmax_tied_maxima": "infinite",
    "test_pow$": "multiple of 1/2",
}


def collect():
    for operator in sorted(OPERATORS - WITHOUT_CASES):
        np.random.seed(0)
        with np.errstate(all="ignore"):
            importlib.import_module(f"{cases.__name__}.{MODULES.get(operator, operator.lower())}")
    return [case for case in cases._NodeTestCases if "_expanded" not in case.name]


def as_array(value):
    if hasattr(value, "dims"):  # Only the cases of Cast have these, and each has infinities.
        array = numpy_helper.to_array(value)
        return np.nan_to_num(array, posinf=0, neginf=0) if array.dtype.kind == "f" else array
    return np.asarray(value)


def with_rows(case):
    """The case's model as one of a single row, and that row."""
    node, (inputs, _) = case.model.graph.node[0], case.data_sets[0]
    rows, ports, constants, nodes = {"spare": np.ones(1, np.float32)}, [], [], []
    for position, (info, value) in enumerate(zip(case.model.graph.input, inputs, strict=True)):
        array = as_array(value)
        is_secret = node.op_type in ALL_SECRET or (
            position == 0 and node.op_type not in ALL_CONSTANT
        )
        if is_secret and array.size and array.dtype.kind in "fiub" and np.isfinite(array).all():
            rows[f"in{position}"] = array[None]
            shape = np.array(array.shape, np.int64)
            constants.append(numpy_helper.from_array(shape, f"shape{position}"))
            nodes.append(
                helper.make_node("Reshape", [f"in{position}", f"shape{position}"], [info.name])
            )
        else:
            constants.append(numpy_helper.from_array(array, info.name))
    for name, array in rows.items():
        dtype = helper.np_dtype_to_tensor_dtype(array.dtype)
        ports.append(helper.make_tensor_value_info(name, dtype, array.shape))
    graph = helper.make_graph([*nodes, node], "case", ports, case.model.graph.output, constants)
    sets = {"": 20} | {each.domain: each.version for each in case.model.opset_import}
    imports = [helper.make_opsetid(*each) for each in sets.items()]
    return helper.make_model(graph, opset_imports=imports), rows


def holds_tensors(case):
    return all(info.type.HasField("tensor_type") for info in case.model.graph.input)


CASES = list(filter(holds_tensors, collect()))


def test_every_operator_has_cases():
    assert {case.model.graph.node[0].op_type for case in CASES} == OPERATORS - WITHOUT_CASES


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(ringsmith, case):
    model, rows = with_rows(case)
    path = ringsmith.write("case.onnx", model.SerializeToString())
    options = ["--calibrate=rows.npz", "--within=1e-6"]
    reasons = [reason for pattern, reason in REFUSED.items() if re.search(pattern, case.name)]
    if reasons:
        with pytest.raises(AssertionError, match=f"(?m)^case.onnx.*: error: .*({reasons[0]})"):
            ringsmith.evaluate("simulate", path, rows, *options)
        return
    found = ringsmith.evaluate("simulate", path, rows, *options)
    values = case.data_sets[0][1]
    if case.name.endswith("large_count_include_pad_is_1_ceil_mode_is_True"):
        # This case alone counts what lies past the padding, which onnxruntime does not.
        model.ir_version = 9
        values = infer(model.SerializeToString(), rows).values()
    for info, value in zip(model.graph.output, values, strict=True):
        expected = as_array(value)
        has_rows = expected.ndim > 0 and len(expected) == 1
        result = found[info.name] if has_rows else found[info.name][0]
        assert result.shape == expected.shape
        np.testing.assert_allclose(result, expected, rtol=case.rtol, atol=2e-6)
