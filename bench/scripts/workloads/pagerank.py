"""PageRank on a graph whose in-degrees follow a power law."""

import numpy as np
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

from . import Dense, Matrices, Sparse, Workload, skewed_indexes

ITERATIONS = 100
DAMPING = 0.85


def make_inputs(random: np.random.Generator, scale: float) -> Matrices:
    nodes = int(1_000_000 * scale)
    sources = random.integers(nodes, size=16 * nodes)
    targets = skewed_indexes(random, nodes, len(sources))
    shares = 1 / np.bincount(sources)[sources]
    return {"G": csr_matrix((shares, (targets, sources)), (nodes, nodes))}


def solve(G: Sparse) -> Dense:
    nodes = G.shape[0]
    p: Dense = np.ones(nodes)
    for _ in range(ITERATIONS):
        jump = (1 - DAMPING) * p.sum() / nodes
        p = G @ p
        p *= DAMPING
        p += jump
    return p


WORKLOAD = Workload(
    make_inputs,
    f"""n = nrow(G)
answer = pageRank(G=G, p=matrix(1, n, 1), e=matrix(1 / n, n, 1), u=matrix(1, 1, n),
                  alpha={DAMPING}, max_iter={ITERATIONS})""",
    solve,
    tolerance=1e-9,
)
