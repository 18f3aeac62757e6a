"""Each case gives in Ferry, wherever it runs, what it gives in SystemDS."""

import shutil
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

import pytest
from cases import CASES, TOLERANCE, Case
from compare import Outcome, compare, is_telling
from conftest import PLACES
from harness import Ferry
from systemds import SystemDS
from workspace import lay_out

MARKED = [
    pytest.param(case, id=case.name, marks=[pytest.mark.quick] * case.quick)
    for case in CASES
]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("case", MARKED)
def test_case(case: Case, place: str, ferry: Ferry, systemds: SystemDS) -> None:
    job = lay_out(case, ferry.folder)
    theirs = systemds.run(job)
    assert set(case.results) <= set(theirs.written)
    assert theirs.printed or theirs.written, "there is nothing to compare"
    assert [
        name for name in theirs.written if not is_telling(theirs.folder / name)
    ] == []

    shutil.rmtree(ferry.folder / "out", ignore_errors=True)
    printed, report = ferry.report(*job.words)
    if differences := compare(case, Outcome(printed, ferry.folder / "out"), theirs):
        pytest.fail("\n".join(differences), pytrace=False)

    if place == "budget":
        assert report["peak_device_bytes"] <= 64 * 1024
        assert case.small or report["evictions"] > 0, "the data fitted the budget"


@pytest.mark.parametrize(
    "case",
    [case for case in CASES if case.tolerance > TOLERANCE],
    ids=attrgetter("name"),
)
def test_a_wide_tolerance_is_needed(
    case: Case, folder: Path, systemds: SystemDS
) -> None:
    """Inputs larger by a part in 10¹² make SystemDS differ from itself by a hundredth of it."""
    plain = systemds.run(lay_out(case, folder))
    nudged = systemds.run(lay_out(case, folder, nudged=True))
    assert compare(replace(case, tolerance=case.tolerance / 100), nudged, plain)
