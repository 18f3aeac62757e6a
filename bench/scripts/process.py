"""Running a program, and what it cost."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    seconds: float
    # The peak resident set. Linux starts it at the parent's, so the parent must stay small.
    mebibytes: float
    printed: str

    @property
    def working_seconds(self) -> float:
        """By its own clock, from when its inputs were read until it had the answer."""
        return float(self.printed.partition("Nanoseconds:")[2].split()[0]) / 1e9


def run(command: list[str | Path], folder: Path) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as child:
        printed = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"{command[0]} failed in {folder}:\n{printed}")
    return Run(seconds, usage.ru_maxrss / 1024, printed)
