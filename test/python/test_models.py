"""`ringsmith.compile` of trained models, against the models themselves."""

import numpy as np
import pandas as pd
import pytest
from skl2onnx import to_onnx
from sklearn import datasets, linear_model, neighbors, preprocessing, svm, tree
from sklearn.pipeline import make_pipeline

import ringsmith

TOY = {"ring": 4096, "insecure": True, "device": "cpu"}
IRIS = datasets.load_iris(as_frame=True)
FRAME = IRIS.data.set_axis([f"flower {row}" for row in range(150)])


def test_a_pipeline_takes_a_frame_by_the_names_of_its_columns():
    model = make_pipeline(preprocessing.StandardScaler(), linear_model.Ridge())
    model.fit(FRAME, IRIS.target)
    program = ringsmith.compile(model, calibrate=FRAME, within=0.01, **TOY)
    shuffled = FRAME.iloc[::7, ::-1].assign(note="other")
    for found in (program.run(shuffled), program.simulate(shuffled)):
        assert found.index.equals(shuffled.index)
        assert np.abs(found["variable[0]"] - model.predict(FRAME[::7])).max() <= 0.01
    with pytest.raises(ringsmith.BadInput, match=r"no column 'sepal length \(cm\)'"):
        program.run(FRAME.iloc[:, 1:])
    with pytest.raises(ringsmith.BadInput, match="the row labelled 'flower 0' is outside"):
        program.run(FRAME * 9)
    with pytest.raises(
        ringsmith.BadInput, match="^error: calibrate: .* labelled 'flower 0' is not a"
    ):
        ringsmith.compile(model, calibrate=FRAME * np.nan, within=0.01)


def test_a_tree_gives_its_own_labels_and_floats():
    x, names = FRAME.to_numpy()[:, 2:], IRIS.target_names[IRIS.target]
    model = tree.DecisionTreeClassifier(max_depth=2, random_state=0).fit(x, names)
    program = ringsmith.compile(model, ranges={"X": (0, 8)}, within=0.01, **{**TOY, "ring": 257})
    found = program.run(x[::10])
    assert found["label"].tolist() == model.predict(x[::10]).tolist()
    assert np.allclose(found["probabilities"], model.predict_proba(x[::10]), rtol=0, atol=0.01)


def test_a_pipeline_may_end_in_a_classifier_without_probabilities():
    x, y = FRAME.to_numpy(), IRIS.target == 0
    model = make_pipeline(preprocessing.StandardScaler(), svm.LinearSVC()).fit(x, y)
    program = ringsmith.compile(model, calibrate=x, within=0.5, outputs=["label"], **TOY)
    assert np.array_equal(program.simulate(x[::10])["label"], y[::10])


def test_an_onnx_model_and_its_file(tmp_path):
    x = FRAME.to_numpy(np.float32)
    model = linear_model.LogisticRegression().fit(x, IRIS.target == 0)
    exported = to_onnx(model, x[:1], options={"zipmap": False})
    (tmp_path / "m.onnx").write_bytes(exported.SerializeToString())
    np.save(tmp_path / "x.npy", x)
    for source, rows in ((exported, {"X": x}), (tmp_path / "m.onnx", tmp_path / "x.npy")):
        program = ringsmith.compile(
            source, calibrate=rows, within=0.05, outputs=["probabilities"], **TOY
        )
        found = program.run(rows)
        assert list(found) == ["probabilities"]
        assert np.abs(found["probabilities"] - model.predict_proba(x)).max() <= 0.05


def test_the_cache_follows_the_samples_and_does_not_keep_them(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    x = FRAME.to_numpy()
    model = linear_model.Ridge().fit(x, IRIS.target)
    programs = [ringsmith.compile(model, calibrate=rows, within=1, **TOY) for rows in (x, x, x * 9)]
    assert programs[0]._library.path == programs[1]._library.path != programs[2]._library.path
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) == 4
    assert not any(x[0].tobytes() in path.read_bytes() for path in files)


def test_what_cannot_be_compiled_is_refused():
    x = FRAME.to_numpy()
    with pytest.raises(ringsmith.BadUsage, match="Ridge has not been fitted"):
        ringsmith.compile(linear_model.Ridge(), calibrate=x, within=1)
    with pytest.raises(ringsmith.BadInput, match="the operator 'TopK' is not supported"):
        ringsmith.compile(
            neighbors.KNeighborsRegressor().fit(x, IRIS.target), calibrate=x, within=1
        )
    with pytest.raises(ringsmith.BadUsage, match="not DataFrame"):
        ringsmith.compile(pd.DataFrame())
