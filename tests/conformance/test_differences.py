"""The known differences, which docs/conformance.md explains, are as it says."""

from pathlib import Path

import pytest
from harness import Ferry
from systemds import SystemDS
from workspace import Job

# The loop keeps SystemDS from folding what follows into constants.
PRELUDE = """
    show = function(matrix[double] X) { print(toString(X, decimal=1, linesep=" ")) }
    gaps = matrix("3 NaN 1 NaN 2 0", 6, 1)
    image = matrix("4 1 2 3", 1, 4)
    one = as.matrix(1)
    while (FALSE) {}
"""

# A script, and what SystemDS and Ferry print.
DIFFERENCES = {
    "folded constant": ("print(abs(-7))", "7.0", "7"),
    "literal argument": (
        "f = function(double x) { for (i in 1:1) print(x) }\nf(1)",
        "1",
        "1.0",
    ),
    "round": ("show(round(gaps[1:2]))", "3.0 0.0", "3.0 NaN"),
    "zero times NaN": ("show(gaps[1:2] * 0)", "0.0 0.0", "0.0 NaN"),
    "places of NaNs": (
        "show(order(target=gaps, index.return=TRUE))",
        "1.0 2.0 3.0 4.0 6.0 5.0",
        "6.0 3.0 5.0 1.0 2.0 4.0",
    ),
    "order of a union": ("show(union(one * 23, one * 76))", "23.0 76.0", "76.0 23.0"),
    "overlapping maxima": (
        """show(max_pool_backward(image, matrix(1, 1, 9), input_shape=[1, 1, 2, 2],
            pool_size=[2, 2], stride=[1, 1], padding=[1, 1]))""",
        "1.0 1.0 1.0 1.0",
        "4.0 1.0 1.0 3.0",
    ),
    "running variance": (
        """[y, m, v, a, b] = batch_norm2d(image, one, one, one, one, "train", 1e-5, 0.0)
        show(cbind(m, v))""",
        "2.5 2.5",
        "2.5 1.2",
    ),
}


@pytest.mark.parametrize("place", ["host"])
@pytest.mark.parametrize("name", DIFFERENCES)
def test_difference(name: str, folder: Path, ferry: Ferry, systemds: SystemDS) -> None:
    script, theirs, ours = DIFFERENCES[name]
    assert ferry.run(PRELUDE + script + "\n").strip() == ours
    job = Job(["-f", "test.dml"], [folder / "test.dml"])
    assert systemds.run(job).printed.strip() == theirs
