"""Reads the case files, whose format docs/conformance.md describes."""

import re
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
TOLERANCE = 1e-9


@dataclass
class Case:
    name: str
    body: str
    preamble: str = ""
    tolerance: float = TOLERANCE
    signless: str = (
        ""  # results whose columns may have either sign, with commas between
    )
    small: bool = False  # too little reaches the device to overflow the least budget
    quick: bool = False

    @property
    def command(self) -> list[str]:
        """A script of SystemML's and its arguments, if the case is that and not DML."""
        return self.body.split()[1:] if self.body.startswith("$") else []

    @property
    def results(self) -> list[str]:
        """The variables with a capital that are assigned at the start of a line."""
        targets = re.findall(r"^(\w+|\[.*?\]) += ", self.body, re.MULTILINE)
        return sorted(set(re.findall(r"\b[A-Z]\w*", " ".join(targets))))

    def mentions(self, name: str) -> bool:
        return re.search(rf"\b{name}\b", self.body) is not None

    def script(self, inputs: list[str]) -> str:
        reads = [f'{name} = read("data/{name}")' for name in inputs]
        writes = [f'write({name}, "out/{name}")' for name in self.results]
        return "\n".join([self.preamble, *reads, self.body, *writes, ""])


def parse_case(file: Path, preamble: str, text: str) -> Case:
    heading, _, body = text.partition("\n")
    name, *words = heading.split()
    options = {
        key: value or True for key, _, value in (w.partition("=") for w in words)
    }
    if "tolerance" in options:
        assert body.startswith("# "), f"{name} gives no reason for its tolerance"
        options["tolerance"] = float(options["tolerance"])
    body = re.sub(r"^#.*\n", "", body, flags=re.MULTILINE).strip()
    return Case(f"{file.parent.name}/{file.stem}/{name}", body, preamble, **options)


def parse_file(file: Path) -> list[Case]:
    preamble, *texts = re.split(r"^## ", file.read_text(), flags=re.MULTILINE)
    preamble = re.sub(r"^#.*\n", "", preamble, flags=re.MULTILINE)
    return [parse_case(file, preamble, text) for text in texts]


CASES = [case for file in sorted(HERE.glob("*/*.dml")) for case in parse_file(file)]
