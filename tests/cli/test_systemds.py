"""Files pass between Ferry and SystemDS 3.4 itself."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import SYSTEMDS_JAR, Ferry, Matrix

FORMATS = ["binary", "csv", "text", "mm", "libsvm"]


def run_systemds(folder: Path, script: str) -> None:
    (folder / "theirs.dml").write_text(script)
    done = subprocess.run(
        ["java", "-XX:TieredStopAtLevel=1", "--add-modules", "jdk.incubator.vector"]
        + ["-cp", f"{SYSTEMDS_JAR}:{SYSTEMDS_JAR.parent}/lib/*"]
        + ["org.apache.sysds.api.DMLScript", "-exec", "singlenode", "-f", "theirs.dml"],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    # Its exit status is 0 even after an error.
    assert "An Error Occurred" not in done.stdout, done.stdout + done.stderr
    assert done.returncode == 0, done.stdout + done.stderr


def matrices() -> dict[str, Matrix]:
    random = np.random.default_rng(1)
    blocks = np.zeros((2030, 1001))  # dense, empty, sparse and ultra-sparse ones
    blocks[2000:] = random.normal(size=(30, 1001))
    blocks[1000:2000] = random.random((1000, 1001)) < 0.01
    blocks[5, 7] = -2.5
    small = np.array([[1.5, 0, np.nan], [-np.inf, 1e-300, 0], [0, 0, 0]])
    return {"blocks": blocks, "small": small, "zeros": np.zeros((3, 2))}


@pytest.mark.large
@pytest.mark.skipif(
    not (SYSTEMDS_JAR.is_file() and shutil.which("java")),
    reason=f"it needs Java and {SYSTEMDS_JAR}; ./dev conformance gets both",
)
def test_every_format_goes_there_and_back(ferry: Ferry) -> None:
    """SystemDS turns each of our files into the next format, so that no fault can cancel out."""
    ways = [(f, "") for f in [*FORMATS, "tsv"]]
    ways += [(f, ", parts=3") for f in FORMATS if f != "mm"]  # it reads only whole ones
    ways += [("csv", ", header=TRUE, parts=2")]
    ours, theirs, back, expected = [], [], [], {}
    for name, cells in matrices().items():
        np.save(ferry.folder / f"{name}.npy", cells)
        for i, (written, options) in enumerate(ways):
            file, answer = f"{name}-{i}-{written}", FORMATS[(i + 1) % len(FORMATS)]
            ours += [
                f'X = read("{name}.npy"); write(X, "{file}", format="{written}"{options})'
            ]
            x = f"{name}{i}"  # SystemDS confuses the files that are read into one variable
            theirs += [
                f'{x} = read("{file}"); write({x}, "{file}-{answer}", format="{answer}")'
            ]
            back += [
                f'X = read("{file}-{answer}"); write(X, "{file}.npy", format="npy")'
            ]
            # SystemDS 3.4 reads even its own LIBSVM files with an empty column before the labels.
            expected[f"{file}.npy"] = (
                np.insert(cells, -1, 0, axis=1) if written == "libsvm" else cells
            )

    ferry.run("\n".join(ours))
    run_systemds(ferry.folder, "\n".join(theirs))
    ferry.run("\n".join(back))
    for name, cells in expected.items():
        np.testing.assert_array_equal(np.load(ferry.folder / name), cells, name)
