"""The folder in which both programs run, so that they see the same files by the same names."""

import itertools
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import inputs
from cases import Case
from harness import SYSTEMDS_SCRIPTS, SYSTEMML_SCRIPTS

# A call's arguments may hold one level of brackets.
RANDOM_CALL = re.compile(r"\b(rand|Rand|sample) *\(((?:[^()]|\([^()]*\))*)\)")

# These take no seed, or do not pass it on.
UNSEEDED = [
    "builtin/autoencoder_2layer.dml",
    "builtin/garch.dml",
    "builtin/gnmf.dml",
    "builtin/lasso.dml",
    "builtin/matrixProfile.dml",
    "builtin/ppca.dml",
    "nn/layers/dropout.dml",
]


@dataclass
class Job:
    words: list[str]
    files: list[Path]  # all that it reads, apart from unchanged scripts of SystemDS's


def with_seeds(script: str) -> str:
    """Gives each unseeded call of rand() or sample() a seed of its own."""
    seeds = itertools.count(1001, 7919)

    def seed(call: re.Match[str]) -> str:
        if "seed" in call[2]:
            return call[0]
        return f"{call[1]}({call[2]}, {'' if call[1] == 'sample' else 'seed='}{next(seeds)})"

    return RANDOM_CALL.sub(seed, script)


def prepare(folder: Path) -> None:
    """Copies Apache's scripts to where SystemDS prefers them to its own, and seeds some."""
    (folder / "data").mkdir()
    for part in ["builtin", "nn"]:
        shutil.copytree(SYSTEMDS_SCRIPTS / part, folder / "scripts" / part)
    for name in UNSEEDED:
        copy = folder / "scripts" / name
        copy.write_text(with_seeds(copy.read_text()))


def lay_out(case: Case, folder: Path, nudged: bool = False) -> Job:
    """Writes the case's script and what that reads, with slightly larger cells if `nudged`."""
    names = [name for name in inputs.INPUTS if case.mentions(name)]
    files = [folder / "case.dml"]
    for name in names:
        for suffix, text in zip(["", ".mtd"], inputs.encode(name, nudged)):
            files.append(folder / "data" / (name + suffix))
            files[-1].write_text(text)

    if case.command:
        original, *arguments = case.command
        script = with_seeds((SYSTEMML_SCRIPTS / original).read_text())
        words = ["-nvargs", *arguments]
    else:
        script, words = case.script(names), []
    files[0].write_text(script)
    return Job(
        ["-f", "case.dml", *words], files + [folder / "scripts" / s for s in UNSEEDED]
    )
