"""Trained models, which reach the compiler as ONNX, each through its library's own exporter."""

import importlib
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from ringsmith._arrays import Array, from_npz, to_array
from ringsmith._errors import BadInput, BadUsage, NoResource
from ringsmith._files import PathLike
from ringsmith._program import Device, Program
from ringsmith._rows import Port, Rows, is_frame, names_a_port

# The first with an operator for GELU.
_TORCH_OPSET = 20


def is_model(source: object) -> bool:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source).lower().endswith(".onnx")
    return True


def features_of(rows: "Rows | None", names: Sequence[str] | None) -> "Rows | None":
    """A frame as one array: of the columns that the model was fitted on, if it knows them."""
    if not is_frame(rows):
        return rows
    if missing := [name for name in (() if names is None else names) if name not in rows.columns]:
        raise BadInput(f"the frame has no column '{missing[0]}', on which the model was fitted")
    return to_array("rows", rows if names is None else rows[list(names)])


class ModelProgram(Program):
    """It takes a frame of features for its one input, and gives all probabilities as floats."""

    def __init__(self, library: PathLike, device: Device, features: Sequence[str] | None) -> None:
        super().__init__(library, device)
        self._features = features

    def _encode(self, rows: Rows, count: int = 1) -> bytes:
        has_ports = (
            is_frame(rows) and self._features is None and names_a_port(rows, self.info["inputs"])
        )
        features = None if has_ports else features_of(rows, self._features)
        return super()._encode(rows if features is None else features, count)

    def _decode(self, data: bytes, ports: Iterable[Port]) -> dict[str, Array]:
        return from_npz(data)


def _is_instance(value: object, module: str, name: str) -> bool:
    """Imports nothing: a library that is not loaded has no instances."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def _import(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as failure:
        raise NoResource(f"this model needs {module}: install ringsmith[{extra}]") from failure


def export(model: Any, samples: object) -> bytes:  # noqa: ANN401 (the libraries are optional)
    if _is_instance(model, "sklearn.base", "BaseEstimator"):
        model = _export_estimator(model)
    elif _is_instance(model, "torch.nn", "Module"):
        model = _export_module(model, samples)
    elif not _is_instance(model, "onnx", "ModelProto"):
        raise BadUsage(
            "expected a path, a circuit's text, an ONNX model, a scikit-learn estimator or a"
            f" torch.nn.Module, not {type(model).__name__}"
        )
    return bytes(model.SerializeToString(deterministic=True))


def _export_estimator(estimator: Any) -> Any:  # noqa: ANN401
    skl2onnx = _import("skl2onnx", "sklearn")
    name = type(estimator).__name__
    if not hasattr(estimator, "n_features_in_"):
        raise BadUsage(f"this {name} has not been fitted on an array or a frame of numbers")
    features = skl2onnx.common.data_types.FloatTensorType([None, estimator.n_features_in_])
    # A ZipMap would give the outputs other names. A LinearSVC has none, and refuses the option.
    is_classifier = sys.modules["sklearn.base"].is_classifier(estimator)
    last = estimator
    while _is_instance(last, "sklearn.pipeline", "Pipeline"):
        last = last[-1]
    options: dict[Any, Any] | None = {"zipmap": False} if is_classifier else None
    if _is_instance(last, "sklearn.svm", "LinearSVC"):
        options = {id(last): {}}  # Else a pipeline would pass the option on to it.
    try:
        return skl2onnx.convert_sklearn(estimator, name, [("X", features)], options=options)
    except Exception as failure:
        raise BadInput(f"skl2onnx cannot export this {name}: {failure}") from failure


def _export_module(module: Any, samples: object) -> Any:  # noqa: ANN401
    torch = sys.modules["torch"]
    _import("onnxscript", "torch")
    if samples is None or isinstance(samples, str | os.PathLike):
        raise BadUsage(
            "a torch.nn.Module needs arrays as `calibrate`, which give its inputs' shapes"
        )
    named = samples if isinstance(samples, Mapping) else {"input": samples}
    dtype = next(module.parameters(), torch.zeros(())).dtype
    examples = [torch.tensor(np.asarray(rows)[:1]) for rows in named.values()]
    modes = {layer: layer.training for layer in module.modules()}
    try:
        return torch.onnx.export(
            module.eval(),
            tuple(row.to(dtype) if row.is_floating_point() else row for row in examples),
            input_names=list(named),
            output_names=["output"],
            opset_version=_TORCH_OPSET,
            dynamo=True,
            verbose=False,
        ).model_proto
    except Exception as failure:
        raise BadInput(
            f"PyTorch cannot export this {type(module).__name__}: {failure}"
        ) from failure
    finally:
        for layer, was_training in modes.items():
            layer.training = was_training
