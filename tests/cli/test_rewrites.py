"""Each rewrite happens, and leaves its result unchanged."""

import numpy as np
import pytest
from harness import Ferry, Matrix, assert_close

random = np.random.default_rng(2)
X, Y, V = (
    random.normal(size=(40, 6)),
    random.normal(size=(40, 6)),
    random.normal(size=(6, 3)),
)

# An expression, its value, and the operations that -stats must name for it.
REWRITES = [
    ("t(X) %*% Y", X.T @ Y, {"t(X)%*%Y"}),
    ("X %*% t(Y)", X @ Y.T, {"X%*%t(Y)"}),
    ("t(V) %*% t(X)", V.T @ X.T, {"t(X)%*%t(Y)"}),
    ("t(t(X) %*% Y)", Y.T @ X, {"t(t(X)%*%Y)"}),
    ("t(X %*% t(Y))", Y @ X.T, {"t(X%*%t(Y))"}),
    ("t(t(V) %*% t(X))", X @ V, {"t(t(X)%*%t(Y))"}),
    ("t(t(X)) %*% V", X @ V, {"%*%"}),
    ("t(t(X))", X, {"t(t(X))"}),
    ("t(t(t(X)))", X.T, {"t(t(X))", "t"}),
    ("sum(t(X))", X.sum(), {"sum"}),
    ("sum(t(t(X)))", X.sum(), {"sum", "t(t(X))"}),
    ("sum(t(X) ^ 2)", (X**2).sum(), {"sum(X^2)"}),
    ("sd(t(X))", X.std(ddof=1), {"sd"}),
    ("max(t(X))", X.max(), {"max", "t(t(X))"}),
    ("max(t(X), 0)", np.maximum(X.T, 0), {"max", "t"}),
    ("nrow(t(X))", 6, {"ncol", "t(t(X))"}),
    ("rowSums(t(X))", X.T.sum(axis=1, keepdims=True), {"colSums", "t"}),
    ("colMaxs(t(X))", X.max(axis=1), {"rowMaxs", "t"}),
    ("colSums(t(X) ^ 2)", (X**2).sum(axis=1), {"rowSums(X^2)", "t"}),
    ("t(X) %*% X", X.T @ X, {"t(X)%*%X"}),
    ("t(X) %*% (X %*% V)", X.T @ X @ V, {"t(X)%*%(X%*%V)"}),
    ("t(X) %*% (Y %*% V)", X.T @ Y @ V, {"t(X)%*%Y", "%*%"}),
    ("X %*% t(Y) %*% X %*% V", X @ Y.T @ X @ V, {"A%*%B%*%C"}),
    ("t(V) %*% t(X) %*% (Y %*% V)", V.T @ X.T @ Y @ V, {"A%*%B%*%C", "%*%"}),
    ("-t(X) %*% Y %*% V", -X.T @ Y @ V, {"t(X)%*%Y", "0-X", "%*%"}),
    (
        "X" + " %*% V %*% t(V)" * 10,
        X @ np.linalg.matrix_power(V @ V.T, 10),
        {"A%*%B%*%C"},
    ),
    ("-t(X) %*% Y", -X.T @ Y, {"t(X)%*%Y", "0-X"}),
    ("-t(X) %*% (X %*% V)", -X.T @ X @ V, {"t(X)%*%(X%*%V)", "0-X"}),
    ("sum(X * Y)", (X * Y).sum(), {"sum(A*B)"}),
    ("sum(X * Y[, 1])", (X * Y[:, :1]).sum(), {"sum(A*B)", "X[...]"}),
    ("sum(3 * X)", 3 * X.sum(), {"sum(A*B)"}),
    ("sum(X ^ 2)", (X**2).sum(), {"sum(X^2)"}),
    ("sum(X ^ 3)", (X**3).sum(), {"sum", "^"}),
    ("rowSums(X ^ 2.0)", (X**2).sum(axis=1, keepdims=True), {"rowSums(X^2)"}),
    ("colSums(X ^ 2)", (X**2).sum(axis=0), {"colSums(X^2)"}),
    ("as.scalar(X[4, 2])", X[3, 1], {"as.scalar(X[i,j])"}),
]
EXPRESSIONS = [expression for expression, _, _ in REWRITES]


@pytest.fixture(scope="module")
def results(ferry_anywhere: Ferry) -> dict[str, Matrix]:
    return ferry_anywhere.compute(EXPRESSIONS, {"X": X, "Y": Y, "V": V})


@pytest.mark.parametrize(
    ("expression", "value"), [r[:2] for r in REWRITES], ids=EXPRESSIONS
)
def test_result_is_unchanged(
    results: dict[str, Matrix], expression: str, value: Matrix
) -> None:
    assert_close(results[expression], value)


@pytest.mark.parametrize(
    ("expression", "operations"), [r[::2] for r in REWRITES], ids=EXPRESSIONS
)
def test_rewrite_happens(ferry: Ferry, expression: str, operations: set[str]) -> None:
    script = f"X = matrix(1, 40, 6); Y = X; V = matrix(1, 6, 3); result = {expression}"
    listed = [
        line
        for line in ferry.run(script, "-stats").splitlines()
        if line.startswith("  ")
    ]
    assert {line.split()[0] for line in listed} == operations | {"matrix"}


def test_a_hoisted_negation_keeps_zero_positive(ferry: Ferry) -> None:
    script = 'X = matrix("1 -1", 2, 1); print(as.scalar(-t(X) %*% abs(X)))'
    assert ferry.run(script) == "0.0\n"


def test_an_inverted_comparison_is_false_of_nan(ferry: Ferry) -> None:
    x = np.array([[0, 1, 2, np.nan]])
    expected = {"<": x >= 1, "<=": x > 1, ">": x <= 1, ">=": x < 1, "==": x != 1}
    kept = {"(X < 1) == FALSE": ~(x < 1), "!(X < 1)": ~(x < 1)}
    cases = {f"(X {op} 1) == 0": cells for op, cells in expected.items()} | kept
    results = ferry.compute([*cases], {"X": x})
    assert_close(np.vstack([*results.values()]), np.vstack([*cases.values()]))


def test_a_variable_is_handed_over_only_at_its_last_use(ferry: Ferry) -> None:
    script = """
        pair = function(matrix[double] A) return (matrix[double] B, double c) { B = A + 1; c = 7 }
        X = matrix("1 2", 2, 1)
        X = X[nrow(X), ] + sum(X)
        Y = matrix(0, 6, 1)
        [Y[nrow(X) + 1, ], X] = pair(X)
        print(sum(Y[2, ]) + " " + X)
    """
    assert ferry.run(script) == "6.0 7\n"
