"""Running a program, and what it cost."""

import subprocess
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    seconds: float
    mebibytes: float  # the peak resident set
    printed: str

    @property
    def working_seconds(self) -> float:
        """By its own clock, from when its inputs were read until it had the answer."""
        return float(self.printed.partition("Nanoseconds:")[2].split()[0]) / 1e9


def run(command: list[str | Path], folder: Path) -> Run:
    # A child's peak starts at its parent's size, so GNU time, which is small, is the parent.
    start = time.perf_counter()
    child = subprocess.run(
        ["/usr/bin/time", "--format=%M", *command],
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
    )
    seconds = time.perf_counter() - start
    if child.returncode:
        raise SystemExit(
            f"{command[0]} failed in {folder}:\n{child.stdout}{child.stderr}"
        )
    return Run(seconds, int(child.stderr.splitlines()[-1]) / 1024, child.stdout)
