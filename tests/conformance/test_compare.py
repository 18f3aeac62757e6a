"""The comparison notices what it must, and SystemDS's errors are not taken for results."""

from pathlib import Path

import numpy as np
import pytest
from compare import compare_cells, compare_text
from systemds import Rejected, SystemDS
from workspace import Job, with_seeds

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    "ours", ["x 1.00001 7", "x 1.0 7.0", "x 1 7", "y 1.0 7", "x NaN 7", "x 1.0 7\n", ""]
)
def test_other_text_differs(ours: str) -> None:
    assert not compare_text("", "x 1.0000000001 7", "x 1.0 7", 1e-9)
    assert compare_text("", ours, "x 1.0 7", 1e-9)


@pytest.mark.parametrize("i", range(4))
@pytest.mark.parametrize("wrong", [1.00001, 1e-10, -np.inf])
def test_other_cells_differ(i: int, wrong: float) -> None:
    theirs = np.array([[1, 0, np.nan, np.inf]])
    ours = theirs * (1 + 1e-10)
    assert not compare_cells("", ours, theirs, 1e-9)
    ours[0, i] = wrong
    assert compare_cells("", ours, theirs, 1e-9)


def test_only_unseeded_calls_get_seeds() -> None:
    script = "rand(rows=nrow(X)); Rand (rows=1, seed = 3); sample(n, 2)"
    seeded = (
        "rand(rows=nrow(X), seed=1001); Rand (rows=1, seed = 3); sample(n, 2, 8920)"
    )
    assert with_seeds(script) == seeded


def test_an_error_in_systemds_is_seen(systemds: SystemDS, folder: Path) -> None:
    (folder / "wrong.dml").write_text('print("begun"); stop("on purpose")')
    with pytest.raises(Rejected, match="on purpose"):
        systemds.run(Job(["-f", "wrong.dml"], [folder / "wrong.dml"]))
