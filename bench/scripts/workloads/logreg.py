"""Multinomial logistic regression by a trust-region Newton method."""

from collections.abc import Callable

import numpy as np

from . import Dense, Matrices, Workload

CLASSES = 10
STEPS = 8
INNER_STEPS = 20


def make_inputs(random: np.random.Generator, scale: float) -> Matrices:
    mixing = np.eye(100) + 0.08 * random.standard_normal((100, 100))
    X = random.standard_normal((int(400_000 * scale), 100)) @ mixing
    scores = X @ (0.2 * random.standard_normal((100, CLASSES)))
    scores += random.gumbel(size=scores.shape)
    return {"X": X, "y": scores.argmax(axis=1)[:, None] + 1.0}


def trusted_step(
    hessian: Callable[[Dense], Dense], gradient: Dense, radius: float
) -> tuple[Dense, Dense]:
    """Conjugate gradients within the radius. Gives the step and the residual."""
    S, R = np.zeros_like(gradient), -gradient
    V = R
    norm = first_norm = np.vdot(R, R)
    for _ in range(INNER_STEPS):
        HV = hessian(V)
        alpha = norm / np.vdot(V, HV)
        leaves = np.linalg.norm(S + alpha * V) > radius
        if leaves:
            sv, vv, room = np.vdot(S, V), np.vdot(V, V), radius**2 - np.vdot(S, S)
            root = np.sqrt(sv**2 + vv * room)
            alpha = room / (sv + root) if sv >= 0 else (root - sv) / vv
        S, R = S + alpha * V, R - alpha * HV
        norm, old_norm = np.vdot(R, R), norm
        if leaves or norm <= 0.01 * first_norm:
            break
        V = R + norm / old_norm * V
    return S, R


def next_radius(radius: float, agreement: float, length: float, alpha: float) -> float:
    if agreement < 1e-4:
        return min(alpha * length, radius / 2)
    if agreement < 0.75:
        return max(
            radius / 4, min(alpha * length, radius * (0.5 if agreement < 0.25 else 4))
        )
    return max(radius, min(alpha * length, 4 * radius))


def solve(X: Dense, y: Dense) -> Dense:
    # A class is a row, so that sums over the classes add long vectors.
    rows, cols = X.shape
    truth = y.ravel() == np.arange(1, CLASSES)[:, None]
    B: Dense = np.zeros((CLASSES - 1, cols))
    P: Dense = np.full((CLASSES - 1, rows), 1 / CLASSES)
    loss = rows * np.log(CLASSES)
    gradient = (P - truth) @ X
    radius = 0.5 * np.sqrt(cols / np.einsum("ij,ij->i", X, X).max())

    def hessian(V: Dense) -> Dense:
        Q = V @ X.T
        Q -= np.einsum("ki,ki->i", P, Q)
        Q *= P
        return Q @ X + V

    for step in range(STEPS):
        S, R = trusted_step(hessian, gradient, radius)
        scores = (B + S) @ X.T
        new_loss = 0.5 * np.vdot(B + S, B + S) - np.einsum("ki,ki->", truth, scores)
        top = scores.max(axis=0, initial=0)
        scores -= top
        np.exp(scores, out=scores)
        totals = scores.sum(axis=0) + np.exp(-top)
        new_loss += top.sum() + np.log(totals).sum()

        slope, length = np.vdot(S, gradient), float(np.linalg.norm(S))
        agreement = (loss - new_loss) / (0.5 * (np.vdot(S, R) - slope))
        curve = new_loss - loss - slope
        alpha = 4 if curve <= 0 else max(0.25, -0.5 * slope / curve)
        radius = next_radius(
            radius if step else min(radius, length), agreement, length, alpha
        )
        if agreement > 1e-4:
            scores /= totals
            B, P, loss = B + S, scores, new_loss
            gradient = (P - truth) @ X + B
    return B.T


WORKLOAD = Workload(
    make_inputs,
    f"answer = multiLogReg(X=X, Y=y, icpt=0, tol=0, maxi={STEPS}, maxii={INNER_STEPS},"
    " verbose=FALSE)",
    solve,
    tolerance=1e-4,
    systemds_settings="native",
)
