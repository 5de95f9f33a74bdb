"""Models of scikit-learn, against their own predictions."""

import numpy as np
import pytest
from graphs import TOY, infer
from skl2onnx import to_onnx
from sklearn import datasets, ensemble, linear_model, neural_network, preprocessing, tree
from sklearn.base import is_classifier
from sklearn.pipeline import make_pipeline

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

DATA = {
    "iris": datasets.load_iris,
    "wine": datasets.load_wine,
    "cancer": datasets.load_breast_cancer,
}
CLASSIFIERS = {
    "tree": lambda: tree.DecisionTreeClassifier(random_state=0),
    # An even number of pure trees has ties.
    "forest": lambda: ensemble.RandomForestClassifier(10, random_state=0),
    "extra": lambda: ensemble.ExtraTreesClassifier(5, max_depth=4, random_state=0),
    "boosted": lambda: ensemble.GradientBoostingClassifier(n_estimators=8, random_state=0),
}


def with_thresholds(model, x):
    """Adds rows that reach each split: on its threshold, and on the floats and doubles near it."""
    rows = [x]
    for estimator in np.ravel(getattr(model, "estimators_", [model])):
        splits, paths = estimator.tree_, estimator.decision_path(x).tocsc()
        for node in np.flatnonzero(splits.feature >= 0):
            near = np.float32(splits.threshold[node])
            floats = np.float64([np.nextafter(near, -np.inf), near, np.nextafter(near, np.inf)])
            middles = (floats[1:] + floats[:-1]) / 2
            doubles = [np.nextafter(middles, -np.inf), middles, np.nextafter(middles, np.inf)]
            values = np.concatenate([[splits.threshold[node]], floats, *doubles])
            rows.append(np.tile(x[paths[:, node].indices[0]], (len(values), 1)))
            rows[-1][:, splits.feature[node]] = values
    return np.concatenate(rows)


def evaluate(ringsmith, command, model, x, *options, within=0.01):
    exported = to_onnx(model, x[:1].astype(np.float32))  # A classifier ends in a ZipMap.
    path = ringsmith.write("model.onnx", exported.SerializeToString())
    options = ("--calibrate=rows.npz", f"--within={within}", *options)
    return list(ringsmith.evaluate(command, path, {"X": x}, *options).values())


def check(ringsmith, command, model, x, *options, within=0.01):
    found = evaluate(ringsmith, command, model, x, *options, within=within)
    if not is_classifier(model):
        expected = model.predict(x).reshape(len(x), -1)
    else:
        assert found[0].tolist() == model.predict(x).tolist()
        expected = model.predict_proba(x) if hasattr(model, "predict_proba") else None
    if expected is not None:
        np.testing.assert_allclose(found[-1], expected, rtol=0, atol=within)


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_trees_are_exact(ringsmith, kind, data):
    x, y = DATA[data](return_X_y=True)
    model = CLASSIFIERS[kind]().fit(x, y)
    check(ringsmith, "simulate", model, with_thresholds(model, x))


@pytest.mark.parametrize(
    "model",
    [
        tree.DecisionTreeRegressor(max_depth=9, random_state=0),
        ensemble.RandomForestRegressor(4, max_depth=5, random_state=0),
        ensemble.GradientBoostingRegressor(n_estimators=6, random_state=0),
    ],
    ids=type,
)
def test_regression_trees(ringsmith, model):
    x, y = datasets.load_diabetes(return_X_y=True)
    check(ringsmith, "simulate", model.fit(x, y), with_thresholds(model, x), within=0.001)


def test_a_scaler_before_trees_rounds_as_in_onnxruntime(ringsmith):
    x, y = datasets.load_wine(return_X_y=True)
    model = make_pipeline(preprocessing.StandardScaler(), CLASSIFIERS["tree"]()).fit(x, y)
    near = model[0].inverse_transform(with_thresholds(model[1], model[0].transform(x)))
    rows = np.concatenate([near * (1 + step * 2.0**-24) for step in range(-2, 3)])
    found = evaluate(ringsmith, "simulate", model, rows, "--outputs=output_label")
    expected = infer(ringsmith.folder / "model.onnx", {"X": rows.astype(np.float32)})
    assert [each.tolist() for each in found] == [expected["output_label"].tolist()]


@pytest.mark.parametrize("classes", [[-3, 8, 8], ["b", "a", "c"]], ids=["two", "three"])
@pytest.mark.parametrize(
    "model",
    [
        linear_model.LogisticRegression(),
        linear_model.RidgeClassifier(),
        neural_network.MLPClassifier((5, 4), max_iter=50, random_state=0),
    ],
    ids=type,
)
def test_other_classifiers(ringsmith, model, classes):
    x, y = datasets.load_iris(return_X_y=True)
    pipeline = make_pipeline(preprocessing.MinMaxScaler(), model).fit(x, np.array(classes)[y])
    check(ringsmith, "simulate", pipeline, x, within=1e-4)


def test_a_classifier_whose_layers_stay_whole(ringsmith):
    x, y = datasets.load_digits(return_X_y=True)
    model = neural_network.MLPClassifier((80,), max_iter=10, random_state=0).fit(x / 16, y)
    check(ringsmith, "simulate", model, x[:50] / 16, within=1e-3)


@pytest.mark.parametrize("norm", ["l1", "l2", "max"])
def test_a_linear_regression_of_normalized_rows(ringsmith, norm):
    x, _ = datasets.load_iris(return_X_y=True)
    model = make_pipeline(preprocessing.Normalizer(norm), linear_model.Ridge()).fit(x, x[:, :2])
    check(ringsmith, "simulate", model, x, within=1e-4)


@pytest.mark.parametrize(
    ("model", "ring"),
    [
        (ensemble.RandomForestClassifier(2, max_depth=2, random_state=0), 257),
        (ensemble.GradientBoostingClassifier(n_estimators=2, max_depth=1, random_state=0), 257),
        (ensemble.GradientBoostingRegressor(n_estimators=2, max_depth=2, random_state=0), 4096),
    ],
    ids=["forest", "boosted", "regressor"],
)
def test_trees_encrypted(ringsmith, model, ring):
    x, y = datasets.load_iris(return_X_y=True)
    x = x[:, 2:]
    rows = with_thresholds(model.fit(x, y == 0 if hasattr(model, "learning_rate") else y), x)[140:]
    check(ringsmith, "run", model, rows, f"--ring={ring}", *TOY[1:], within=0.05)


def test_labels_of_computed_reals_encrypted(ringsmith):
    x, y = datasets.load_iris(return_X_y=True)
    model = linear_model.LogisticRegression().fit(x, np.array(["b", "a", "c"])[y])
    scores = np.sort(model.decision_function(x))
    check(ringsmith, "run", model, x[scores[:, 2] - scores[:, 1] > 0.1], *TOY, within=0.1)
