"""Says how what Ferry printed and wrote differs from what SystemDS did."""

import itertools
import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from cases import Case
from harness import Matrix

NUMBER = re.compile(r"(-?\d+\.\d+(?:E-?\d+)?)")  # ints must match as text
DESCRIPTION = ["data_type", "value_type", "format", "rows", "cols"]


@dataclass
class Outcome:
    printed: str
    folder: Path

    @property
    def written(self) -> list[str]:
        return sorted(sidecar.stem for sidecar in self.folder.glob("*.mtd"))


def errors(ours: Matrix, theirs: Matrix, scale: float) -> Matrix:
    """Relative errors, but cancellation may leave a cell few digits if it is far below `scale`."""
    with np.errstate(all="ignore"):
        relative = abs(ours - theirs) / (abs(theirs) + scale / 1000)
    same = (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))
    return np.where(same, 0, np.nan_to_num(relative, nan=np.inf, posinf=np.inf))


def lines_agree(ours: str, theirs: str, tolerance: float) -> bool:
    if ours == theirs or tolerance == 0:
        return ours == theirs
    a, b = NUMBER.split(ours), NUMBER.split(theirs)
    if a[::2] != b[::2]:
        return False
    return (
        errors(np.array(a[1::2], float), np.array(b[1::2], float), 1).max() <= tolerance
    )


def compare_text(name: str, ours: str, theirs: str, tolerance: float) -> list[str]:
    pairs = itertools.zip_longest(
        ours.split("\n"), theirs.split("\n"), fillvalue="(the end)"
    )
    return [
        f"{name}, line {number}: {a!r}, not {b!r}"
        for number, (a, b) in enumerate(pairs, 1)
        if not lines_agree(a, b, tolerance)
    ][:5]


def compare_cells(
    name: str, ours: Matrix, theirs: Matrix, tolerance: float
) -> list[str]:
    found = errors(ours, theirs, abs(theirs[np.isfinite(theirs)]).max(initial=0))
    if found.max(initial=0) <= tolerance:
        return []
    i, j = np.unravel_index(found.argmax(), found.shape)
    worst = f"[{i + 1}, {j + 1}] is {ours[i, j]!r}, not {theirs[i, j]!r}"
    count = (found > tolerance).sum()
    return [f"{name}{worst}: off by {found.max():.1e}; {count} cells differ"]


def describe(file: Path) -> dict[str, str | int]:
    sidecar = json.loads(Path(f"{file}.mtd").read_text())
    return {key: sidecar[key] for key in DESCRIPTION if key in sidecar}


def load(file: Path) -> Matrix:
    sidecar = describe(file)
    if sidecar["format"] == "csv":
        return np.loadtxt(file, delimiter=",", ndmin=2)
    cells = np.zeros((sidecar["rows"], sidecar["cols"]))
    i, j, values = np.array(file.read_text().split(), float).reshape(-1, 3).T
    stored = values != 0
    cells[i[stored].astype(int) - 1, j[stored].astype(int) - 1] = values[stored]
    return cells


def align_signs(ours: Matrix, theirs: Matrix) -> Matrix:
    return ours * np.where((ours * theirs).sum(0) < 0, -1, 1)


def compare_file(case: Case, ours: Path, theirs: Path) -> list[str]:
    if describe(ours) != describe(theirs):
        return [f"{ours.name} is {describe(ours)}, not {describe(theirs)}"]
    if describe(ours)["data_type"] == "scalar":
        text = ours.read_text().removesuffix("\n")  # only Ferry ends the line
        return compare_text(ours.name, text, theirs.read_text(), case.tolerance)
    a, b = load(ours), load(theirs)
    if ours.name in case.signless.split(","):
        a = align_signs(a, b)
    return compare_cells(ours.name, a, b, case.tolerance)


def compare(case: Case, ours: Outcome, theirs: Outcome) -> list[str]:
    if ours.written != theirs.written:
        return [f"it wrote {ours.written}, not {theirs.written}"]
    differences = compare_text("printed", ours.printed, theirs.printed, case.tolerance)
    for name in ours.written:
        differences += compare_file(case, ours.folder / name, theirs.folder / name)
    return differences


def is_telling(file: Path) -> bool:
    """Whether a result holds more than zeros and NaNs, which a broken run could give as well."""
    return describe(file)["data_type"] == "scalar" or np.nan_to_num(load(file)).any()
