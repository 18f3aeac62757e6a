"""SystemML 1.2's own tests of its neural-network layers, which report a failure only in print."""

from pathlib import Path

import pytest
from conftest import PLACES
from harness import SYSTEMML_SCRIPTS, Ferry


@pytest.mark.parametrize("place", PLACES)
def test_nn_run_tests(place: str, tmp_path: Path) -> None:
    ferry = Ferry(tmp_path, ("--scripts", str(SYSTEMML_SCRIPTS), *PLACES[place]))
    printed = ferry.succeed(
        "-seed", "1", "-f", SYSTEMML_SCRIPTS / "nn/test/run_tests.dml"
    )
    assert "Other tests complete" in printed
    assert [line for line in printed.splitlines() if "ERROR:" in line] == []
