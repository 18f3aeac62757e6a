"""Quantiles, moments, covariance and aggregate, against NumPy and SciPy."""

from collections.abc import Callable

import numpy as np
import pytest
import scipy.stats
from harness import Ferry, Matrix
from numpy.typing import ArrayLike

TOLERANCES = {"double": 1e-11, "single": 1e-6}


def check(
    ferry: Ferry, precision: str, cases: dict[str, ArrayLike], **inputs: Matrix
) -> None:
    ferry.flags = ("--precision", precision)
    tolerance = TOLERANCES[precision]
    for expression, cells in ferry.compute(list(cases), inputs).items():
        wanted = np.atleast_2d(cases[expression])
        assert cells.shape == wanted.shape, expression
        np.testing.assert_allclose(
            cells, wanted, tolerance, tolerance, err_msg=expression
        )


def middle_mean(values: Matrix) -> float:
    """With each value four times over, the quartiles fall between values."""
    return float(scipy.stats.trim_mean(np.repeat(values, 4), 0.25))


@pytest.mark.parametrize("precision", TOLERANCES)
@pytest.mark.parametrize("count", [3, 101, 20001])
def test_columns_with_and_without_weights(
    ferry: Ferry, count: int, precision: str
) -> None:
    random = np.random.default_rng(count)
    x, y = random.integers(-2000, 9000, (2, count)) / 8
    x[2::5] = 0
    weights = random.integers(0, 4, count)
    weights[0] += (
        3 - weights.sum() % 2
    )  # an odd total, of which no quantile is an average
    fractions = np.arange(9) / 8
    cases: dict[str, ArrayLike] = {}
    for w, repeats in {"": 1, ", W": weights}.items():
        xs, ys = np.repeat(x, repeats), np.repeat(y, repeats)
        quantiles = np.quantile(xs, fractions, method="inverted_cdf")
        low, high = np.ceil(np.array([1, 7]) / 8 * len(xs)).astype(int)
        cases |= {f"quantile(X{w}, {p})": q for p, q in zip(fractions, quantiles)}
        cases |= {f"moment(X{w}, {k})": scipy.stats.moment(xs, k) for k in (2, 3, 4)}
        cases |= {
            f"t(quantile(X{w}, seq(0, 8) / 8))": quantiles,
            f"median(X{w})": np.median(xs),
            f"interQuartileMean(X{w})": middle_mean(xs),
            f"t(interQuantile(X{w}, 0.125))": np.sort(xs)[low:high],
            f"centralMoment(X{w}, 0)": xs.mean(),
            f"cov(X, Y{w})": np.cov(xs, ys)[0, 1],
        }
    check(ferry, precision, cases, X=x[:, None], Y=y[:, None], W=weights[:, None])


def test_edges_as_systemds_has_them(ferry: Ferry) -> None:
    v = np.array([[5.0, 1, 4, 2, 8, 7]]).T
    cases: dict[str, ArrayLike] = {
        "median(V)": 4.5,
        "quantile(V, 0.25)": 3,
        "quantile(V, 0.8)": 7.5,
        "quantile(V, 0)": 1,
        "quantile(V, -1)": 1,
        "quantile(V, 1)": 8,
        't(quantile(V, matrix("0.25 0.5", 2, 1)))': [2, 4],
        'median(matrix("0 0 0 1 2 3", 6, 1))': 0,
        "median(V * 0)": 0,
        "interQuartileMean(V)": 4.5,
        "interQuartileMean(V[1, ])": 5,
        "interQuartileMean(V[1:2, ])": 3,
        "cov(V[1, ], V[2, ])": 0,
        "median(matrix(0, 0, 1))": 0,
        "interQuartileMean(matrix(0, 0, 1))": np.nan,
        "moment(matrix(0, 0, 1), 2)": np.nan,
    }
    check(ferry, "double", cases, V=v)


def test_nan_is_the_greatest_and_a_large_mean_does_no_harm(ferry: Ferry) -> None:
    cases: dict[str, ArrayLike] = {
        't(quantile(matrix("NaN 3 -1 2", 4, 1), seq(1, 4) / 4))': [-1, 2, 3, np.nan],
        'interQuartileMean(matrix("NaN 3 -Infinity 2", 4, 1))': 2.5,
        "moment(seq(1, 5) + 1e12, 2)": 2,
        "cov(seq(1, 5) + 1e12, 1e12 - seq(1, 5))": -2.5,
    }
    check(ferry, "double", cases)


# Each statistic of a group's rows, and what an empty group gets.
STATISTICS: dict[str, tuple[Callable[[Matrix], ArrayLike], float]] = {
    'fn="count"': (lambda rows: np.full(rows.shape[1], len(rows)), 0),
    'fn="sum"': (lambda rows: rows.sum(axis=0), 0),
    'fn="mean"': (lambda rows: rows.mean(axis=0), 0),
    'fn="variance"': (lambda rows: rows.var(axis=0, ddof=int(len(rows) > 1)), 0),
    'fn="centralmoment", order="3"': (lambda rows: scipy.stats.moment(rows, 3), np.nan),
    'fn="centralmoment", order=4': (lambda rows: scipy.stats.moment(rows, 4), np.nan),
    'fn="min"': (lambda rows: rows.min(axis=0), 0),
    'fn="max"': (lambda rows: rows.max(axis=0), 0),
}


def by_group(fn: str, x: Matrix, groups: Matrix, count: int) -> Matrix:
    statistic, of_nothing = STATISTICS[fn]
    result = np.full((count, x.shape[1]), float(of_nothing))
    for group in np.unique(groups[groups <= count]):
        result[group - 1] = statistic(x[groups == group])
    return result


@pytest.mark.filterwarnings("ignore:Precision loss")
@pytest.mark.parametrize("precision", TOLERANCES)
@pytest.mark.parametrize("density", [1, 0.05])
def test_aggregate(ferry: Ferry, density: float, precision: str) -> None:
    random = np.random.default_rng(3)
    x = random.integers(-20, 40, (400, 50)) / 4 * (random.random((400, 50)) < density)
    groups, weights = random.choice([1, 2, 4, 7], 400), random.integers(1, 4, 400)
    groups[17] = 5
    column = x[:, :1]
    cases: dict[str, ArrayLike] = {}
    for fn in STATISTICS:
        call = f"groups=G, {fn}"
        weighted = np.repeat(column, weights, axis=0), np.repeat(groups, weights)
        if "min" in fn or "max" in fn:
            weighted = column * weights[:, None], groups
        cases |= {
            f"aggregate(target=X, {call}, ngroups=9)": by_group(fn, x, groups, 9),
            f"aggregate(target=X, {call}, ngroups=4)": by_group(fn, x, groups, 4),
            f"aggregate(target=t(X[, 1]), {call})": by_group(fn, column, groups, 7),
            f"aggregate(target=X[, 1], {call}, weights=W)": by_group(fn, *weighted, 7),
        }
    check(ferry, precision, cases, X=x, G=groups[:, None], W=weights[:, None])


MISTAKES = {
    "median(t(V))": "needs target to be one column, but got a 1 x 3 matrix",
    "quantile(V)": "needs a value for 'p'",
    "quantile(V, 1.5)": "a fraction of at most 1, but got 1.5",
    "quantile(V, t(V))": "a number or one column, but got a 1 x 3 matrix",
    "quantile(V, 2, 0.5)": "needs weights to be one column, but got an int",
    "median(V, V / 2)": "row 1 has 0.5",
    "median(V, V * 2^52)": "at most 2^53 in all, but row 2",
    "interQuartileMean(V, 2 - V)": "row 3 has -1",
    "interQuantile(V, 0.75)": "from 0 to 0.5, but got 0.75",
    "moment(V, 5)": "an order of 2, 3 or 4, or 0 for the mean, not 5",
    "cov(V, seq(1, 4))": "a 3 x 1 matrix and a 4 x 1 matrix",
    'aggregate(target=V, groups=V - 1, fn="sum")': "but row 1 has 0",
    'aggregate(target=V, groups=V, fn="sum", ngroups=1e12)': "at most 2147483647 groups",
    'aggregate(target=V, groups=t(V), fn="sum")': "a cell for each row of a 3 x 1",
    'aggregate(target=V, groups=V, fn="median")': 'min or max, not "median"',
    'aggregate(target=V, groups=V, fn="centralmoment")': "an order of 2, 3 or 4",
}


@pytest.mark.parametrize("call", MISTAKES)
def test_mistakes(ferry: Ferry, call: str) -> None:
    assert MISTAKES[call] in ferry.fail(f"V = seq(1, 3); x = {call}")
