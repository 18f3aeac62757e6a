"""Where operations on cells run, and what they make of scalars and of mistakes."""

import numpy as np
import pytest
from harness import Ferry

UNARY = (
    "exp log abs sqrt round floor ceil sign sin cos tan asin acos atan sinh cosh tanh"
)
BINARY = "+ - * / %% %/% ^ == != < <= > >= & |"
TOTALS = ["sum", "mean", "min", "max", "var", "sd", "prod"]
MARGINS = ["Sums", "Means", "Mins", "Maxs", "Vars", "Sds", "Prods"]

ON_DEVICE = [
    *(f"Y = {name}(X)" for name in UNARY.split()),
    *(f"Y = X {op} X[1, ] {op} 2" for op in BINARY.split()),
    *(f"s = {name}(X)" for name in TOTALS),
    *(f"Y = {side}{name}(X)" for side in ["row", "col"] for name in MARGINS),
    *(f"Y = cum{name}(X)" for name in ["sum", "prod", "min", "max"]),
    "Y = cumsumprod(X[, 1:2]); Y = rowcumsum(X)",
    "s = sum(X ^ 2) + sum(X * X) + mean(X, X) + trace(X[1:ncol(X), ])",
    "Y = t(X) %*% X; Y = X %*% Y; Y = t(X) %*% (X %*% t(X[1, ]))",
    "Y = t(X); Y = rev(X); Y = upper.tri(target=X, values=TRUE)",
    "Y = matrix(X, ncol(X), nrow(X)); Y = matrix(X, ncol(X), nrow(X), byrow=FALSE)",
    "Y = cbind(X, X, X); Y = rbind(X, X)",
    "Y = X[i:99, 2:9]; s = as.scalar(X[i, i])",
    "Y = X; Y[i, 3] = s; Y[2:4, 3:9] = X[5:7, 1:7]; Y[, i] = X[, 9]",
    "Y = matrix(0, nrow(X), ncol(X)); Y[i, i] = 1; Y[i, ] += X[1, ]",
    "Y = ifelse(X > 0.5, X, 0); Y = xor(!X, X); Y = min(X, 0.5); Y = max(X, -X)",
    "Y = replace(target=X, pattern=NaN, replacement=0); Y = is.na(X); Y = bitwAnd(X, 1)",
    "b = contains(target=X, pattern=2); b = contains(target=X, pattern=X[i, ])",
    "Y = rowIndexMax(X); Y = rowIndexMin(X)",
    'Y = outer(seq(1, nrow(X)), t(seq(1, ncol(X))), "==")',
    "Y = 1 / (1 + exp(-X)); Y = exp(X - rowMaxs(X)); X = Y / rowSums(Y)",
]


def test_a_loop_stays_on_the_device(ferry: Ferry, device: str) -> None:
    cells = np.random.default_rng(1).uniform(size=(1000, 20))
    ferry.save("X.csv", cells)
    script = 'X = read("X.csv")\nfor (i in 1:2) {\n' + "\n".join(ON_DEVICE) + "\n}"
    _, report = ferry.report("--device", device, "-gpu", "force", "-s", script)
    assert report["host_ops"] == 0
    assert report["device_ops"] > 2 * len(ON_DEVICE)
    # X goes there once. Only scalars come back: far less than one of its columns.
    assert report["bytes_to_device"] == cells.nbytes
    assert report["bytes_to_host"] < 500


def test_a_sparse_loop_stays_on_the_device(ferry: Ferry, device: str) -> None:
    """The gradients of a matrix factorisation, whose residuals are sparse."""
    script = """
        W = table(seq(1, 600) %% 200 + 1, seq(1, 600) %% 97 + 1)
        U = matrix(0.1, nrow(W), 2); V = matrix(0.2, ncol(W), 2)
        for (i in 1:$1) {
            R = W * (U %*% t(V) - 1)
            U = U - 0.01 * R %*% V; V = V - 0.01 * t(R) %*% U
            Y = t(R); Y = colSums(R); Y = R + 1; Y = cumsum(R)
        }
    """
    once, often = (
        ferry.report("--device", device, "-gpu", "force", "-s", script, "-args", n)[1]
        for n in ["1", "4"]
    )
    assert often["device_ops"] > once["device_ops"]
    assert often["host_ops"] == once["host_ops"]
    assert often["csr_to_csc"] == 1
    assert often["bytes_to_host"] - once["bytes_to_host"] < 100


NEW_PATTERNS = [
    "Y = t(A) %*% A; Y = A %*% t(B); Y = t(D) %*% D; Y = D %*% A",
    "Y = A + B; Y = A * B; Y = A > B; Y = max(A, B); s = sum(A * B)",
    "Y = A[i:999, 2:99]; Y = A[i, ]; Y = A[, i]; Y = matrix(A, ncol(A), nrow(A))",
    "Y = cbind(A, B); Y = rbind(A, B); Y = cbind(A, rowSums(B))",
    "Y = rowIndexMax(A); Y = rowIndexMin(B)",
    "Y = rev(A); Y = lower.tri(target=D, values=TRUE); Y = diag(D); T = t(A); Y = t(T)",
]


def test_new_patterns_leave_values_on_the_device(ferry: Ferry, device: str) -> None:
    script = """
        P = rand(rows=1000, cols=100, sparsity=0.02, seed=1)
        Q = rand(rows=1000, cols=100, sparsity=0.02, seed=2)
        for (i in 1:$1) {
            A = P * i; B = Q / i; D = diag(rowSums(A))
    """
    script += "\n".join(NEW_PATTERNS) + "\n}"
    once, twice = (
        ferry.report("--device", device, "-gpu", "force", "-s", script, "-args", n)[1]
        for n in ["1", "2"]
    )
    assert twice["device_ops"] - once["device_ops"] > 20
    assert twice["host_ops"] == once["host_ops"]
    # A few counts come back. The values of A alone have 16,000 bytes.
    assert twice["bytes_to_host"] < 400


def test_a_huge_sparse_matrix_stays_sparse(ferry: Ferry) -> None:
    script = """
        n = 200000
        S = table(seq(1, 3), seq(3, 1), matrix("2 1 5", 3, 1), n, n); S[2, 2] = NaN
        R = replace(target=S, pattern=NaN, replacement=3)
        V = rev(R)
        print(sum(V[n, ]) + " " + prod(R) + " " + sum(rowProds(R)) + " " + sum(isInf(S)))
        print(sum(lower.tri(target=R, values=TRUE)) + " " + sum(bitwAnd(R, 1)))
        print(contains(target=S, pattern=NaN) + " " + contains(target=S, pattern=0))
        print(contains(target=S, pattern=S[2, ]) + " " + contains(target=S, pattern=R[2, ]))
    """
    assert ferry.run(script).splitlines() == [
        "2.0 0.0 0.0 0.0",
        "5.0 2.0",
        "TRUE TRUE",
        "TRUE FALSE",
    ]


def test_bits_of_scalars(ferry: Ferry) -> None:
    """As SystemDS prints them."""
    expected = {
        "bitwAnd(6, 3)": "2",
        "bitwAnd(6.5, 3)": "2.0",
        "bitwOr(4294967301, 2)": "7",
        "bitwShiftL(1, 40)": "256",
        "bitwShiftR(-8, 1)": "-4",
    }
    printed = ferry.run("\n".join(f"print({call})" for call in expected))
    assert printed.split() == list(expected.values())


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            "cumsumprod(X)",
            "needs two columns, of terms and of weights, but got a 2 x 3",
        ),
        ("mean(X, t(X))", "a weight for each cell, but got a 2 x 3 matrix and a 3 x 2"),
        ("contains(target=X, pattern=X)", "a number or a whole row, but got a 2 x 3"),
        ("bitwOr(X, t(X))", "a 2 x 3 matrix and a 3 x 2 matrix"),
    ],
)
def test_wrong_shapes_are_named(ferry: Ferry, call: str, words: str) -> None:
    assert words in ferry.fail(f"X = matrix(1, 2, 3); y = {call}")
