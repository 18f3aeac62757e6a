"""Apache SystemML 1.2's scripts, unchanged."""

import numpy as np
import pytest
from harness import DATA, Ferry, Matrix
from harness import SYSTEMML_SCRIPTS as SCRIPTS

WINE = DATA / "winequality-white.csv"

pytestmark = pytest.mark.skipif(
    not SCRIPTS.is_dir(),
    reason=f"Apache's scripts are not in {SCRIPTS}; ./dev test fetches them",
)


@pytest.fixture(params=["wine", "generated"])
def table(request: pytest.FixtureRequest) -> Matrix:
    """Eleven columns of features and one of responses: about 450 KiB."""
    if request.param == "wine":
        if not WINE.is_file():
            pytest.skip(f"{WINE} is not there")
        return np.loadtxt(WINE, delimiter=",")
    random = np.random.default_rng(3)
    features = random.normal(5, np.geomspace(0.1, 100, 11), size=(5000, 11))
    responses = features @ random.uniform(1, 2, 11) + random.normal(50, 1, 5000)
    return np.column_stack([features, responses])


def check_regression(
    ferry: Ferry, script: str, table: Matrix, *flags: str
) -> dict[str, int]:
    """Compares the script's coefficients and R² with LAPACK's, and returns the run's report."""
    features, responses = table[:, :11], table[:, 11]
    ferry.save("X.csv", features)
    ferry.save("y.csv", responses)
    arguments = [
        "X=X.csv",
        "Y=y.csv",
        "B=B.csv",
        "fmt=csv",
        "icpt=2",
        "reg=0",
        "tol=1e-12",
    ]
    printed, report = ferry.report(
        "-f", SCRIPTS / "algorithms" / script, *flags, "-nvargs", *arguments, "maxi=100"
    )

    design = np.column_stack([features, np.ones(len(table))])
    coefficients, squared_error, _, _ = np.linalg.lstsq(design, responses, rcond=None)
    np.testing.assert_allclose(ferry.load("B.csv")[:, 0], coefficients, rtol=1e-6)
    r_squared = float(printed.split("\nR2,")[1].split()[0])
    assert r_squared == pytest.approx(
        1 - squared_error[0] / len(table) / responses.var()
    )
    return report


@pytest.mark.parametrize("script", ["LinearRegCG.dml", "LinearRegDS.dml"])
def test_regression_on_the_host(ferry: Ferry, table: Matrix, script: str) -> None:
    assert check_regression(ferry, script, table)["device_ops"] == 0


@pytest.mark.usefixtures("device")
def test_regression_on_the_device(ferry: Ferry, table: Matrix) -> None:
    report = check_regression(ferry, "LinearRegCG.dml", table, "-gpu", "force")
    assert report["device_ops"] > report["host_ops"]
    assert report["evictions"] == 0


@pytest.mark.usefixtures("device")
@pytest.mark.parametrize("script", ["LinearRegCG.dml", "LinearRegDS.dml"])
def test_regression_on_a_device_smaller_than_the_data(
    ferry: Ferry, table: Matrix, script: str
) -> None:
    report = check_regression(
        ferry, script, table, "-gpu", "force", "--device-memory", "256K"
    )
    assert report["device_ops"] > report["host_ops"]
    assert report["evictions"] > 0
    assert 0 < report["peak_device_bytes"] <= 256 * 1024


def test_the_algorithms_and_the_neural_network_library_load(ferry: Ferry) -> None:
    """Sourcing a file parses it and resolves its functions, and runs nothing."""
    (ferry.folder / "scripts").symlink_to(SCRIPTS)
    paths = [*SCRIPTS.glob("algorithms/*.dml"), *SCRIPTS.glob("nn/test/*.dml")]
    assert len(paths) > 30
    imports = "".join(f'source("{path}") as file{i}\n' for i, path in enumerate(paths))
    assert ferry.run(imports + 'print("parsed")') == "parsed\n"
