"""Runs SystemDS itself, and remembers what it printed and wrote."""

import hashlib
import shutil
import subprocess
import tempfile
from pathlib import Path

from compare import Outcome
from harness import CHECKOUT, SYSTEMDS_JAR
from workspace import Job

CACHE = CHECKOUT / "build-conformance"
SERVER = Path(__file__).with_name("Server.java")
# With one processor, the order of its sums and of a parfor's lines is the same on any machine.
OPTIONS = [
    "-XX:ActiveProcessorCount=1",
    "-XX:TieredStopAtLevel=1",
    "-Xmx2g",
    "-Duser.language=en",
]
OPTIONS += ["--add-modules", "jdk.incubator.vector"]


class Rejected(Exception):
    """SystemDS could not run a script."""


class SystemDS:
    """One JVM, started when first needed, whose scripts write to `folder`/out."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.server: subprocess.Popen[str] | None = None
        self.version = hashlib.sha256(SYSTEMDS_JAR.read_bytes() + SERVER.read_bytes())
        self.version.update(repr(OPTIONS).encode())

    def run(self, job: Job) -> Outcome:
        key = self.version.copy()
        key.update(repr(job.words).encode())
        for file in job.files:
            key.update(hashlib.sha256(file.read_bytes()).digest())
        entry = CACHE / key.hexdigest()[:32]
        if not entry.is_dir():
            self.record(job.words, entry)
        return Outcome((entry / "printed").read_text(), entry / "out")

    def record(self, words: list[str], entry: Path) -> None:
        out = self.folder / "out"
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        printed = self.ask(words)
        CACHE.mkdir(exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=CACHE))
        shutil.move(out, draft)
        (draft / "printed").write_text(printed)
        draft.rename(entry)

    def ask(self, words: list[str]) -> str:
        if not self.server:
            self.server = self.start()
        print(
            "-exec", "singlenode", *words, sep="\t", file=self.server.stdin, flush=True
        )
        printed = ""
        for line in self.server.stdout:
            if line == "\0succeeded\n":
                # It ends every run with its time, asked or not.
                return printed.rpartition("SystemDS Statistics:")[0]
            if line == "\0failed\n":
                raise Rejected(printed)
            printed += line
        raise RuntimeError(f"Java stopped:\n{(self.folder / 'java.log').read_text()}")

    def start(self) -> subprocess.Popen[str]:
        libraries = f"{SYSTEMDS_JAR}:{SYSTEMDS_JAR.parent}/lib/*"
        with open(self.folder / "java.log", "w") as log:
            return subprocess.Popen(
                ["java", *OPTIONS, "-cp", libraries, SERVER],
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def stop(self) -> None:
        if self.server:
            self.server.kill()
            self.server.communicate()
