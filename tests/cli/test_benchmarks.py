"""The benchmark's algorithms, on small inputs, give what their twins in NumPy give."""

import sys
from pathlib import Path

import pytest
from harness import CHECKOUT, COMMAND, GNU_TIME, SYSTEMDS_SCRIPTS

sys.path.insert(0, str(CHECKOUT / "bench/scripts"))

from algorithms import take_turns
from contenders import FERRY, NUMPY, Places, Problem
from workloads import NAMES

pytestmark = [
    pytest.mark.large,
    pytest.mark.skipif(
        not SYSTEMDS_SCRIPTS.is_dir(), reason="needs Apache SystemDS's scripts"
    ),
    pytest.mark.skipif(not GNU_TIME.exists(), reason="install time"),
]


# LeNet takes no seed, and learns too little from a few images to compare.
@pytest.mark.parametrize("name", [name for name in NAMES if name != "lenet"])
def test_an_algorithm_agrees_with_numpy(name: str, tmp_path: Path) -> None:
    problem = Problem(Places(COMMAND, SYSTEMDS_SCRIPTS, tmp_path), name, scale=0.01)
    runs = take_turns(problem, [NUMPY, FERRY])  # which compares their answers
    assert 0 < runs[FERRY].working_seconds < runs[FERRY].seconds
