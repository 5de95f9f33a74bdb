"""Writes the files that a fuzzer starts from: seeds.py arrays|models FOLDER."""

import io
import sys
from pathlib import Path

import numpy as np


def arrays():
    rows = {
        "n": np.asfortranarray([[1, -2], [3, 4]], ">i2"),
        "a": np.float32([0.07, 12]),
        "d": np.array(["2020-02-29", "1970-01-01"], "datetime64[s]"),
        "e": np.array(["é", "=1"]),
    }
    others = [np.float16([[0.5, -1]]), np.array([[b"1", b"0x1f"]]), np.array([True, False])]
    files = [(np.save, [array], {}) for array in [*rows.values(), *others]]
    for save, plain, named in [*files, (np.savez, [], rows), (np.savez_compressed, [], rows)]:
        file = io.BytesIO()
        save(file, *plain, **named)
        yield file.getvalue()


def models():
    from skl2onnx import to_onnx
    from sklearn import ensemble, linear_model, neural_network, pipeline, preprocessing, tree
    from test_nodes import CASES, with_rows

    for case in CASES:
        model, rows = with_rows(case)
        if sum(row.size for row in rows.values()) < 200:
            yield model.SerializeToString()
    x = np.float32([[-0.2, 0.1], [0.1, 0.2], [0.2, -0.1]])
    for last in (
        linear_model.LogisticRegression(),
        linear_model.Ridge(),
        neural_network.MLPClassifier(2, solver="lbfgs", random_state=0),
        tree.DecisionTreeClassifier(random_state=0),
        tree.DecisionTreeRegressor(random_state=0),
        ensemble.GradientBoostingClassifier(n_estimators=1, random_state=0),
    ):
        for y in ([0, 1, 1], [0, 1, 2]):
            model = pipeline.make_pipeline(preprocessing.StandardScaler(), last).fit(x, y)
            yield to_onnx(model, x, name="seed").SerializeToString()


for number, seed in enumerate({"arrays": arrays, "models": models}[sys.argv[1]]()):
    if len(seed) < 4096:
        Path(sys.argv[2], f"seed-{number}").write_bytes(seed)
