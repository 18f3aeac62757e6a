"""Fixtures: the two programs, in one folder."""

from collections.abc import Iterator
from pathlib import Path

import pytest
from harness import Ferry
from systemds import SystemDS
from workspace import prepare

PLACES = {
    "host": (),
    "device": ("-gpu", "force"),
    "budget": ("-gpu", "force", "--device-memory", "64K"),
}


@pytest.fixture(scope="session")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("conformance")
    prepare(folder)
    return folder


@pytest.fixture(scope="session")
def systemds(folder: Path) -> Iterator[SystemDS]:
    systemds = SystemDS(folder)
    yield systemds
    systemds.stop()


@pytest.fixture
def ferry(folder: Path, place: str) -> Ferry:
    return Ferry(folder, ("--scripts", "scripts", *PLACES[place]))
