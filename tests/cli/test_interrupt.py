"""Ctrl-C and its kin. Every script here would run or wait for ever, so none is raced."""

import fcntl
import json
import os
import resource
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import COMMAND, Ferry

STOPS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
PATIENCE = 120


@contextmanager
def running(
    ferry: Ferry, script: str, *words: str, ignored: int | None = None
) -> Iterator[subprocess.Popen[str]]:
    """A run that has begun its script."""

    def set_dispositions() -> None:
        for stop in STOPS:
            signal.signal(stop, signal.SIG_IGN if stop == ignored else signal.SIG_DFL)

    with subprocess.Popen(
        [COMMAND, "-s", f'print("begun"); {script}', *words],
        cwd=ferry.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=set_dispositions,  # noqa: PLW1509
    ) as process:
        try:
            await_line(process, "begun")
            yield process
        finally:
            process.kill()


def await_line(process: subprocess.Popen[str], line: str) -> None:
    assert process.stdout
    assert process.stdout.readline() == f"{line}\n"


def assert_dies_quietly(process: subprocess.Popen[str], stop: int) -> None:
    assert process.wait(PATIENCE) == -stop
    assert process.stderr
    assert process.stderr.read() == ""


def stop_on_event(
    ferry: Ferry, script: str, folder: Path, event: int, *words: str
) -> None:
    """The kernel sends the signal from within the first call that so changes `folder`."""
    os.mkfifo(ferry.folder / "go")
    script = f'A = read("go", format="csv"); {script}; while (TRUE) x = 1'
    with running(ferry, script, *words) as process:
        watched = os.open(folder, os.O_RDONLY)
        try:
            fcntl.fcntl(watched, fcntl.F_SETSIG, signal.SIGINT)
            fcntl.fcntl(watched, fcntl.F_SETOWN, process.pid)
            try:
                fcntl.fcntl(watched, fcntl.F_NOTIFY, event)
            except OSError:
                pytest.skip("this kernel has no dnotify")
            (ferry.folder / "go").write_text("1\n2\n3\n")
            assert_dies_quietly(process, signal.SIGINT)
        finally:
            os.close(watched)


def contents(folder: Path) -> dict[str, bytes | None]:
    return {
        str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


@pytest.mark.parametrize("stop", STOPS)
def test_a_computation_that_spills(ferry: Ferry, stop: int) -> None:
    budget = ("--host-memory", "1M", "--spill-dir", ".", "--report", "report")
    script = "A = matrix(1, 600, 600) + 1; print(sum(A)); while (TRUE) A = A %*% A"
    with running(ferry, script, *budget) as process:
        await_line(process, "720000.0")
        process.send_signal(stop)
        assert_dies_quietly(process, stop)
    assert contents(ferry.folder) == {}


def test_a_read_that_waits(ferry: Ferry) -> None:
    os.mkfifo(ferry.folder / "pipe")
    with (
        running(ferry, 'X = read("pipe", format="csv")') as process,
        (ferry.folder / "pipe").open("wb", buffering=0) as pipe,
    ):
        pipe.write(b"1,2\n")
        process.send_signal(signal.SIGINT)
        assert_dies_quietly(process, signal.SIGINT)


def test_a_print_that_waits(ferry: Ferry) -> None:
    script = 's = "x"; for (i in 1:20) s = s + s; print(s)'
    with running(ferry, script) as process:
        assert process.stdout
        assert process.stdout.read(1) == "x"
        process.send_signal(signal.SIGTERM)
        assert_dies_quietly(process, signal.SIGTERM)


def test_an_ignored_signal_stays_so(ferry: Ferry) -> None:
    os.mkfifo(ferry.folder / "pipe")
    script = 'print(sum(read("pipe", format="csv")))'
    with running(ferry, script, ignored=signal.SIGHUP) as process:
        process.send_signal(signal.SIGHUP)
        (ferry.folder / "pipe").write_text("1,2\n")
        await_line(process, "3.0")
        assert process.wait(PATIENCE) == 0


def stop_a_write(ferry: Ferry, script: str, stop: int, *words: str) -> None:
    """The script writes X, and hangs on its sidecar, a pipe, while X has its temporary name."""
    os.mkfifo(ferry.folder / "X.mtd")
    before = contents(ferry.folder)
    with running(ferry, script, *words) as process:
        while not any(ferry.folder.glob(".ferry-*")):
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(stop)
        assert_dies_quietly(process, stop)
    assert contents(ferry.folder) == before


@pytest.mark.parametrize(
    ("stop", "what"),
    list(
        zip(
            STOPS,
            ['seq(1, 99), "X"', 'seq(1, 99), "X", format="csv", parts=9', '7, "X"'],
            strict=True,
        )
    ),
)
def test_a_write_leaves_the_old_file(ferry: Ferry, stop: int, what: str) -> None:
    (ferry.folder / "X").write_text("old")
    stop_a_write(ferry, f"write({what})", stop)


def test_a_limit_on_file_size_is_an_error_and_not_a_signal(ferry: Ferry) -> None:
    done = subprocess.run(
        [COMMAND, "-s", 'write(seq(1, 9999), "X")'],
        cwd=ferry.folder,
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert done.returncode == 1
    assert "File too large" in done.stderr
    assert contents(ferry.folder) == {}


def test_a_driver_that_has_built_kernels_does_not_take_the_signal(
    ferry: Ferry, device: str
) -> None:
    script = 'write(exp(matrix("1 2", 1, 2)), "X")'
    stop_a_write(ferry, script, signal.SIGINT, "--device", device, "-gpu", "force")


@pytest.mark.parametrize("parts", [0, 3])
@pytest.mark.parametrize("event", ["DN_CREATE", "DN_RENAME"])
def test_a_file_and_its_sidecar_change_together(
    ferry: Ferry, event: str, parts: int
) -> None:
    ferry.succeed("-s", 'write(seq(1, 2), "out/X", format="csv", parts=2)')
    out = ferry.folder / "out"
    script = f'write(A, "out/X", format="csv", parts={parts})'
    stop_on_event(ferry, script, out, getattr(fcntl, event))

    assert sorted(path.name for path in out.iterdir()) == ["X", "X.mtd"]
    files = sorted((out / "X").iterdir()) if (out / "X").is_dir() else [out / "X"]
    cells = [float(word) for file in files for word in file.read_text().split()]
    assert cells in ([[1, 2, 3]] if event == "DN_RENAME" else [[1, 2], [1, 2, 3]])
    assert json.loads((out / "X.mtd").read_text())["rows"] == len(cells)


def test_a_kernel_is_cached_whole_or_not_at_all(
    ferry: Ferry, device: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    cache = ferry.folder / "cache"
    cache.mkdir()
    monkeypatch.setenv("FERRY_CACHE_DIR", str(cache))
    words = ("--device", device, "-gpu", "force")
    stop_on_event(ferry, "B = exp(A)", cache, fcntl.DN_CREATE, *words)
    assert {path.suffix for path in cache.iterdir()} == {".kernel"}
