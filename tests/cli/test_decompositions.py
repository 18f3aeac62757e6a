"""Decompositions in scripts, against NumPy and SciPy. tests/matrix tries more shapes."""

import numpy as np
import pytest
import scipy.linalg
from harness import Ferry, Matrix, assert_close

RANDOM = np.random.default_rng(5)
SQUARE = RANDOM.normal(size=(6, 6))
TALL = RANDOM.normal(size=(9, 4))
GRAM = TALL.T @ TALL


def factors(ferry: Ferry, builtin: str, count: int, cells: Matrix) -> list[Matrix]:
    names = [f"F{i}" for i in range(count)]
    ferry.save("A", cells)
    ferry.run(
        f'[{", ".join(names)}] = {builtin}(read("A", format="csv"))\n'
        + "\n".join(f'write({name}, "{name}", format="csv")' for name in names)
    )
    return [ferry.load(name) for name in names]


def signs_of_largest(columns: Matrix) -> Matrix:
    rows = np.abs(columns).argmax(axis=0)
    return np.asarray(np.sign(columns[rows, np.arange(len(rows))]))


def test_eigen(ferry: Ferry) -> None:
    values, vectors = factors(ferry, "eigen", 2, GRAM)
    w, v = np.linalg.eigh(GRAM)
    assert_close(values, w[:, None])
    assert_close(vectors, v * signs_of_largest(v))

    values, _ = factors(ferry, "eigen", 2, SQUARE)
    assert_close(values, np.sort(np.linalg.eigvals(SQUARE).real)[:, None])


@pytest.mark.parametrize("cells", [TALL, TALL.T], ids=["tall", "wide"])
def test_svd(ferry: Ferry, cells: Matrix) -> None:
    left, values, right = factors(ferry, "svd", 3, cells)
    u, s, vt = np.linalg.svd(cells, full_matrices=False)
    assert_close(left, u * signs_of_largest(vt.T))
    assert_close(values, np.diag(s))
    assert_close(right, vt.T * signs_of_largest(vt.T))


def test_qr(ferry: Ferry) -> None:
    h, r = factors(ferry, "qr", 2, TALL)
    (packed, tau), _ = scipy.linalg.qr(TALL, mode="raw")
    assert_close(h, (np.tril(packed, -1) + np.eye(9, 4)) * tau)
    assert_close(r, np.triu(packed))


def test_qr_has_the_signs_of_systemds_where_lapack_differs(ferry: Ferry) -> None:
    h, r = factors(ferry, "qr", 2, np.array([[0.0, 1], [1, 0]]))
    assert_close(h, [[1, 0], [-1, 2]])
    assert_close(r, [[1, 0], [0, -1]])


def test_lu(ferry: Ferry) -> None:
    p, lower, upper = scipy.linalg.lu(SQUARE)
    assert_close(
        np.hstack(factors(ferry, "lu", 3, SQUARE)), np.hstack([p.T, lower, upper])
    )


@pytest.mark.parametrize(("precision", "error"), [("double", 1e-12), ("single", 1e-4)])
def test_single_results(ferry: Ferry, precision: str, error: float) -> None:
    ferry.flags = ("--precision", precision)
    wanted = {
        "cholesky(G)": np.linalg.cholesky(GRAM),
        "sqrtMatrixJava(G)": scipy.linalg.sqrtm(GRAM),
        "inv(A)": np.linalg.inv(SQUARE),
        "inverse(diag(seq(1, 99)))": np.diag(1 / np.arange(1, 100)),
        "inv(A * NaN)": SQUARE * np.nan,
        "det(A)": np.linalg.det(SQUARE),
        "det(matrix(seq(1, 9), 3, 3))": 0,
    }
    for expression, got in ferry.compute(
        list(wanted), {"A": SQUARE, "G": GRAM}
    ).items():
        np.testing.assert_allclose(
            got, wanted[expression], rtol=error, atol=error, err_msg=expression
        )


@pytest.mark.parametrize(("precision", "error"), [("double", 1e-10), ("single", 1e-3)])
def test_solve_fits_collinear_features(
    ferry: Ferry, precision: str, error: float
) -> None:
    ferry.flags = ("--precision", precision)
    x, y = np.hstack([TALL, TALL[:, :1] * [1024, 0]]), np.arange(9.0)[:, None]
    [fitted] = ferry.compute(
        ["X %*% solve(t(X) %*% X, t(X) %*% y)"], {"X": x, "y": y}
    ).values()
    wanted = TALL @ np.linalg.lstsq(TALL, y, rcond=None)[0]
    np.testing.assert_allclose(fitted, wanted, atol=error)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (
            "[w, V] = eigen(matrix(1, 2, 3))",
            "eigen() needs a square matrix, but got a 2 x 3",
        ),
        ("[U, S, V] = svd(matrix(NaN, 2, 3))", "NaN or infinite"),
        ("[P, L, U] = lu(matrix(1, 2, 2))", "singular"),
        ("X = solve(matrix(1, 2, 2), seq(1, 2))", "singular, and no solution fits"),
        ("X = solve(matrix(1, 2, 2), seq(1, 2) * 1e200)", "no solution fits"),
        ("X = solve(matrix(1, 2, 2), seq(1, 2) * 1e-200)", "no solution fits"),
        ("X = solve(matrix(1, 2, 2), matrix('1e9 1 1e9 2', 2, 2))", "no solution fits"),
        ("X = solve(matrix(0, 2, 2), seq(1, 2))", "singular"),
        ("X = inv(matrix(1, 2, 2))", "singular"),
        ("X = cholesky(matrix(-1, 2, 2))", "not positive definite"),
        ('X = sqrtMatrixJava(matrix("4 1 2 5", 2, 2))', "is not symmetric"),
    ],
)
def test_mistakes(ferry: Ferry, script: str, words: str) -> None:
    assert words in ferry.fail(script)
