"""Runs the ferry command as a user would, in a folder of its own."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

CHECKOUT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("FERRY", CHECKOUT / "build/ferry")).resolve()
DATA = Path(os.environ.get("FERRY_TEST_DATA", CHECKOUT / "../shared/data"))
SYSTEMML_SCRIPTS = Path(
    os.environ.get("FERRY_APACHE_SCRIPTS", CHECKOUT / ".deps/systemml/scripts")
).resolve()
SYSTEMDS_SCRIPTS = (CHECKOUT / ".deps/systemds/scripts").resolve()
SYSTEMDS_JAR = Path(
    os.environ.get("FERRY_SYSTEMDS_JAR", SYSTEMDS_SCRIPTS / "SystemDS.jar")
).resolve()
GNU_TIME = Path("/usr/bin/time")

# The user's devices and scripts must not change what a test sees.
HIDDEN = ("FERRY_DEVICE", "FERRY_SCRIPTS", "SYSTEMDS_ROOT")

Matrix = NDArray[np.float64]
Word = str | Path


@dataclass
class Ferry:
    folder: Path
    flags: tuple[str, ...] = ()

    def call(
        self, *words: Word, env: dict[str, str] | None = None, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        """Runs the command, which may fail."""
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(HIDDEN)}
        inherited["XDG_DATA_HOME"] = str(self.folder / ".local/share")
        options.setdefault("stdout", subprocess.PIPE)
        return subprocess.run(
            [COMMAND, *self.flags, *words],
            cwd=self.folder,
            env=inherited | (env or {}),
            stderr=subprocess.PIPE,
            text=True,
            timeout=300,
            check=False,
            **options,
        )

    def succeed(self, *words: Word) -> str:
        """What a successful command prints."""
        done = self.call(*words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def run(self, script: str, *words: Word) -> str:
        """What a successful script prints."""
        (self.folder / "test.dml").write_text(script)
        return self.succeed("-f", "test.dml", *words)

    def fail(self, script: str, *words: Word) -> str:
        """What a script that must be refused prints on stderr."""
        (self.folder / "test.dml").write_text(script)
        done = self.call("-f", "test.dml", *words)
        assert done.returncode == 1, done.stderr
        assert "Sanitizer" not in done.stderr, done.stderr
        return done.stderr

    def report(self, *words: Word) -> tuple[str, dict[str, int]]:
        """What a successful command prints, and its --report."""
        output = self.succeed(*words, "--report", "report.json")
        return output, json.loads((self.folder / "report.json").read_text())

    def save(self, name: str, cells: ArrayLike) -> None:
        np.savetxt(self.folder / name, np.asarray(cells), fmt="%.17g", delimiter=",")

    def load(self, name: str) -> Matrix:
        return np.loadtxt(self.folder / name, delimiter=",", ndmin=2)

    def compute(
        self, expressions: list[str], inputs: dict[str, Matrix]
    ) -> dict[str, Matrix]:
        """The value of each expression, from one run. A scalar comes back as 1 x 1."""
        for name, cells in inputs.items():
            self.save(f"{name}.in", cells)
        lines = [f'{name} = read("{name}.in", format="csv")' for name in inputs]
        for i, expression in enumerate(expressions):
            lines.append(
                f'result = as.matrix({expression}); write(result, "{i}", format="csv")'
            )
        self.run("\n".join(lines))
        return {
            expression: self.load(str(i)) for i, expression in enumerate(expressions)
        }


def assert_close(actual: Matrix, expected: ArrayLike) -> None:
    wanted = np.atleast_2d(np.asarray(expected, dtype=np.float64))
    assert actual.shape == wanted.shape
    np.testing.assert_allclose(actual, wanted, rtol=1e-11, atol=1e-12)
