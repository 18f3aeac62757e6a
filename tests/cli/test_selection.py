"""removeEmpty, order, unique, countDistinct and table, against NumPy."""

import numpy as np
import pytest
from harness import Ferry, Matrix
from numpy.typing import ArrayLike

RANDOM = np.random.default_rng(7)
# Quarters, which floats hold exactly, and so few of them that there are many ties.
DENSE = RANDOM.integers(-6, 7, (300, 5)) / 4
DENSE[::7], DENSE[:, 3] = 0, 0
SPARSE = RANDOM.integers(-9, 10, (200, 90)) / 4 * (RANDOM.random((200, 90)) < 0.02)
ODD = np.array([[0, np.nan, -0.0, 1, -1, 0, np.nan, -0.0, np.inf, -np.inf]]).T

in_both_precisions = pytest.mark.parametrize("precision", ["double", "single"])


def check(ferry: Ferry, cases: dict[str, ArrayLike], **inputs: Matrix) -> None:
    for expression, cells in ferry.compute(list(cases), inputs).items():
        np.testing.assert_array_equal(
            cells, np.atleast_2d(cases[expression]), expression
        )
        assert cells.shape == np.atleast_2d(cases[expression]).shape, expression


def ranks(cells: Matrix, columns: list[int], sign: int = 1) -> Matrix:
    return np.lexsort([sign * cells[:, column - 1] for column in reversed(columns)])


@in_both_precisions
@pytest.mark.parametrize("x", [DENSE, SPARSE], ids=["dense", "sparse"])
def test_picking_rows_and_columns(ferry: Ferry, x: Matrix, precision: str) -> None:
    ferry.flags = ("--precision", precision)
    by_two = 'by=matrix("3 1", 2, 1)'
    cases = {
        'removeEmpty(target=X, margin="rows")': x[x.any(axis=1)],
        'removeEmpty(target=X, margin="cols")': x[:, x.any(axis=0)],
        'removeEmpty(target=X, margin="rows", select=X[, 1] <= 0)': x[x[:, 0] <= 0],
        'removeEmpty(target=X, margin="rows", select=t(X[, 1] - 1))': x[x[:, 0] != 1],
        'removeEmpty(target=X, margin="cols", select=X[2, ] <= 0)': x[:, x[1] <= 0],
        'removeEmpty(target=X * 0, margin="rows")': np.zeros((1, x.shape[1])),
        'removeEmpty(target=X * 0, margin="cols")': np.zeros((x.shape[0], 1)),
        'nrow(removeEmpty(target=X * 0, margin="rows", empty.return=FALSE))': 0,
        'ncol(removeEmpty(target=X * 0, margin="cols", empty.return=FALSE))': 0,
        "order(target=X)": x[ranks(x, [1])],
        "order(target=X, by=2, decreasing=TRUE)": x[ranks(x, [2], -1)],
        f"order(target=X, {by_two})": x[ranks(x, [3, 1])],
        f"t(order(target=X, {by_two}, decreasing=TRUE, index.return=TRUE))": (
            ranks(x, [3, 1], -1) + 1
        ),
        "t(order(target=X[, 2]))": np.sort(x[:, 1]),
        "nrow(order(target=matrix(0, 0, 3)))": 0,
    }
    check(ferry, cases, X=x)


def test_nan_and_negative_zero(ferry: Ferry) -> None:
    inf, nan = np.inf, np.nan
    cases: dict[str, ArrayLike] = {
        't(removeEmpty(target=V, margin="rows"))': [nan, 1, -1, nan, inf, -inf],
        "t(order(target=V, index.return=TRUE))": [10, 5, 1, 3, 6, 8, 4, 9, 2, 7],
        "t(order(target=V, index.return=TRUE, decreasing=TRUE))": [
            2,
            7,
            9,
            4,
            1,
            3,
            6,
            8,
            5,
            10,
        ],
        "t(1 / order(target=V))": [0, -1, -inf, -inf, inf, inf, 1, 0, nan, nan],
        "countDistinct(V)": 7,
    }
    check(ferry, cases, V=ODD)


def test_sorting_keys_of_every_size(ferry: Ferry) -> None:
    random = np.random.default_rng(1)
    wide = random.standard_normal(10000) * 10.0 ** random.integers(-300, 300, 10000)
    close = 1 + random.integers(0, 3000, 10000) * 2.0**-52
    v = np.concatenate([wide, close])
    cases: dict[str, ArrayLike] = {
        "order(target=V, index.return=TRUE)": np.argsort(v, kind="stable")[:, None] + 1,
        "order(target=V, decreasing=TRUE)": -np.sort(-v)[:, None],
    }
    check(ferry, cases, V=v[:, None])


@in_both_precisions
@pytest.mark.parametrize("x", [DENSE, SPARSE], ids=["dense", "sparse"])
def test_distinct_values(ferry: Ferry, x: Matrix, precision: str) -> None:
    ferry.flags = ("--precision", precision)
    x = x + 0.0  # turns -0 into 0
    per_row, per_col = ([len(set(line)) for line in lines] for lines in (x, x.T))
    cases = {
        "t(order(target=unique(X)))": np.unique(x),
        "countDistinct(X)": len(np.unique(x)),
        "t(rowCountDistinct(X))": per_row,
        'countDistinct(X, dir="c")': per_col,
        "colCountDistinct(X)": per_col,
        "nrow(unique(matrix(0, 0, 1))) + countDistinct(matrix(0, 3, 0))": 0,
    }
    check(ferry, cases, X=x)
    listed = ferry.compute(['unique(X, dir="r")', 't(unique(X, dir="c"))'], {"X": x})
    for lines, got in zip((x, x.T), listed.values()):
        assert got.shape == (len(lines), max(len(set(line)) for line in lines))
        for line, values in zip(lines, got):
            distinct = np.unique(line)
            assert sorted(values[: len(distinct)]) == list(distinct)
            assert not values[len(distinct) :].any()


# What SystemDS 3.4 gives for each: the sum of the cells, each weighted by its place as below.
# The longer ones make trees of the hash table's bins, and split them.
ORDERS = {
    "unique(i[1:13, ])": 471281,
    "unique(i[1:700, ])": 1225523444,
    "unique(i)": 9004264994116,
    "unique(q[1:5000, ] %% 5000 - 2500)": -141688619,
    "unique(q[1:5000, ] / 4)": 3074276906976.5,
    'unique(matrix(q %% 700, 100, 600), dir="r")': 70697177654,
    'unique(matrix(q %% 700, 100, 600), dir="c")': 97821727752,
    'unique(matrix((q %% 700) * (q %% 9 == 0), 6000, 10), dir="r")': 11405369751,
    "unique(matrix((q %% 700) * (q %% 9 == 0), 6000, 10))": 1221520725,
}


def test_unique_keeps_the_order_of_systemds(ferry: Ferry) -> None:
    script = """
        digest = function(matrix[double] U) return (double d) {
            d = sum(matrix(U, length(U), 1) * ((seq(1, length(U)) * 7919) %% 10007))
        }
        i = seq(1, 60000); q = (i * i * 31 + i * 7) %% 1000003
    """
    printed = ferry.run(script + "\n".join(f"print(digest({u}))" for u in ORDERS))
    assert dict(zip(ORDERS, map(float, printed.split()))) == ORDERS


@in_both_precisions
def test_tables(ferry: Ferry, precision: str) -> None:
    ferry.flags = ("--precision", precision)
    y = np.array([2, 1, 4, 2, np.nan])
    one_hot = y[:, None] == np.arange(1, 7)
    cases = {
        "table(seq(1, 5), Y)": one_hot[:, :4],
        "table(Y, seq(1, 5), 0.5)": one_hot[:, :4].T / 2,
        "table(seq(1, 5), Y, seq(1, 5))": one_hot[:4, :4] * [[1], [2], [3], [4]],
        "table(seq(1, 5), Y, 3, cols=6)": one_hot[:3],
        "table(seq(1, 5), Y, rows=5, cols=2)": one_hot[:, :2],
        "table(seq(1, 5), Y, 1, 5, 6, FALSE)": one_hot,
        "table(2, Y, Y)": [[0, 0, 0, 0], [1, 4, 0, 4]],
        "table(seq(1, 2), seq(2, 1)) %*% Y[4:5]": [[np.nan], [2]],
        "t(Y[4:5]) %*% table(seq(1, 2), seq(2, 1))": [np.nan, 2],
        "t(ctable(seq(1, 40000) %% 3 + 1, 1))": [13333, 13334, 13333],
    }
    check(ferry, cases, Y=y[:, None])


def test_a_huge_sparse_matrix_stays_sparse(ferry: Ferry) -> None:
    script = """
        n = 200000; i = seq(1, 1000); X = table(i * 200, n + 1 - i * 3, i, n, n)
        R = removeEmpty(target=X, margin="rows"); C = removeEmpty(target=X, margin="cols")
        S = order(target=X, by=n - 2, decreasing=TRUE)
        A = aggregate(target=X, groups=ceil(seq(1, n) / 2), fn="mean", ngroups=n / 2)
        print(nrow(R) + " " + ncol(C) + " " + as.scalar(S[1, n - 2]) + " " + sum(S))
        print(countDistinct(X) + " " + sum(unique(X, dir="c")) + " " + sum(A))
    """
    printed, report = ferry.report("-s", script)
    expected = [1000, 1000, 1, 500500, 1001, 500500, 250250]
    assert [float(word) for word in printed.split()] == expected
    assert report["sparse_to_dense_bytes"] < 16 << 20


def test_rows_move_under_a_host_budget(ferry: Ferry) -> None:
    script = """
        n = 20011; key = (seq(1, n) * 7919) %% n; X = key %*% t(seq(1, 25))
        print(sum(order(target=X) != seq(0, n - 1) %*% t(seq(1, 25))))
        print(sum(removeEmpty(target=X, margin="rows", select=key < 100)))
    """
    printed = ferry.run(script, "--host-memory", "1M")
    assert [float(word) for word in printed.split()] == [0, 4950 * 325]


MISTAKES = {
    'removeEmpty(target=X, margin="row")': '"rows" or "cols", not "row"',
    'removeEmpty(target=X, margin="rows", select=X)': "a vector with a cell for each row",
    'removeEmpty(target=X, margin="rows", select=X[1, ])': "but got a 1 x 2 matrix",
    'removeEmpty(target=X, margin="cols", select=X[, 1])': "cannot select column 3 of 2",
    "order(target=X, by=3)": "cannot sort a 3 x 2 matrix by column 3",
    "order(target=X, by=seq(0, 1))": "by column 0",
    "order(target=X, by=X)": "or a vector of them, but got a 3 x 2 matrix",
    'unique(X, dir="rows")': 'dir to be "r", "c" or "rc", not "rows"',
    "table(X, X, odim1=1, rows=1, cols=1)": "given a size twice",
    "table(X, X, X, 2)": "expected an int, but got a 3 x 2 matrix",
}


@pytest.mark.parametrize("call", MISTAKES)
def test_mistakes(ferry: Ferry, call: str) -> None:
    assert MISTAKES[call] in ferry.fail(f"X = matrix(1, 3, 2); Y = {call}")
