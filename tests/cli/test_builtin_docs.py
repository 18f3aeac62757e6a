"""The manual lists the builtins that there are, and no others."""

import re

from harness import CHECKOUT, Ferry

NAME = r"[A-Za-z][\w.]*"


def in_tables() -> set[str]:
    sources = (CHECKOUT / "src/dml/builtins").glob("*.c")
    text = "".join(path.read_text() for path in sources)
    rows = re.findall(rf'(?<!= )\{{"({NAME})", &', text)
    return {*rows, "exists", "ifdef"}  # which the resolver knows


def names_in(page: str, heading: str, column: int) -> set[str]:
    """Those in code, in one column of every table that has this row of headings."""
    text = (CHECKOUT / "docs" / page).read_text()
    tables = re.findall(rf"^{re.escape(heading)}\n((?:\|.*\n)+)", text, re.MULTILINE)
    cells = " ".join(row.split("|")[column] for row in "".join(tables).splitlines())
    calls = (re.sub(r"^\[.*\] = ", "", code) for code in re.findall("`(.*?)`", cells))
    return {m[1] for call in calls if (m := re.fullmatch(rf"({NAME})(\(.*\))?", call))}


def test_the_builtins_are_those_listed() -> None:
    listed = names_in("builtins.md", "| Topic | Builtins |", 2)
    assert listed | names_in("neural.md", "| Call | Results |", 1) == in_tables()


def test_the_refused_builtins_are_those_listed(ferry: Ferry) -> None:
    listed = names_in("dml.md", "| What | Names |", 2) - {"externalFunction"}
    script = "".join(f"x = {name}(1)\n" for name in listed)
    errors = ferry.fail(script, "--dry-run")
    assert listed == {*re.findall(rf"not support the builtin ({NAME})\(", errors)}
