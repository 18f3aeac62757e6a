"""Products under a sparse mask are computed only at its entries, with the same result."""

import numpy as np
import pytest
from harness import SYSTEMDS_SCRIPTS, Ferry, Matrix, assert_close

random = np.random.default_rng(5)
X = random.normal(size=(60, 45)) * (random.random((60, 45)) < 0.1)
Y = random.normal(size=(60, 45)) * (random.random((60, 45)) < 0.1)
U, V, D = random.normal(size=(60, 6)), random.normal(size=(45, 6)), X + 1
N, E = U.copy(), V.copy()
N[3, 2], E[7, 1] = np.nan, np.inf
P, W = U @ V.T, X != 0
A, B = abs(U), abs(V.T)

# Those that never need all of the product.
SAMPLED = {
    "X * (U %*% t(V))": X * P,
    "(U %*% H) * X": X * P,
    "t(V %*% t(U)) * X": X * P,
    "a * (X * (a * (t(t(U)) %*% H)))": 4 * X * P,
    "(X != 0) * (U %*% t(V) - X)": W * (P - X),
    "a * (X > 0) * abs(Y - U %*% t(V))": 2 * (X > 0) * abs(Y - P),
    "X * (U %*% H + U %*% t(V) * Y)": X * (P + P * Y),
    "sum((X != 0) * (U %*% t(V) - X) ^ 2)": (W * (P - X) ** 2).sum(),
    "sum((X * (U %*% H)) ^ 2)": ((X * P) ** 2).sum(),
    "((X != 0) * (U %*% t(V) - X)) %*% V": (W * (P - X)) @ V,
    "t(t(U) %*% ((X != 0) * (U %*% t(V) - X)))": (W * (P - X)).T @ U,
    "(X * (U %*% t(V))) %*% V": (X * P) @ V,
    "(X * (U %*% t(V))) %*% t(H)": (X * P) @ V,
    "t(X * (U %*% t(V))) %*% U": (X * P).T @ U,
    "t(t(U) %*% ((X + Y) * (U %*% t(V))))": ((X + Y) * P).T @ U,
    "t(U) %*% (X * (U %*% t(V)))": U.T @ (X * P),
    "X / (A %*% B + a)": X / (A @ B + 2),
    "sum(X * log(1e-8 + A %*% B))": (X * np.log(1e-8 + A @ B)).sum(),
    "sum(U %*% H) - 2 * sum(U %*% t(V))": -P.sum(),
}
with np.errstate(invalid="ignore"):
    WHOLE = {
        "D * (U %*% t(V))": D * P,
        "a * (U %*% t(V))": 2 * P,
        "(U %*% t(V)) * X[, 1]": P * X[:, :1],
        "X * (U %*% t(V[1, ]))": X * P[:, :1],
        "X * (U %*% t(V) + 1)": X * (P + 1),
        "X * log(abs(U %*% t(V)))": X * np.log(abs(P)),
        "X * (1 / (U %*% t(V)))": X / P,
        "X * log(U %*% H + 1)": X * np.log(P + 1),
        "X / (A %*% B + 0)": X / (A @ B),
        "X / (A %*% B + X)": X / (A @ B + X),
        "(X + 1) / (A %*% B + a)": D / (A @ B + 2),
        "(X == 0) * (U %*% t(V))": ~W * P,
        "X * sum(D * (U %*% t(V)))": X * (D * P).sum(),
        "X * sum(D * log(A %*% B + 1))": X * (D * np.log(A @ B + 1)).sum(),
        "X * sum(U %*% t(V) - D)": X * (P - D).sum(),
        "X * sum((U %*% t(V) - D) ^ 2)": X * ((P - D) ** 2).sum(),
        "X * rowSums(D * (U %*% t(V)))": X * (D * P).sum(axis=1, keepdims=True),
        "X + X * (U %*% H) + U %*% H": X + X * P + P,
        "(D * (U %*% t(V))) %*% V": (D * P) @ V,
        "(a * (U %*% t(V))) %*% V": 2 * P @ V,
        "t(t(U) %*% (D * (U %*% t(V))))": (D * P).T @ U,
        "t(U) %*% (D * (U %*% t(V)))": U.T @ (D * P),
        # Zero times NaN or infinity is still NaN.
        "X * (N %*% t(V))": X * (N @ V.T),
        "X * (U %*% t(E))": X * (U @ E.T),
        "(X * (N %*% t(V))) %*% V": (X * (N @ V.T)) @ V,
        "t(X * (U %*% t(E))) %*% U": (X * (U @ E.T)).T @ U,
        "sum(U %*% t(E))": (U @ E.T).sum(),
        "X * (U %*% t(V) - Y / Y)": X * (P - Y / Y),
    }
CASES = SAMPLED | WHOLE

# Far too large to be dense.
VAST = """
    n = 600000
    X = table(seq(1, 100), seq(201, 300), 2, n, n)
    Y = X * X
    U = matrix(1, n, 1); V = U; H = t(V); A = U; B = H; a = 2
"""


@pytest.fixture(scope="module")
def results(ferry_anywhere: Ferry) -> dict[str, Matrix]:
    inputs = {"X": X, "Y": Y, "U": U, "V": V, "H": V.T, "D": D, "N": N, "E": E}
    inputs |= {"A": A, "B": B}
    for name, cells in inputs.items():
        ferry_anywhere.save(name, cells)
    lines = [f'{name} = read("{name}", format="csv")' for name in inputs]
    lines += [
        f'write({name}, "{name}.mtx", format="mm"); {name} = read("{name}.mtx", format="mm")'
        for name in "XY"
    ]
    lines += ["a = 2"] + [
        f'result = as.matrix({expression}); write(result, "{i}", format="csv")'
        for i, expression in enumerate(CASES)
    ]
    ferry_anywhere.run("\n".join(lines))
    return {text: ferry_anywhere.load(str(i)) for i, text in enumerate(CASES)}


@pytest.mark.parametrize("expression", CASES)
def test_result_is_unchanged(results: dict[str, Matrix], expression: str) -> None:
    assert_close(results[expression], CASES[expression])


def test_the_whole_product_is_never_made(ferry: Ferry) -> None:
    script = VAST + "\n".join(f"print(sum(as.matrix({text})))" for text in SAMPLED)
    sums = [float(line) for line in ferry.run(script).split()]
    assert sums[:9] == [200, 200, 200, 800, -100, 600, 1000, 100, 400]
    assert sums[9:16] == [-100, -100, 200, 200, 200, 600, 200]
    assert sums[16:] == pytest.approx([200 / 3, 200e-8, -36e10])


@pytest.mark.skipif(not SYSTEMDS_SCRIPTS.is_dir(), reason="needs SystemDS's scripts")
def test_apache_factors_a_sparse_matrix_as_a_dense_one(ferry: Ferry) -> None:
    script = """
        factors = function(matrix[double] X) return (matrix[double] F) {
            [U, V] = alsCG(X=X, rank=2, reg=0.1, maxi=1, verbose=FALSE)
            [W, H] = pnmf(X=X, rnk=2, maxi=1, seed=1)
            F = rbind(U, t(V), W, t(H))
        }
        at = seq(0, 299)
        X = table(at %% 60 + 1, at %% 47 + 1, at %% 5 + 1)
        print(max(abs(factors(X) - factors(X + 1 - 1))) < 1e-9)
        print(nrow(factors(table(at + 1, at + 1, 2, 200000, 200000))))
    """
    lines = ferry.run(script, "--scripts", SYSTEMDS_SCRIPTS).splitlines()
    assert [line for line in lines if "obj=" not in line] == ["TRUE", "800000"]


def test_a_vast_product_with_nan_is_refused(ferry: Ferry) -> None:
    message = ferry.fail(VAST + "U[1, 1] = NaN; print(sum(X * (U %*% t(V))))")
    assert "a factor has NaN" in message and "600000 x 600000" in message


def test_explain_shows_what_may_mask(ferry: Ferry) -> None:
    plan = ferry.run(VAST + "Z = a * X * (U %*% H)", "-explain")
    assert "`%*%`(U, H, mask=X, mask=a)" in plan
