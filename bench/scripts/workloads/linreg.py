"""Linear regression by conjugate gradients."""

import numpy as np

from . import Dense, Matrices, Workload, features

ITERATIONS = 200
REGULARIZATION = 1e-7


def make_inputs(random: np.random.Generator, scale: float) -> Matrices:
    X = features(random, int(200_000 * scale), 500, spread=20)
    noise = random.standard_normal((len(X), 1))
    return {"X": X, "y": X @ random.standard_normal((500, 1)) + noise}


def solve(X: Dense, y: Dense) -> Dense:
    beta = np.zeros(X.shape[1])
    r = -(y.ravel() @ X)
    p = -r
    norm = r @ r
    for _ in range(ITERATIONS):
        q = (X @ p) @ X + REGULARIZATION * p
        step = norm / (p @ q)
        beta += step * p
        r += step * q
        norm, old_norm = r @ r, norm
        p = norm / old_norm * p - r
    return beta


WORKLOAD = Workload(
    make_inputs,
    f"answer = lmCG(X=X, y=y, reg={REGULARIZATION}, tol=0, maxi={ITERATIONS}, verbose=FALSE)",
    solve,
    tolerance=1e-4,
    systemds_settings="native",
)
