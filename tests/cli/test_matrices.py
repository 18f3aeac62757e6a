"""Matrix operators and builtins against NumPy, on the host and on a device."""

import numpy as np
import pytest
from harness import Ferry, Matrix, assert_close

random = np.random.default_rng(1)
A = random.normal(size=(7, 5))
B = random.normal(size=(7, 5))
U = random.uniform(0.1, 0.9, size=(7, 5))
S = random.normal(size=(5, 5))
K = random.integers(-2, 3, size=(7, 5)).astype(float)
WHOLE = K.astype(int)
col, row = B[:, :1], B[:1]
INPUTS = {"A": A, "B": B, "U": U, "S": S, "K": K, "col": col, "row": row}

EXPECTED = {
    # Operators
    "A + B": A + B,
    "A - col": A - col,
    "A * row": A * row,
    "A / B[1, 1]": A / B[0, 0],
    "2 / U": 2 / U,
    "U ^ A": U**A,
    "-A": -A,
    "A %% 0.3": np.fmod(A, 0.3),
    "A %/% 0.3": np.trunc(A / 0.3),
    "(K == 0) + 2 * (K != 1) + 4 * (K < 0)": (K == 0) + 2 * (K != 1) + 4 * (K < 0),
    "(K <= 0) + 2 * (1 > K) + 4 * (K >= 2)": 3 * (K <= 0) + 4 * (K >= 2),
    "K & A > 0 | !K": (K != 0) & (A > 0) | (K == 0),
    "xor(K, A > 0)": (K != 0) ^ (A > 0),
    "min(A, 0.5, B)": np.minimum(np.minimum(A, 0.5), B),
    "pmax(0, A)": np.maximum(0, A),
    'ppred(A, B, "<")': A < B,
    'outer(col, row, "-")': col - row,
    'outer(col, col ^ 0 %*% row, "-")': col - row,
    "ifelse(K, A, 9)": np.where(K, A, 9),
    "ifelse(FALSE, A, 9)": np.full_like(A, 9),
    # Functions of each cell
    **{
        f"{name}(A)": getattr(np, name)(A)
        for name in ["abs", "sign", "floor", "ceil", "exp"]
    },
    **{f"{name}(A)": getattr(np, name)(A) for name in ["sin", "cos", "tan"]},
    **{f"{name}h(A)": getattr(np, name + "h")(A) for name in ["sin", "cos", "tan"]},
    **{f"a{name}(U)": getattr(np, "arc" + name)(U) for name in ["sin", "cos", "tan"]},
    "round(K / 2)": np.floor(K / 2 + 0.5),
    "sqrt(U)": np.sqrt(U),
    "log(U)": np.log(U),
    "log(U, 2)": np.log2(U),
    "log(U, U + 1)": np.log(U) / np.log(U + 1),
    **{f"{name}(K / K)": K == 0 for name in ["is.nan", "isNaN", "is.na", "isNA"]},
    **{f"{name}(A / K)": K == 0 for name in ["is.infinite", "isInf"]},
    "bitwAnd(K, 9 * A)": WHOLE & (9 * A).astype(int),
    "bitwOr(K, 4)": WHOLE | 4,
    "bitwXor(5, K)": 5 ^ WHOLE,
    "bitwShiftL(K, 3)": WHOLE << 3,
    "bitwShiftR(K, 1)": WHOLE >> 1,
    "replace(target=K, pattern=0, replacement=7)": np.where(K == 0, 7, K),
    "replace(target=K / K, pattern=NaN, replacement=0)": K != 0,
    "replace(target=1 / K, pattern=1 / 0, replacement=0)": 1 / np.where(K, K, np.inf),
    # Aggregates
    **{f"{name}(A)": getattr(np, name)(A) for name in ["sum", "mean", "min", "max"]},
    **{
        f"{side}{name}s(A)": getattr(np, name.lower())(A, axis=axis, keepdims=True)
        for side, axis in [("row", 1), ("col", 0)]
        for name in ["Sum", "Mean", "Min", "Max"]
    },
    "prod(A)": A.prod(),
    "rowProds(K)": K.prod(axis=1, keepdims=True),
    "colProds(A)": A.prod(axis=0),
    "mean(A, U)": np.average(A, weights=U),
    "contains(target=K, pattern=2)": True,
    "contains(target=K, pattern=NaN)": False,
    "contains(target=B, pattern=row)": True,
    "contains(target=A, pattern=row)": False,
    "var(A)": A.var(ddof=1),
    "sd(A)": A.std(ddof=1),
    "rowVars(A)": A.var(axis=1, ddof=1, keepdims=True),
    "colVars(A)": A.var(axis=0, ddof=1),
    "rowSds(A)": A.std(axis=1, ddof=1, keepdims=True),
    "colSds(A)": A.std(axis=0, ddof=1),
    "rowIndexMax(K)": 5 - K[:, ::-1].argmax(axis=1)[:, None],
    "rowIndexMin(K)": 5 - K[:, ::-1].argmin(axis=1)[:, None],
    # Running aggregates
    "cumsum(A)": A.cumsum(axis=0),
    "rowcumsum(A)": A.cumsum(axis=1),
    "cumprod(A)": A.cumprod(axis=0),
    "cummin(A)": np.minimum.accumulate(A),
    "cummax(A)": np.maximum.accumulate(A),
    "cumsumprod(cbind(col, U[, 1]))": np.linalg.solve(
        np.eye(7) - np.diag(U[1:, 0], -1), col
    ),
    # Linear algebra
    "rev(A)": A[::-1],
    "lower.tri(target=A, values=TRUE)": np.tril(A, -1),
    "lower.tri(target=K, diag=TRUE)": np.tri(7, 5),
    "upper.tri(target=A, diag=TRUE, values=TRUE)": np.triu(A),
    "upper.tri(target=K)": 1 - np.tri(7, 5),
    "A %*% S": A @ S,
    "t(A)": A.T,
    "diag(S)": np.diag(S)[:, None],
    "diag(col)": np.diagflat(col),
    "solve(S, t(row))": np.linalg.solve(S, row.T),
    "solve(A, col)": np.linalg.lstsq(A, col, rcond=None)[0],
    # Making and joining
    "matrix(1.5, cols=3, rows=2)": np.full((2, 3), 1.5),
    'matrix(" 1 -2.5\n3e2 NaN ", 2, 2)': [[1, -2.5], [300, np.nan]],
    "matrix(A, 5, 7)": A.reshape(5, 7),
    "matrix(A, rows=5, cols=7, byrow=FALSE)": A.reshape(5, 7, order="F"),
    "seq(1, 3)": [[1], [2], [3]],
    "seq(2, 1)": [[2], [1]],
    "seq(2, 7, 5)": [[2], [7]],
    "seq(-2, -7, -5)": [[-2], [-7]],
    "seq(1, 2, 0.3)": [[1], [1.3], [1.6], [1.9]],
    "cbind(A, col, B)": np.hstack([A, col, B]),
    "rbind(row, A, row, S, B)": np.vstack([row, A, row, S, B]),
    "rbind(matrix(0, 0, 5), A)": A,
    "append(A, B)": np.hstack([A, B]),
    # Indexing
    "A[2, 3]": A[1, 2],
    "A[2.9]": A[1],
    "A[, 4]": A[:, 3:4],
    "A[2:nrow(A)-1, 3:5]": A[1:6, 2:5],
    "A[, ]": A,
}


@pytest.fixture(scope="module")
def results(ferry_anywhere: Ferry) -> dict[str, Matrix]:
    return ferry_anywhere.compute(list(EXPECTED), INPUTS)


@pytest.mark.parametrize("expression", EXPECTED)
def test_matches_numpy(results: dict[str, Matrix], expression: str) -> None:
    assert_close(results[expression], EXPECTED[expression])


def test_left_indexing(ferry_anywhere: Ferry) -> None:
    ferry_anywhere.save("A.csv", A)
    ferry_anywhere.run("""
        A = read("A.csv")
        A[2, 3] = 9
        A[1, ] = A[7, ]
        A[2:7, ] = A[1:6, ]
        A[, 5] += A[, 1]
        A[3:4, 1:2] = matrix("1 2 3 4", 2, 2)
        write(A, "out.csv", format="csv")
    """)
    expected = A.copy()
    expected[1, 2] = 9
    expected[0] = expected[6]
    expected[1:7] = expected[0:6].copy()
    expected[:, 4] += expected[:, 0]
    expected[2:4, 0:2] = [[1, 2], [3, 4]]
    assert_close(ferry_anywhere.load("out.csv"), expected)


@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        ("X", "0.000 -0.000 0.500\nNaN -Infinity 2.500\n"),
        ("toString(X, decimal=0)", "0 -0 0\nNaN -Infinity 2\n"),
        ('toString(X, rows=9, cols=1, linesep=";")', "0.000;NaN;"),
        (
            'toString(target=X, rows=1, sep=", ", decimal=5)',
            "0.00000, -0.00001, 0.50000\n",
        ),
        ("toString(X[1, ], sparse=TRUE)", "1 2 -0.000\n1 3 0.500\n"),
        ("toString(matrix(0, 0, 3))", ""),
        ("toString(matrix(1, 101, 1), decimal=0)", "1\n" * 100),
    ],
    ids=["print", "decimal", "linesep", "sep", "sparse", "empty", "window"],
)
def test_printing(ferry: Ferry, expression: str, printed: str) -> None:
    script = (
        f'X = matrix("-0.0 -1e-5 0.5 NaN -Infinity 2.5", 2, 3); print({expression})'
    )
    assert ferry.run(script) == printed + "\n"
