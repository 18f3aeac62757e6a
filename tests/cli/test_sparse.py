"""Sparse matrices in scripts, against SciPy."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.linalg
import scipy.sparse as sp
import scipy.sparse.csgraph
import scipy.sparse.linalg
from harness import CHECKOUT, Ferry, Matrix, assert_close

EXAMPLES = CHECKOUT / "examples"
DATA = Path(os.environ.get("FERRY_TEST_DATA", CHECKOUT / "../shared/data")).resolve()


def real_matrix(name: str) -> Path:
    if not (DATA / name).is_file():
        pytest.skip(f"{DATA / name} is not there")
    return DATA / name


def run_example(
    ferry: Ferry, name: str, *arguments: str, budget: str = "256K"
) -> tuple[Matrix, dict[str, int]]:
    flags = ["--device-memory", budget] if ferry.flags else []
    _, report = ferry.report(
        "-f", EXAMPLES / name, *flags, "-nvargs", "out=out.csv", *arguments
    )
    assert (report["device_ops"] > 0) == bool(ferry.flags)
    result = ferry.load("out.csv").ravel()
    assert report["sparse_to_dense_bytes"] <= result.nbytes  # at most a diagonal
    return result, report


def solved_ranks(graph: sp.spmatrix) -> Matrix:
    """By a linear solve, not by iteration. Pages without links only change the scale."""
    links = abs(sp.csc_matrix(graph))
    weights = np.asarray(links.sum(axis=0)).ravel()
    steps = links @ sp.diags(1 / np.where(weights == 0, 1, weights))
    system = sp.identity(len(weights)) - 0.85 * steps
    ranks, failed = scipy.sparse.linalg.gmres(
        system, np.ones(len(weights)), None, 1e-13, atol=0
    )
    assert not failed
    return np.asarray(ranks / ranks.sum())


@pytest.fixture(scope="module")
def graph(tmp_path_factory: pytest.TempPathFactory) -> tuple[Path, sp.spmatrix]:
    """Symmetric, with hubs and lone nodes. Dense, it would take 288 MB."""
    random, nodes = np.random.default_rng(1), 6000
    ends = (nodes * random.random((2, 20000)) ** [[6], [2]]).astype(int)
    half = sp.coo_matrix((np.ones(ends.shape[1]), tuple(ends)), shape=(nodes, nodes))
    path = tmp_path_factory.mktemp("graph") / "graph.mtx"
    scipy.io.mmwrite(path, half + half.T, symmetry="symmetric")
    return path, half + half.T


@pytest.mark.parametrize("name", ["karate.mtx", "west0067.mtx", "bcsstk13.mtx"])
def test_pagerank_of_real_matrices(ferry_anywhere: Ferry, name: str) -> None:
    path = real_matrix(name)
    ranks, _ = run_example(ferry_anywhere, "pagerank.dml", f"G={path}")
    assert abs(ranks - solved_ranks(scipy.io.mmread(path))).sum() < 1e-9


def test_pagerank_beyond_the_budget(
    ferry_anywhere: Ferry, graph: tuple[Path, sp.spmatrix]
) -> None:
    ranks, report = run_example(ferry_anywhere, "pagerank.dml", f"G={graph[0]}")
    assert abs(ranks - solved_ranks(graph[1])).sum() < 1e-9
    assert (report["evictions"] > 0) == bool(ferry_anywhere.flags)


def test_components(ferry_anywhere: Ferry, graph: tuple[Path, sp.spmatrix]) -> None:
    labels, _ = run_example(ferry_anywhere, "components.dml", f"G={graph[0]}")
    count, found = scipy.sparse.csgraph.connected_components(graph[1])
    highest = np.zeros(count)
    np.maximum.at(highest, found, np.arange(len(found)) + 1)
    assert count > 1
    np.testing.assert_array_equal(labels, highest[found])


def test_conjugate_gradients(
    ferry_anywhere: Ferry, graph: tuple[Path, sp.spmatrix]
) -> None:
    system = scipy.sparse.csgraph.laplacian(graph[1]) + sp.identity(graph[1].shape[0])
    b = np.random.default_rng(2).normal(size=system.shape[0])
    scipy.io.mmwrite(ferry_anywhere.folder / "a.mtx", system)
    ferry_anywhere.save("b.csv", b)
    x, _ = run_example(ferry_anywhere, "conjugate_gradient.dml", "A=a.mtx", "b=b.csv")
    wanted, failed = scipy.sparse.linalg.cg(system, b, None, 1e-13, atol=0)
    assert not failed
    np.testing.assert_allclose(x, wanted, atol=1e-7)


@pytest.mark.large
def test_conjugate_gradients_on_a_stiffness_matrix(ferry_anywhere: Ferry) -> None:
    path = real_matrix("bcsstk13.mtx")
    system = sp.csc_matrix(scipy.io.mmread(path))
    b = np.random.default_rng(3).normal(size=system.shape[0])
    ferry_anywhere.save("b.csv", b)
    x, _ = run_example(
        ferry_anywhere,
        "conjugate_gradient.dml",
        f"A={path}",
        "b=b.csv",
        "tol=1e-8",
        budget="1M",
    )
    wanted = scipy.sparse.linalg.spsolve(system, b)
    assert np.linalg.norm(x - wanted) < 1e-6 * np.linalg.norm(wanted)


def test_a_rectangular_matrix(ferry_anywhere: Ferry) -> None:
    path = real_matrix("lp_afiro.mtx")
    a = scipy.io.mmread(path).toarray()
    ferry_anywhere.run(
        'A = read($1); N = A %*% t(A); write(N, "n.mtx", format="mm")', "-args", path
    )
    ferry_anywhere.succeed(
        "-f", EXAMPLES / "conjugate_gradient.dml", "-nvargs", "A=n.mtx", "out=x.csv"
    )
    assert_close(
        sp.coo_matrix(scipy.io.mmread(ferry_anywhere.folder / "n.mtx")).toarray(),
        a @ a.T,
    )
    np.testing.assert_allclose(ferry_anywhere.load("x.csv"), 1, atol=1e-7)
    assert (
        "square"
        in ferry_anywhere.call(
            "-f", EXAMPLES / "pagerank.dml", "-nvargs", f"G={path}"
        ).stderr
    )


def test_checking_and_cleaning_a_graph(
    ferry: Ferry, graph: tuple[Path, sp.spmatrix]
) -> None:
    script = """
        G = read($1); H = G - diag(diag(G))
        print(trace(G)); print(trace(H)); print(sum(H)); print(sum(rowSums(H) != t(colSums(H))))
    """
    loops = graph[1].diagonal().sum()
    printed = ferry.run(script, "-args", graph[0]).split()
    assert loops > 0
    assert [float(word) for word in printed] == [loops, 0, graph[1].sum() - loops, 0]


def test_a_chain_never_forms_its_outer_product(ferry: Ferry) -> None:
    """The update of Apache's PageRank. From left to right it would take 8 TB."""
    script = """
        n = 1000000; e = matrix(1, n, 1); u = matrix(0.5, 1, n); p = seq(1, n)
        G = diag(e)
        print(sum(0.5 * (G %*% p) + 0.5 * (e %*% u %*% p)) == (0.5 + 0.25 * n) * sum(p))
    """
    assert ferry.run(script) == "TRUE\n"


I, J, W = np.array(
    [[1, 3, 3.9, 2, np.nan, 3], [2, 1, 1, 4, 1, 2], [1, 2, 3, 4, 5, -6]]
)[:, :, None]
TABLES = {
    "table(I, J)": [[0, 1, 0, 0], [0, 0, 0, 1], [2, 1, 0, 0]],
    "table(I, J, W)": [[0, 1, 0, 0], [0, 0, 0, 4], [5, -6, 0, 0]],
    "table(t(I), t(J), 0.5)": [[0, 0.5, 0, 0], [0, 0, 0, 0.5], [1, 0.5, 0, 0]],
    "table(t(I), J, W)": [[0, 1, 0, 0], [0, 0, 0, 4], [5, -6, 0, 0]],
    "table(I, 1)": [[1], [1], [3]],
    "table(I, J, 4, 2)": [[0, 1], [0, 0], [2, 1], [0, 0]],
    "table(I, J, odim1=1, odim2=2)": [[0, 1]],
    "table(I, J, W, 2, 5)": [[0, 1, 0, 0, 0], [0, 0, 0, 4, 0]],
    "table(I, J, W, 1, 2, FALSE)": [[0, 1]],
}


def test_tables(ferry: Ferry) -> None:
    for expression, cells in ferry.compute(
        list(TABLES), {"I": I, "J": J, "W": W}
    ).items():
        assert_close(cells, TABLES[expression])


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("x = table(seq(0, 2), 1)", "indexes from 1 to 2147483647, but cell 1 has 0"),
        ("x = table(seq(1, 2), 3e9)", "but cell 1 has 3e+09"),
        ("x = table(seq(1, 2), seq(1, 3))", "a 2 x 1 matrix and a 3 x 1 matrix"),
        ("x = trace(seq(1, 2))", "needs a square matrix"),
        ("x = table(1, 2)", "needs a matrix"),
        ("x = table(seq(1, 2), 1, odim1=2)", "both of its sizes"),
        (
            "x = diag(seq(1, 2000000)) + 1",
            "2000000 x 2000000 matrix in dense form, which would take 29802.3 GiB",
        ),
        (
            "A = matrix(1, 2, 3); x = A %*% t(A) %*% t(A)",
            "a 2 x 2 matrix by a 3 x 2 matrix",
        ),
    ],
)
def test_mistakes(ferry: Ferry, script: str, message: str) -> None:
    assert message in ferry.fail(script)


def test_changes_to_a_huge_matrix_show_in_the_statistics(ferry: Ferry) -> None:
    script = """
        n = 1000000; A = matrix(0, n, n); v = seq(1, n)
        for (i in 1:500) A[i * 7, i * 1999] = i
        A[3, ] = A[7, ] * 2
        print(sum(A %*% v) + " " + sum(A %*% v))
    """
    printed, report = ferry.report("-s", script, "-stats")
    total = 1999 * (sum(i * i for i in range(501)) + 2)
    assert [float(word) for word in printed.splitlines()[0].split()] == [total, total]
    assert report["csr_to_mcsr"] == report["mcsr_to_csr"] == 1
    assert report["mcsr_to_csr_bytes"] == 8 * 1000000 + 12 * 501
    assert re.search(r"^  MCSR to CSR +\d+\.\d+ +1 +7\.6 MiB$", printed, re.MULTILINE)
