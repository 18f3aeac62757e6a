"""Principal components of standardised columns."""

import numpy as np

from . import Dense, Matrices, Workload, features

COMPONENTS = 20


def make_inputs(random: np.random.Generator, scale: float) -> Matrices:
    causes = features(random, int(250_000 * scale), 2 * COMPONENTS, spread=10)
    X = causes @ random.standard_normal((2 * COMPONENTS, 800))
    X += random.random(X.shape)
    return {"X": X}


def solve(X: Dense) -> Dense:
    X -= X.mean(axis=0)
    X /= np.sqrt(np.einsum("ij,ij->j", X, X) / (len(X) - 1))
    _, vectors = np.linalg.eigh(X.T @ X / (len(X) - 1))
    reduced = X @ np.ascontiguousarray(vectors[:, : -COMPONENTS - 1 : -1])
    squares: Dense = np.einsum("ij,ij->j", reduced, reduced)
    return squares


WORKLOAD = Workload(
    make_inputs,
    f"""[reduced, components, centres, scales] = pca(X=X, K={COMPONENTS})
answer = colSums(reduced ^ 2)""",
    solve,
    tolerance=1e-9,
    systemds_settings="codegen",  # with native BLAS, its answer is wrong
)
