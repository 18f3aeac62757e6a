"""Factors of a sparse table of ratings, by alternating least squares."""

import numpy as np
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

from . import Dense, Matrices, Sparse, Workload, skewed_indexes

RANK = 10
ITERATIONS = 2
REGULARIZATION = 0.1
SEED = 7
BLOCK = 4096  # entries whose factors stay in the cache


def make_inputs(random: np.random.Generator, scale: float) -> Matrices:
    users, items = int(200_000 * scale), int(50_000 * scale)
    rows = random.integers(users, size=25 * users)
    X = csr_matrix(
        (np.ones(len(rows)), (rows, skewed_indexes(random, items, len(rows)))),
        (users, items),
    )
    tastes = Ratings(X).predict(random.random((users, 4)), random.random((items, 4)))
    X.data = np.clip(np.round(3 * tastes + random.normal(0, 0.5, X.nnz)), 1, 5)
    return {"X": X}


class Ratings:
    def __init__(self, X: Sparse) -> None:
        self.values = X.data
        self.rows = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))
        self.cols = X.indices.astype(np.intp)
        self.scratch = X.copy()

    def predict(self, U: Dense, V: Dense) -> Dense:
        """U @ V.T, at the rated cells only. The next call overwrites it."""
        cells: Dense = self.scratch.data
        for first in range(0, len(cells), BLOCK):
            part = slice(first, first + BLOCK)
            left, right = (
                U.take(self.rows[part], axis=0),
                V.take(self.cols[part], axis=0),
            )
            np.einsum("ij,ij->i", left, right, out=cells[part])
        return cells

    def errors(self, U: Dense, V: Dense) -> Dense:
        cells = self.predict(U, V)
        cells -= self.values
        return cells


def improve(ratings: Ratings, U: Dense, V: Dense, of_users: bool) -> None:
    free = U if of_users else V

    def gather() -> Dense:
        sums: Dense = ratings.scratch @ V if of_users else ratings.scratch.T @ U
        return sums

    ratings.errors(U, V)
    R = -(gather() + REGULARIZATION * free)
    S = R.copy()
    norm = first_norm = np.vdot(R, R)
    for _ in range(RANK):
        if norm <= 1e-9 * first_norm:
            break
        ratings.predict(*((S, V) if of_users else (U, S)))
        HS = gather()
        HS += REGULARIZATION * S
        alpha = norm / np.vdot(S, HS)
        free += alpha * S
        R -= alpha * HS
        norm, old_norm = np.vdot(R, R), norm
        S *= norm / old_norm
        S += R


def solve(X: Sparse, U: Dense, V: Dense) -> Dense:
    ratings = Ratings(X)

    def loss() -> float:
        errors = ratings.errors(U, V)
        return float(errors @ errors + REGULARIZATION * (np.vdot(U, U) + np.vdot(V, V)))

    last_loss = loss()
    for _ in range(ITERATIONS):
        improve(ratings, U, V, of_users=True)
        improve(ratings, U, V, of_users=False)
        new_loss = loss()
        if 0 <= last_loss - new_loss < 1e-4 * last_loss:
            break
        last_loss = new_loss
    return V.T


WORKLOAD = Workload(
    make_inputs,
    f"[U, answer] = alsCG(X=X, rank={RANK}, reg={REGULARIZATION}, maxi={ITERATIONS}, seed={SEED},"
    " verbose=FALSE)",
    solve,
    tolerance=1e-3,
    draws={
        "U": f"rand(rows=nrow(X), cols={RANK}, min=-0.5, max=0.5, seed={SEED})",
        "V": f"rand(rows=ncol(X), cols={RANK}, min=-0.5, max=0.5, seed={SEED + 1})",
    },
    systemds_settings="native",
)
