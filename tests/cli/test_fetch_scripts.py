"""ferry-fetch-scripts, on a small wheel whose checksum stands in for Apache's."""

import hashlib
import io
import os
import runpy
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from zipfile import ZipFile

import pytest
from harness import CHECKOUT, COMMAND

IN_JAR = {
    "scripts/builtin/": "",
    "scripts/builtin/twice.dml": "m_twice = function(matrix[double] X)"
    " return (matrix[double] Y) { Y = 2 * X }",
    "scripts/nn/util.dml": "# util",
    "META-INF/LICENSE": "licence",
    "META-INF/NOTICE": "notice",
    "org/apache/Main.class": "code",
}
SCRIPTS = ["LICENSE", "NOTICE", "builtin/twice.dml", "nn/util.dml"]
Fetch = Callable[..., int]


def zipped(files: dict[str, str] | dict[str, bytes]) -> bytes:
    contents = io.BytesIO()
    with ZipFile(contents, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return contents.getvalue()


def visible_files(folder: Path) -> list[str]:
    paths = folder.rglob("[!.]*")
    return sorted(str(path.relative_to(folder)) for path in paths if path.is_file())


@pytest.fixture
def wheel(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("index") / "systemds-3.4.0-py3-none-any.whl"
    about = "systemds-3.4.0.dist-info"
    files = {
        "systemds/SystemDS.jar": zipped(IN_JAR),
        "systemds/lib/other.jar": b"other",
        "systemds/__init__.py": b"",
        f"{about}/METADATA": b"Metadata-Version: 2.1\nName: systemds\nVersion: 3.4.0\n",
        f"{about}/WHEEL": b"Wheel-Version: 1.0\nTag: py3-none-any\n",
    }
    path.write_bytes(zipped(files))
    return path


@pytest.fixture
def fetch(wheel: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Fetch:
    """The command's main(), in a home of its own, with a pip that sees only `wheel`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(wheel.parent))
    main = runpy.run_path(str(CHECKOUT / "scripts/ferry-fetch-scripts"))["main"]
    main.__globals__["WHEEL_SHA256"] = hashlib.sha256(wheel.read_bytes()).hexdigest()
    return lambda *words: int(main([str(word) for word in words]))


def test_it_downloads_once_into_the_users_folder(
    fetch: Fetch, wheel: Path, tmp_path: Path, capfd: pytest.CaptureFixture[str]
) -> None:
    pytest.importorskip("pip")
    assert fetch() == 0
    ours = tmp_path / ".local/share/ferry"
    assert [path.name for path in ours.iterdir()] == ["scripts"]
    assert visible_files(ours / "scripts") == SCRIPTS
    assert (ours / "scripts/NOTICE").read_text() == "notice"

    wheel.unlink()
    assert fetch() == 0
    assert "already in" in capfd.readouterr().out
    assert fetch("--with-jar") == 1
    assert "pip could not download" in capfd.readouterr().err
    assert visible_files(ours) == [f"scripts/{name}" for name in SCRIPTS]


def test_it_adds_the_jar_and_restores_what_is_missing(
    fetch: Fetch, wheel: Path
) -> None:
    assert fetch("--wheel", wheel, "a/b") == 0
    assert fetch("--wheel", wheel, "a/b", "--with-jar") == 0
    Path("a/b/nn/util.dml").unlink()
    assert fetch("--wheel", wheel, "a/b") == 0
    expected = sorted([*SCRIPTS, "SystemDS.jar", "lib/other.jar"])
    assert visible_files(Path("a/b")) == expected
    assert list(Path("a").iterdir()) == [Path("a/b")]


@pytest.mark.parametrize("mine", ["nn/util.dml", "nn/mine.dml"])
def test_it_never_loses_a_users_file(
    fetch: Fetch, wheel: Path, mine: str, capsys: pytest.CaptureFixture[str]
) -> None:
    Path("scripts").mkdir()
    assert fetch("--wheel", wheel, "scripts") == 0
    Path("scripts", mine).write_text("mine")
    assert fetch("--wheel", wheel, "scripts", "--with-jar") == 1
    assert f"{mine} is new or changed" in capsys.readouterr().err
    for taken in (".", "scripts/nn", f"scripts/{mine}"):
        assert fetch("--wheel", wheel, taken) == 1
    assert Path("scripts", mine).read_text() == "mine"


def test_the_real_command_refuses_another_wheel(wheel: Path, tmp_path: Path) -> None:
    command = COMMAND.with_name("ferry-fetch-scripts")
    done = subprocess.run(
        [sys.executable, command, "--wheel", wheel, tmp_path / "scripts"],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 1
    assert hashlib.sha256(wheel.read_bytes()).hexdigest() in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_an_interrupted_download_leaves_nothing(tmp_path: Path) -> None:
    (tmp_path / "pip.py").write_text(
        "import os, signal, tempfile\n"
        "tempfile.mkdtemp()\n"
        "os.kill(os.getppid(), signal.SIGTERM)\n"
        "signal.pause()\n"
    )
    room = tmp_path / "room"
    room.mkdir()
    done = subprocess.run(
        [sys.executable, CHECKOUT / "scripts/ferry-fetch-scripts", room / "scripts"],
        env={**os.environ, "PYTHONPATH": str(tmp_path), "TMPDIR": str(room)},
        check=False,
    )
    assert done.returncode == 128 + signal.SIGTERM
    assert list(room.iterdir()) == []
