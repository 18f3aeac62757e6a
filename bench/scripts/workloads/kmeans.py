"""k-means: the best of several runs, each started by k-means++ on a sample."""

import numpy as np

from . import Dense, Matrices, Workload

CLUSTERS = 20
RUNS = 2
EPSILON = 1e-5
SEED = 7
SAMPLE = 50 * CLUSTERS
LONGEST_SAMPLE = SAMPLE + round(10 * SAMPLE**0.5)
BLOCK = 8192  # rows whose distances stay in the cache


def make_inputs(random: np.random.Generator, scale: float) -> Matrices:
    centres = 0.5 * random.standard_normal((2 * CLUSTERS, 50))
    X = random.standard_normal((int(500_000 * scale), 50))
    X += centres[random.integers(len(centres), size=len(X))]
    return {"X": X}


def first_centres(X: Dense, skips: Dense, picks: Dense) -> Dense:
    rows = np.cumsum(np.floor(np.log(skips) / np.log1p(-SAMPLE / len(X))) + 1).astype(
        int
    )
    sample = X[rows[rows <= len(X)] - 1]
    weights, centres = np.ones(len(sample)), []
    for pick in picks:
        totals = np.cumsum(weights)
        centres.append(sample[np.searchsorted(totals, pick * totals[-1])])
        distances = ((sample - centres[-1]) ** 2).sum(axis=1)
        weights = np.minimum(weights, distances) if len(centres) > 1 else distances
    return np.array(centres)


def improve(X: Dense, C: Dense) -> tuple[float, Dense]:
    """The squared distances to `C`, less the squares of X; and the next centres."""
    cost, sums, counts = 0.0, np.zeros_like(C), np.zeros((len(C), 1))
    doubled, norms = -2 * C, (C * C).sum(axis=1)[:, None]
    for first in range(0, len(X), BLOCK):
        block = X[first : first + BLOCK]
        D = doubled @ block.T
        D += norms
        least = D.min(axis=0)
        np.equal(D, least, out=D)
        cost += least.sum()
        sums += D @ block
        counts += D.sum(axis=1, keepdims=True)
    return cost, sums / counts


def converge(X: Dense, C: Dense, squares: float) -> tuple[float, Dense]:
    last_cost = np.inf
    while True:
        cost, moved = improve(X, C)
        if last_cost - cost < EPSILON * (squares + cost):
            return cost, moved
        last_cost, C = cost, moved


def solve(X: Dense, skips: Dense, picks: Dense) -> Dense:
    squares = float(np.vdot(X, X))
    starts = (first_centres(X, skips[:, run], picks[:, run]) for run in range(RUNS))
    _, C = min((converge(X, C, squares) for C in starts), key=lambda run: run[0])
    labels = (X @ (-2 * C.T) + (C * C).sum(axis=1)).argmin(axis=1) + 1
    return np.vstack([C, np.full(X.shape[1], labels.mean())])


PICKS = (f"rand(rows=1, cols={RUNS}, seed={SEED + i + 1})" for i in range(CLUSTERS))

WORKLOAD = Workload(
    make_inputs,
    f"""[C, labels] = kmeans(X=X, k={CLUSTERS}, runs={RUNS}, eps={EPSILON}, seed={SEED})
answer = rbind(C, matrix(mean(labels), 1, ncol(C)))""",
    solve,
    tolerance=1e-9,
    draws={
        "skips": f"rand(rows={LONGEST_SAMPLE}, cols={RUNS}, seed={SEED})",
        "picks": f"rbind({', '.join(PICKS)})",
    },
    systemds_settings="native",
)
