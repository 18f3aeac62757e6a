"""Every link within the repository leads somewhere, and every page can be found."""

import re
from pathlib import Path

import pytest
from pages import CHECKOUT, PAGES, prose_of


def links_of(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each link that is not to another site."""
    prose = re.sub(r"`[^`]*`", "", prose_of(page))
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)
    return [((page.parent / (to or page.name)).resolve(), at) for to, at in links]


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them of headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page: Path) -> None:
    assert not [
        f"{file}#{anchor}"
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]


@pytest.mark.parametrize(
    ("index", "pattern"),
    [("README.md", "docs/*.md"), ("docs/api.md", "include/ferry/*.h")],
)
def test_an_index_is_complete(index: str, pattern: str) -> None:
    linked = {file for file, _ in links_of(CHECKOUT / index)}
    assert not {*CHECKOUT.glob(pattern)} - linked
