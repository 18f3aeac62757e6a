"""Someone who tries what the manual says, in a folder that looks like a built checkout."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest
from pages import CHECKOUT, Block

HERE = Path(__file__).parent
BUILD = Path(os.environ.get("FERRY", CHECKOUT / "build/ferry")).resolve().parent

# A snippet must also be free of warnings.
PRELUDE = """
set -e -o pipefail
cc() { command "${CC:-cc}" -Wall -Wextra -Werror "$@"; }
"""
LACKS_DEVICE = "the cpu back end runs C tasks|no (OpenCL )?device"


@cache
def has_device() -> bool:
    return b"opencl:" in subprocess.check_output([BUILD / "ferry", "--list-devices"])


def need(is_there: bool, what: str) -> None:
    if not is_there:
        pytest.skip(f"the snippet needs {what}")


class Reader:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.printed: dict[Block, str] = {}
        shutil.copytree(HERE / "inputs", folder, dirs_exist_ok=True)
        (folder / "build").symlink_to(BUILD)
        (folder / "program").symlink_to(BUILD / "tests/docs/docs-program")
        shutil.copy(HERE / "program.c", folder)
        for name in ("include", "examples"):
            (folder / name).symlink_to(CHECKOUT / name)

        inherited = {
            name: value
            for name, value in os.environ.items()
            if name == "FERRY_CACHE_DIR" or not name.startswith("FERRY_")
        }
        self.environment = inherited | {
            "CHECKOUT": str(CHECKOUT),
            "HOME": str(folder),
            "PATH": f"{BUILD}:{os.environ['PATH']}",
            "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", f"{Path.home()}/.cache"),
        }

    def attempt(self, commands: str, **variables: str) -> tuple[int, str]:
        """The exit status of a shell, and all that it printed."""
        done = subprocess.run(
            ["bash", "-c", PRELUDE + commands],
            cwd=self.folder,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
            check=False,
        )
        if re.search(LACKS_DEVICE, done.stdout):
            need(has_device(), "an OpenCL device")
        return done.returncode, done.stdout

    def run(self, commands: str, **variables: str) -> str:
        status, printed = self.attempt(commands, **variables)
        assert status == 0, f"{commands}\n{printed}"
        return printed

    def save(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)
