"""Writes rows for train.circ, or scores the weights that it gave.

The images are the T-shirts and the pullovers of Fashion-MNIST, by Han Xiao, Kashif Rasul and Roland
Vollgraf of Zalando Research, from Debian's dataset-fashion-mnist. They are shrunk to 14 by 14.
"""

import argparse
import gzip
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

FOLDER = Path("/usr/share/datasets/fashion-mnist")
CLASSES = (0, 2)
ROWS, STEPS, RATE = 1024, 30, 0.25


def load(part: str) -> tuple[Array, Array]:
    def read(name: str, header: int) -> NDArray[np.uint8]:
        data = gzip.decompress((FOLDER / f"{part}-{name}-ubyte.gz").read_bytes())
        return np.frombuffer(data, np.uint8, offset=header)

    labels = read("labels-idx1", 8)
    kept = np.isin(labels, CLASSES)
    images = read("images-idx3", 16).reshape(-1, 14, 2, 14, 2)[kept].mean(axis=(2, 4)) / 255
    return images.reshape(len(images), -1).round(3), (labels[kept] == CLASSES[1]).astype(float)


def train(images: Array, labels: Array) -> Array:
    """The weights and then the bias, as train.circ computes them."""
    rows = np.column_stack([images, np.ones(len(images))])
    model = np.zeros(rows.shape[1])
    for _ in range(STEPS):
        model += RATE * (labels - 1 / (1 + np.exp(-rows @ model))) @ rows / len(rows)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", type=int, default=0, help="which 1,024 rows of the training set")
    parser.add_argument("--score", type=Path, help="the decrypted result for those rows")
    arguments = parser.parse_args()
    images, labels = (array[arguments.part * ROWS :][:ROWS] for array in load("train"))
    if not arguments.score:
        header = ",".join([*(f"x[{i}]" for i in range(images.shape[1])), "label"])
        np.savetxt(
            sys.stdout, np.column_stack([images, labels]), "%g", ",", header=header, comments=""
        )
        return
    found = np.loadtxt(arguments.score, delimiter=",", skiprows=1)
    clear = train(images, labels)
    tests, answers = load("t10k")
    for name, model in (("encrypted", found), ("in the clear", clear)):
        accuracy = np.mean((tests @ model[:-1] + model[-1] > 0) == answers)
        print(f"{name}: {accuracy:.2%} of the test images")
    print(f"the weights differ by at most {np.abs(found - clear).max():.4f}")


if __name__ == "__main__":
    main()
