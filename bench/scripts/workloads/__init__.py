"""One module for each algorithm: its inputs, its call in DML, and its twin in NumPy."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

NAMES = ("linreg", "logreg", "kmeans", "svm", "pca", "pagerank", "als", "lenet")

Dense = NDArray[np.float64]
Sparse = Any  # SciPy's csr_matrix
Matrices = dict[str, Dense | Sparse]


@dataclass(frozen=True)
class Workload:
    # At a scale of 1, SystemDS takes ten seconds or more.
    make_inputs: Callable[[np.random.Generator, float], Matrices]
    # Statements that compute the matrix `answer` from the inputs, with Apache's script.
    dml: str
    # The same, in NumPy. Its parameters are named after the inputs and the draws.
    solve: Callable[..., Dense]
    # The most that answers may differ, as a share of their largest cell.
    tolerance: float
    # DML that repeats the script's seeded rand() calls, so that NumPy starts alike.
    draws: dict[str, str] = field(default_factory=dict)
    # Whichever of contenders.SYSTEMDS_SETTINGS is fastest here, and gives the right answer.
    systemds_settings: str = "plain"


def load(name: str) -> Workload:
    workload: Workload = importlib.import_module(f"{__name__}.{name}").WORKLOAD
    return workload


def features(random: np.random.Generator, rows: int, cols: int, spread: float) -> Dense:
    """Normal columns whose scales fall by `spread`, so that a solver has work to do."""
    X = random.standard_normal((rows, cols))
    X *= np.geomspace(1, 1 / spread, cols)
    return X


def skewed_indexes(
    random: np.random.Generator, limit: int, count: int
) -> NDArray[np.int64]:
    """Indexes whose popularity follows a power law, in no order of popularity."""
    ranks = (limit * random.random(count) ** 3).astype(np.int64)
    return random.permutation(limit)[ranks]
