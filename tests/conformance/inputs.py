"""The data that cases read. Each function gives one matrix, which a case uses by its name."""

import functools
import gzip
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from harness import DATA, Matrix
from sklearn import datasets

INPUTS: dict[str, Callable[[], Matrix]] = {}


def offered(function: Callable[[], Matrix]) -> Callable[[], Matrix]:
    INPUTS[function.__name__] = function
    return function


def present(path: Path) -> Path:
    if not path.is_file():
        pytest.skip(f"{path} is not there")
    return path


@functools.cache
def encode(name: str, nudged: bool) -> tuple[str, str]:
    """An input's file and sidecar, in a format that keeps it sparse if it is."""
    cells = INPUTS[name]().astype(np.float64)
    cells = cells.reshape(len(cells), -1)
    if nudged and min(cells.shape) > 1:  # a vector may hold labels
        cells *= 1 + 1e-12
    places = np.argwhere(cells).tolist()
    sparse = len(places) < cells.size / 5
    rows = cells.tolist()
    if sparse:
        lines = [f"{i + 1} {j + 1} {rows[i][j]!r}\n" for i, j in places]
    else:
        lines = [",".join(map(repr, row)) + "\n" for row in rows]
    sidecar = {"data_type": "matrix", "format": "text" if sparse else "csv"}
    sidecar |= {"rows": cells.shape[0], "cols": cells.shape[1], "nnz": len(places)}
    return "".join(lines).replace("nan", "NaN"), json.dumps(sidecar)


@offered
def cancer() -> Matrix:
    """569 x 30 positive measurements, from 0.001 to 4,000."""
    return datasets.load_breast_cancer().data


@offered
def scaled() -> Matrix:
    """The same, with a mean of 0 and a variance of 1."""
    cells = cancer()
    return np.round((cells - cells.mean(0)) / cells.std(0), 6)


@offered
def gappy() -> Matrix:
    """The same, with NaN in 2% of the cells."""
    return np.where(np.random.RandomState(1).rand(569, 30) < 0.02, np.nan, cancer())


@offered
def binned() -> Matrix:
    """The same, as quartiles numbered from 1."""
    return cancer().argsort(0, kind="stable").argsort(0) * 4 // 569 + 1


@offered
def binned_kinds() -> Matrix:
    """Says of binned's columns that they are continuous, nominal and ordinal in turn."""
    return np.arange(30)[None] % 3 + 1


@offered
def benign() -> Matrix:
    """Their diagnoses, 0 or 1."""
    return datasets.load_breast_cancer().target


@offered
def digits() -> Matrix:
    """600 images of 8 x 8 counts, up to 16."""
    return datasets.load_digits().data[:600]


@offered
def digit() -> Matrix:
    """Their classes, from 1 to 10."""
    return datasets.load_digits().target[:600] + 1


@offered
def strokes() -> Matrix:
    """All 1,797 of those images, with only their darkest pixels: 19% of the cells."""
    cells = datasets.load_digits().data
    return np.where(cells > 12, cells / 16, 0)


@offered
def stroke() -> Matrix:
    """Their classes, from 1 to 10."""
    return datasets.load_digits().target + 1


@offered
def clothes() -> Matrix:
    """36 Fashion-MNIST images of 28 x 28, one a row."""
    path = present(Path("/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz"))
    with gzip.open(path) as file:
        return np.frombuffer(file.read(16 + 36 * 784)[16:], np.uint8).reshape(36, 784)


@offered
def picture() -> Matrix:
    """The same, as one image of 168 x 168."""
    return clothes().reshape(6, 6, 28, 28).swapaxes(1, 2).reshape(168, 168)


@offered
def graph() -> Matrix:
    """600 nodes, with about 12,000 links among those of equal remainder by 3."""
    nodes = np.arange(600) % 3
    links = (np.random.RandomState(2).rand(600, 600) < 0.1) & (nodes == nodes[:, None])
    return np.triu(links, 1) | np.triu(links, 1).T


def wine_table() -> Matrix:
    return np.loadtxt(present(DATA / "winequality-white.csv"), delimiter=",")


@offered
def wine() -> Matrix:
    """4,898 x 11 measurements."""
    return wine_table()[:, :11]


@offered
def quality() -> Matrix:
    """Their scores, from 3 to 9."""
    return wine_table()[:, 11]


@offered
def wine_kinds() -> Matrix:
    """Says of each of wine's columns that it is continuous."""
    return np.ones((1, 11))


@offered
def adult() -> Matrix:
    """1,605 x 119 census answers, 12% of them 1 and the rest 0."""
    return datasets.load_svmlight_file(str(present(DATA / "a1a.libsvm")))[0].toarray()


@offered
def income() -> Matrix:
    """Their labels, -1 or 1."""
    return datasets.load_svmlight_file(str(present(DATA / "a1a.libsvm")))[1]
