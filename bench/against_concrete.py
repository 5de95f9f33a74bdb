"""Holds Ringsmith to Concrete ML on a CPU: ten times the rows a second, and as many right labels.

Both get the same trained models. Concrete ML is timed on a few rows, from encryption to decryption,
and its labels are those of its own simulation. Ringsmith's time is a whole `run`, keys included, on
a batch of rows, and its labels are the decrypted ones. It runs the `ringsmith` on the PATH, in an
environment with concrete-ml, and fails if either claim does not hold.
"""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from concrete.ml import sklearn as concrete
from concrete.ml.torch.compile import compile_torch_model
from numpy.typing import NDArray
from onnxmltools import convert_xgboost
from onnxmltools.convert.common.data_types import FloatTensorType
from pages import table
from skl2onnx import to_onnx
from sklearn import datasets, linear_model, neural_network, preprocessing
from xgboost import XGBClassifier

Array = NDArray[Any]
Predict = Callable[[Array, str], Array]  # The labels of rows, by "simulate" or "execute".
FEATURES = 8
TIMED_ROWS = 3
BATCH = 16384


class Contest(NamedTuple):
    name: str
    model: Any
    exported: Any
    settings: str
    rival: Predict


def export(model: Any, x: Array) -> Any:  # noqa: ANN401
    return to_onnx(model, x[:1], options={"zipmap": False})


def predict_with(rival: Any, x: Array) -> Predict:  # noqa: ANN401
    rival.compile(x).keygen()
    return lambda rows, mode: np.asarray(rival.predict(rows, fhe=mode))


def enter_regression(x: Array, y: Array) -> Contest:
    model = linear_model.LogisticRegression().fit(x, y)
    rival = concrete.LogisticRegression.from_sklearn_model(model, x, n_bits=8)
    return Contest("Logistic regression", model, export(model, x), "8 bits", predict_with(rival, x))


def enter_perceptron(x: Array, y: Array) -> Contest:
    model = neural_network.MLPClassifier((16,), max_iter=2000, random_state=0).fit(x, y)
    layers = [torch.nn.Linear(*weights.shape) for weights in model.coefs_]
    for layer, weights, bias in zip(layers, model.coefs_, model.intercepts_, strict=True):
        layer.load_state_dict({"weight": torch.tensor(weights.T), "bias": torch.tensor(bias)})
    network = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1])
    rival = compile_torch_model(network, x, n_bits=6, rounding_threshold_bits=6)
    rival.fhe_circuit.keygen()
    return Contest(
        "Perceptron with 16 ReLUs",
        model,
        export(model, x),
        "6 bits, rounding to 6",
        lambda rows, mode: np.asarray(rival.forward(rows, fhe=mode)[:, 0] > 0),
    )


def enter_trees(x: Array, y: Array) -> Contest:
    model = XGBClassifier(n_estimators=30, max_depth=3, n_jobs=1).fit(x, y)
    exported = convert_xgboost(model, initial_types=[("X", FloatTensorType([None, FEATURES]))])
    rival = concrete.XGBClassifier.from_sklearn_model(model, x, n_bits=6)
    return Contest("30 boosted trees of depth 3", model, exported, "6 bits", predict_with(rival, x))


def run_ringsmith(contest: Contest, samples: Array, rows: Array) -> tuple[float, Array]:
    """Rows a second, and the labels."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "model.onnx").write_bytes(contest.exported.SerializeToString())
        np.save(folder / "samples.npy", samples)
        np.save(folder / "rows.npy", np.resize(rows, (BATCH, FEATURES)))
        flags = ["--calibrate=samples.npy", "--within=0.05", "--outputs=label", f"--batch={BATCH}"]
        command = ["ringsmith", "compile", "model.onnx", *flags, "--report=report.json", "-o", "p"]
        subprocess.run(command, cwd=folder, check=True)
        assert json.loads((folder / "report.json").read_text())["security_bits"] >= 128
        start = time.perf_counter()
        command = ["./p", "run", "--device=cpu", "--input=rows.npy", "--output=labels.npy"]
        subprocess.run(command, cwd=folder, check=True)
        return BATCH / (time.perf_counter() - start), np.load(folder / "labels.npy")[: len(rows)]


def main() -> None:
    x, y = datasets.load_breast_cancer(return_X_y=True)
    x = preprocessing.scale(x[:, :FEATURES]).astype(np.float32)
    lines, holds = [], True
    for enter in enter_regression, enter_perceptron, enter_trees:
        contest = enter(x[::2], y[::2])
        rows = x[1::2]
        start = time.perf_counter()
        contest.rival(rows[:TIMED_ROWS], "execute")
        their_rate = TIMED_ROWS / (time.perf_counter() - start)
        rate, labels = run_ringsmith(contest, x[::2], rows)
        ours, theirs = (
            int(np.sum(found == contest.model.predict(rows)))
            for found in (labels, contest.rival(rows, "simulate"))
        )
        holds &= rate >= 10 * their_rate and ours >= theirs
        figures = [f"{rate:,.0f}", f"{their_rate:,.2f}", f"{ours}", f"{theirs}"]
        lines.append([contest.name, contest.settings, *figures])
    header = ["Model", "Its settings", "Our rows a second", "Its", "Our labels", "Its"]
    print(f"Concrete ML {version('concrete-ml')}; labels that agree, of {len(rows)}\n")
    print(table(header, lines))
    if not holds:
        raise SystemExit("error: Ringsmith is not ten times as fast, or agrees less often")


if __name__ == "__main__":
    main()
