"""A linear support vector machine with squared hinge loss, by conjugate gradients."""

import numpy as np

from . import Dense, Matrices, Workload, features

ITERATIONS = 40
LINE_STEPS = 20
EPSILON = 1e-9


def make_inputs(random: np.random.Generator, scale: float) -> Matrices:
    X = features(random, int(2_000_000 * scale), 50, spread=30)
    margin = X @ random.standard_normal((50, 1)) + random.standard_normal((len(X), 1))
    return {"X": X, "y": np.where(margin > 0, 1.0, -1.0)}


def line_search(slack: Dense, rate: Dense, slope: float, curve: float) -> float:
    step, hinge, squares = 0.0, np.empty_like(slack), rate * rate
    for _ in range(LINE_STEPS):
        np.multiply(rate, -step, out=hinge)
        hinge += slack
        np.maximum(hinge, 0, out=hinge)
        first = slope + step * curve - hinge @ rate
        second = curve + np.greater(hinge, 0, out=hinge) @ squares
        step -= first / second
        if first * first / second < EPSILON:
            break
    return step


def solve(X: Dense, y: Dense) -> Dense:
    y = y.ravel()
    w, slack = np.zeros(X.shape[1]), np.ones(len(X))
    s = gradient = y @ X
    for _ in range(ITERATIONS):
        rate = X @ s
        rate *= y
        step = line_search(slack, rate, float(w @ s), float(s @ s))
        w += step * s
        rate *= step
        slack -= rate
        hinge = np.maximum(slack, 0, out=rate)
        if step * (s @ gradient) < EPSILON * 0.5 * (hinge @ hinge + w @ w):
            break
        hinge *= y
        gradient, old = hinge @ X - w, gradient
        s = gradient @ gradient / (old @ old) * s + gradient
    return w


WORKLOAD = Workload(
    make_inputs,
    f"answer = l2svm(X=X, Y=y, epsilon={EPSILON}, maxIterations={ITERATIONS}, maxii={LINE_STEPS})",
    solve,
    tolerance=1e-2,
    systemds_settings="native",
)
