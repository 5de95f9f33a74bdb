"""Trains the models that models.py measures, and writes each with its rows into a folder.

It needs PyTorch, skl2onnx and Debian's dataset-fashion-mnist, whose images are by Han Xiao, Kashif
Rasul and Roland Vollgraf of Zalando Research.
"""

import argparse
import gzip
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from skl2onnx import to_onnx
from sklearn import datasets, ensemble
from torch import nn

FASHION = Path("/usr/share/datasets/fashion-mnist")
SAMPLES = 1000
Rows = NDArray[np.float32]


class Square(nn.Module):  # type: ignore[misc]
    def forward(self, x: Any) -> Any:  # noqa: ANN401
        return x * x


class Matrices(nn.Module):  # type: ignore[misc]
    """The sum of several matrices of 800 by 800, each times its part of the input."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.parts = nn.ModuleList(nn.Linear(800, 800) for _ in range(count))

    def forward(self, x: Any) -> Any:  # noqa: ANN401
        terms = [part(x[:, 800 * i : 800 * i + 800]) for i, part in enumerate(self.parts)]
        return sum(terms[1:], terms[0])


def load_fashion(part: str) -> tuple[Rows, NDArray[np.int64]]:
    def read(name: str, header: int) -> NDArray[np.uint8]:
        data = gzip.decompress((FASHION / f"{part}-{name}-ubyte.gz").read_bytes())
        return np.frombuffer(data, np.uint8, offset=header)

    images = read("images-idx3", 16).reshape(-1, 1, 28, 28) / 255
    return images.astype(np.float32), read("labels-idx1", 8).astype(np.int64)


def make_lenet() -> nn.Module:
    features = [nn.Conv2d(1, 6, 5, padding=2), nn.ReLU(), nn.AvgPool2d(2)]
    features += [nn.Conv2d(6, 16, 5), nn.ReLU(), nn.AvgPool2d(2), nn.Flatten()]
    head = [nn.Linear(400, 120), nn.ReLU(), nn.Linear(120, 84), nn.ReLU(), nn.Linear(84, 10)]
    return nn.Sequential(*features, *head)


def make_perceptron() -> nn.Module:
    return nn.Sequential(nn.Flatten(), nn.Linear(784, 128), Square(), nn.Linear(128, 10))


def save_rows(folder: Path, name: str, samples: Rows, rows: Rows) -> None:
    np.save(folder / f"{name}-samples.npy", samples[:SAMPLES])
    np.save(folder / f"{name}-rows.npy", rows)


def export(folder: Path, name: str, network: nn.Module, samples: Rows, rows: Rows) -> None:
    names = {"input_names": ["input"], "output_names": ["output"]}
    path = str(folder / f"{name}.onnx")
    torch.onnx.export(network.eval(), (torch.tensor(rows[:1]),), path, **names)
    save_rows(folder, name, samples, rows)


def train_network(folder: Path, name: str, network: nn.Module) -> None:
    images, labels = load_fashion("train")
    optimizer = torch.optim.Adam(network.parameters(), 2e-3)
    for batch in np.array_split(np.tile(np.arange(len(images)), 2), 1000):
        optimizer.zero_grad()
        scores = network(torch.tensor(images[batch]))
        nn.functional.cross_entropy(scores, torch.tensor(labels[batch])).backward()
        optimizer.step()
    tests, answers = load_fashion("t10k")
    with torch.no_grad():
        right = network(torch.tensor(tests)).argmax(1).numpy() == answers
    print(f"{name} labels {right.mean():.1%} of the test images rightly")
    export(folder, name, network, images, tests)


def train_trees(folder: Path) -> None:
    """On so many rows nearly every tree is full, and nearly every threshold differs."""
    x, y = datasets.make_classification(6000, 30, n_informative=20, random_state=0)
    x = x.astype(np.float32)
    model = ensemble.GradientBoostingClassifier(n_estimators=100, max_depth=4, random_state=0)
    exported = to_onnx(model.fit(x[:4000], y[:4000]), x[:1], options={"zipmap": False})
    (folder / "trees.onnx").write_bytes(exported.SerializeToString())
    save_rows(folder, "trees", x, x[4000:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    train_network(folder, "lenet", make_lenet())
    train_network(folder, "perceptron", make_perceptron())
    for name, count in ("matrix", 1), ("matrices", 10):
        rows = np.random.default_rng(0).uniform(-1, 1, (16, count * 800)).astype(np.float32)
        export(folder, name, Matrices(count), rows, rows)
    train_trees(folder)


if __name__ == "__main__":
    main()
