"""The builtins for neural networks: results against NumPy, gradients against differences."""

from collections.abc import Callable

import numpy as np
import pytest
from harness import Ferry, Matrix, assert_close
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit

N, C, H, W, FILTERS = 3, 2, 5, 6, 4
STEPS, FEATURES, UNITS = 4, 3, 2
SLIDING = f"input_shape=[{N},{C},{H},{W}], stride=[2,1], padding=[1,0]"
CONVOLVING = f"{SLIDING}, filter_shape=[{FILTERS},{C},3,2]"
POOLING = f"{SLIDING}, pool_size=[3,2]"
POSITIONS = 3 * 5

SHAPES = {
    "X": (N, C * H * W),
    "F": (FILTERS, C * 3 * 2),
    "dmaps": (N, FILTERS * POSITIONS),
    "dpooled": (N, C * POSITIONS),
    "dimages": (N, C * H * W),
    "gamma": (C, 1),
    "beta": (C, 1),
    "S": (N, STEPS * FEATURES),
    "L": (FEATURES + UNITS, 4 * UNITS),
    "b": (1, 4 * UNITS),
    "h0": (N, UNITS),
    "c0": (N, UNITS),
    "dall": (N, STEPS * UNITS),
    "dlast": (N, UNITS),
    "dc": (N, UNITS),
}
GIVEN = {
    name: np.random.default_rng(seed).normal(size=shape)
    for seed, (name, shape) in enumerate(SHAPES.items())
}

NORMALISE = "batch_norm2d(X, gamma, beta, beta, gamma^2"
LAYER = "S, L, b, h0, c0"
CALLS = {
    "maps": f"conv2d(X, F, {CONVOLVING})",
    "maps_F": f"conv2d_backward_filter(X, dmaps, {CONVOLVING})",
    "maps_X": f"conv2d_backward_data(F, dmaps, {CONVOLVING})",
    "max": f"max_pool(X, {POOLING})",
    "max_X": f"max_pool_backward(X, dpooled, {POOLING})",
    "avg": f"avg_pool(X, {POOLING})",
    "avg_X": f"avg_pool_backward(X, dpooled, {POOLING})",
    "plain": f"max_pool(X, input_shape=[{N},{C},{H},{W}], pool_size=[{H},{W}])",
    "added": "bias_add(X, beta)",
    "scaled": "bias_multiply(X, gamma)",
    "sparse": "bias_multiply(bias_add(table(as.matrix(1), 7, 2, 3, 60), beta * 0), gamma)",
    "norm, ema_mean, ema_var, mean, inverse": f'{NORMALISE}, "train", 0.01, 0.9)',
    "tested, kept_mean, kept_var, m, i": f'{NORMALISE}, "test", 0.01, 0.9)',
    "norm_X, norm_gamma, norm_beta": (
        "batch_norm2d_backward(X, dimages, gamma, 0.01, mean, inverse)"
    ),
    "last, last_c": f"lstm({LAYER}, FALSE)",
    "last_S, last_L, last_b, last_h0, last_c0": f"lstm_backward({LAYER}, FALSE, dlast, dc)",
    "all, all_c, outputs, cells, gates": f"lstm({LAYER}, TRUE)",
    "all_S, all_L, all_b, all_h0, all_c0": (
        f"lstm_backward({LAYER}, TRUE, dall, dc, outputs, cells, gates)"
    ),
}

Results = dict[str, Matrix]


@pytest.fixture(scope="module")
def got(ferry_anywhere: Ferry) -> Results:
    """The results of all the calls, from one run."""
    for name, cells in GIVEN.items():
        ferry_anywhere.save(name, cells)
    results = ", ".join(CALLS).split(", ")
    lines = [f'{name} = read("{name}", format="csv")' for name in GIVEN]
    lines += [f"[{k}] = {v}" if "," in k else f"{k} = {v}" for k, v in CALLS.items()]
    lines += [f'write({name}, "{name}.out", format="csv")' for name in results]
    ferry_anywhere.run("\n".join(lines))
    return {name: ferry_anywhere.load(f"{name}.out") for name in results}


def assert_gradient(
    actual: Matrix, loss: Callable[[Results], float], name: str
) -> None:
    """`actual` is the slope of `loss` along each cell of one input."""
    slopes = np.zeros_like(GIVEN[name])
    for index in np.ndindex(*slopes.shape):
        nudge = np.zeros_like(slopes)
        nudge[index] = 1e-6
        above, below = (loss(GIVEN | {name: GIVEN[name] + d}) for d in (nudge, -nudge))
        slopes[index] = (above - below) / 2e-6
    assert actual.shape == slopes.shape
    np.testing.assert_allclose(actual, slopes, atol=1e-7)


def windows(images: Matrix, padding: float) -> Matrix:
    rows = [(0, 0), (0, 0), (1, 1), (0, 0)]
    padded = np.pad(images.reshape(N, C, H, W), rows, constant_values=padding)
    return sliding_window_view(padded, (3, 2), axis=(2, 3))[:, :, ::2]


def convolved(given: Results) -> Matrix:
    filters = given["F"].reshape(FILTERS, C, 3, 2)
    maps = np.einsum("ncpqrs,fcrs->nfpq", windows(given["X"], 0), filters)
    return np.reshape(maps, (N, -1))


def test_convolution(got: Results) -> None:
    assert_close(got["maps"], convolved(GIVEN))
    for name in "XF":
        assert_gradient(
            got[f"maps_{name}"], lambda g: np.vdot(convolved(g), g["dmaps"]), name
        )


@pytest.mark.parametrize("kind", ["max", "avg"])
def test_pooling_of_windows_that_overlap(got: Results, kind: str) -> None:
    def pooled(given: Results) -> Matrix:
        if kind == "max":
            return np.reshape(windows(given["X"], -np.inf).max((4, 5)), (N, -1))
        return np.reshape(windows(given["X"], 0).mean((4, 5)), (N, -1))

    assert_close(got[kind], pooled(GIVEN))
    assert_gradient(got[f"{kind}_X"], lambda g: np.vdot(pooled(g), g["dpooled"]), "X")


def test_stride_and_padding_may_be_left_out(got: Results) -> None:
    assert_close(got["plain"], GIVEN["X"].reshape(N, C, -1).max(2))


def test_biases(got: Results) -> None:
    planes = GIVEN["X"].reshape(N, C, -1)
    assert_close(got["added"], (planes + GIVEN["beta"]).reshape(N, -1))
    assert_close(got["scaled"], (planes * GIVEN["gamma"]).reshape(N, -1))
    one_entry = np.zeros((3, 60))
    one_entry[0, 6] = 2 * GIVEN["gamma"][0, 0]
    assert_close(got["sparse"], one_entry)


def moments(given: Results) -> tuple[Matrix, Matrix]:
    planes = given["X"].reshape(N, C, -1)
    return planes.mean((0, 2))[:, None], planes.var((0, 2))[:, None]


def normalised(given: Results, mean: Matrix, variance: Matrix) -> Matrix:
    planes = (given["X"].reshape(N, C, -1) - mean) / np.sqrt(variance + 0.01)
    return np.reshape(planes * given["gamma"] + given["beta"], (N, -1))


def test_batch_norm_in_training(got: Results) -> None:
    mean, variance = moments(GIVEN)
    assert_close(got["norm"], normalised(GIVEN, mean, variance))
    assert_close(got["ema_mean"], 0.9 * GIVEN["beta"] + 0.1 * mean)
    assert_close(got["ema_var"], 0.9 * GIVEN["gamma"] ** 2 + 0.1 * variance)
    assert_close(got["mean"], mean)
    assert_close(got["inverse"], (variance + 0.01) ** -0.5)
    for name in ("X", "gamma", "beta"):
        assert_gradient(
            got[f"norm_{name}"],
            lambda g: np.vdot(normalised(g, *moments(g)), g["dimages"]),
            name,
        )


def test_batch_norm_in_testing_uses_the_averages(got: Results) -> None:
    mean, variance = GIVEN["beta"], GIVEN["gamma"] ** 2
    assert_close(got["tested"], normalised(GIVEN, mean, variance))
    assert_close(got["kept_mean"], mean)
    assert_close(got["kept_var"], variance)


def remembered(given: Results) -> list[tuple[Matrix, Matrix, Matrix]]:
    """The output, the cell and the gates of each step."""
    output, cell, history = given["h0"], given["c0"], []
    for step in np.hsplit(given["S"], STEPS):
        *sums, last = np.hsplit(np.hstack([step, output]) @ given["L"] + given["b"], 4)
        i, f, o, g = *map(expit, sums), np.tanh(last)
        cell = f * cell + i * g
        output = o * np.tanh(cell)
        history.append((output, cell, np.hstack([i, f, o, g])))
    return history


@pytest.mark.parametrize("kind", ["all", "last"])
def test_lstm(got: Results, kind: str) -> None:
    def results(given: Results) -> tuple[Matrix, Matrix]:
        outputs, cells, _ = zip(*remembered(given), strict=True)
        return np.hstack(outputs) if kind == "all" else outputs[-1], cells[-1]

    def loss(given: Results) -> float:
        output, cell = results(given)
        return float(np.vdot(output, given[f"d{kind}"]) + np.vdot(cell, given["dc"]))

    assert_close(got[kind], results(GIVEN)[0])
    assert_close(got[f"{kind}_c"], results(GIVEN)[1])
    for name in LAYER.split(", "):
        assert_gradient(got[f"{kind}_{name}"], loss, name)


def test_lstm_caches_have_a_row_for_each_step(got: Results) -> None:
    for i, name in enumerate(["outputs", "cells", "gates"]):
        assert_close(got[name], [step[i].ravel() for step in remembered(GIVEN)])


ONE = "pool_size=[1,1], input_shape"
STATE = "m(5,8), m(1,8), m(3,2), m(3,2), TRUE"
MISTAKES = {
    f"max_pool(m(2,4), {ONE}=[2,2,2])": "input_shape needs 4 numbers, but has 3",
    f"max_pool(m(2,4), {ONE}=[2,1,-2,2])": "input_shape cannot be negative",
    f"max_pool(m(2,4), {ONE}=[2,1,2,m(1,1)])": "needs numbers, but has a 1 x 1 matrix",
    f"max_pool(m(2,4), {ONE}=[3,1,2,2])": "is for 3 images, but X is 2 x 4",
    f"max_pool(m(2,4), {ONE}=[2,1,2,3])": "need 6 columns, not a 2 x 4 matrix",
    "conv2d(m(2,4), m(3,1), input_shape=[2,1,2,2], filter_shape=[2,1,1,1])": (
        "is for 2 filters, but a 2 x 4 matrix and a 3 x 1 matrix are for 3"
    ),
    "bias_add(m(2,4), m(1,2))": "needs b to be 1 x 1, but it is 1 x 2",
    "bias_add(m(2,4), m(3,1))": "a 2 x 4 matrix among 3 channels",
    'batch_norm2d(m(2,4), m(2,1), m(2,1), m(2,1), m(2,1), "fit", 1, 1)': 'not "fit"',
    f"lstm(m(3,7), {STATE})": "steps of 3 features, which do not make up a 3 x 7 X",
    f"lstm(m(4,6), {STATE})": "needs out0 to be 4 x 2, but it is 3 x 2",
    "lstm(m(3,6), m(2,8), m(1,8), m(3,2), m(3,2), TRUE)": "but it is 2 x 8",
    f"lstm_backward(m(3,6), {STATE}, m(3,2), m(3,2))": "needs dout to be 3 x 4",
    f"lstm_backward(m(3,6), {STATE}, m(3,4), m(3,2), m(2,6))": "all three",
}


@pytest.mark.parametrize("call", MISTAKES)
def test_mistakes_are_named(ferry: Ferry, call: str) -> None:
    ones = (
        "m = function(int r, int c) return (matrix[double] M) { M = matrix(1, r, c) }"
    )
    results = "[a, b]" if call.startswith(("lstm", "batch")) else "a"
    assert MISTAKES[call] in ferry.fail(f"{ones}\n{results} = {call}")
