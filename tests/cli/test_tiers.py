"""Scripts under a host budget, and over two devices."""

import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import COMMAND, GNU_TIME, Ferry, assert_close

MIB = 2**20
EXPRESSIONS = {
    "t(X) %*% (X %*% t(X[1,]))": lambda X: X.T @ (X @ X[:1].T),
    "t(X) %*% X": lambda X: X.T @ X,
    "t(X) * 2": lambda X: X.T * 2,
    "colSums(X - rowMeans(X))": lambda X: (X - X.mean(axis=1)[:, None]).sum(axis=0),
    "rbind(X[2:3000, 3:9], X[, 1:7])": lambda X: np.vstack([X[1:, 2:9], X[:, :7]]),
    "cbind(X, X)": lambda X: np.hstack([X, X]),
}
POWER_METHOD = """
X = seq(1, $1) %*% t(seq(1, 128)) / $1
v = matrix(1, 128, 1)
for (i in 1:$2) { v = t(X) %*% (X %*% v); v = v / sqrt(sum(v^2)) }
print(sum(v))
"""
SUM_OF_EIGENVECTOR = np.arange(1, 129).sum() / np.linalg.norm(np.arange(1, 129))


def test_operations_and_files_stream_under_a_host_budget(ferry_anywhere: Ferry) -> None:
    X = np.random.default_rng(1).normal(size=(3000, 60))
    budgets = ("--host-memory", "512K")
    if ferry_anywhere.flags:
        budgets += ("--device-memory", "256K")
    ferry = Ferry(ferry_anywhere.folder, ferry_anywhere.flags + budgets)
    for expression, result in ferry.compute(list(EXPRESSIONS), {"X": X}).items():
        assert_close(result, EXPRESSIONS[expression](X))


def peak_resident_bytes(*words: str) -> int:
    """By GNU time, since a child of pytest's would start with pytest's own peak."""
    command = [GNU_TIME, "--format=%M", COMMAND, *words]
    return 1024 * int(subprocess.run(command, capture_output=True, check=True).stderr)


@pytest.mark.large
@pytest.mark.skipif(not GNU_TIME.exists(), reason="install time")
def test_the_resident_set_stays_near_the_budget() -> None:
    """X takes 256 MiB. The overhead is that of the same script on a small matrix."""
    words = ("-s", POWER_METHOD, "--host-memory", "32M", "-args")
    overhead = peak_resident_bytes(*words, "256", "2")
    assert peak_resident_bytes(*words, "262144", "2") <= overhead + (32 + 16) * MIB


def test_spilling_is_reported_and_leaves_nothing_behind(ferry: Ferry) -> None:
    (ferry.folder / "spill").mkdir()
    printed, report = ferry.report(
        *("-s", POWER_METHOD, "-args", "8192", "2", "-stats"),
        *("--host-memory", "2M", "--spill-dir", "spill"),
    )
    assert float(printed.split()[0]) == pytest.approx(SUM_OF_EIGENVECTOR)
    assert "of a budget of 2.0 MiB" in printed
    assert report["bytes_spilled"] >= 6 * MIB
    assert not any((ferry.folder / "spill").iterdir())


def test_a_full_disk_is_an_error_that_says_where(ferry: Ferry, tmp_path: Path) -> None:
    done = ferry.call(
        *("-s", POWER_METHOD, "-args", "8192", "2"),
        *("--host-memory", "2M", "--spill-dir", tmp_path),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (MIB, MIB)),
    )
    assert done.returncode == 1
    assert f"cannot grow the spill file in {tmp_path}" in done.stderr


def test_a_matrix_that_fits_two_budgets_is_uploaded_once(
    ferry: Ferry, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("POCL_DEVICES", "pthread pthread")
    if "opencl:1" not in ferry.succeed("--list-devices"):
        pytest.skip("there is no second OpenCL device")
    X = np.outer(np.arange(1, 12289) / 12288, np.arange(1, 129))
    ferry.save("X.csv", X)
    script = 'X = read("X.csv")' + POWER_METHOD[POWER_METHOD.index("\nv =") :]
    printed, report = ferry.report(
        *("-s", script, "-args", "0", "10", "-gpu", "force"),
        *("--device", "opencl:0,opencl:1", "--device-memory", "8M"),
    )
    assert float(printed) == pytest.approx(SUM_OF_EIGENVECTOR)
    assert X.nbytes <= report["bytes_to_device"] <= 1.1 * X.nbytes
