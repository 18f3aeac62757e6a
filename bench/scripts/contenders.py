"""A workload with its inputs on disk, and the programs that solve it."""

import hashlib
import inspect
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import process
import workloads

HERE = Path(__file__).parent.resolve()

SYSTEMDS, NUMPY, FERRY = "SystemDS", "NumPy", "Ferry"
FERRY_GPU, FERRY_FORCED = "Ferry -gpu", "Ferry -gpu force"
CONTENDERS = (FERRY, FERRY_GPU, FERRY_FORCED, NUMPY, SYSTEMDS)

NATIVE = "<sysds.native.blas>openblas</sysds.native.blas>"
CODEGEN = "<sysds.codegen.enabled>true</sysds.codegen.enabled>"
SYSTEMDS_SETTINGS = {
    "plain": "",
    "native": NATIVE,
    "codegen": CODEGEN,
    "both": NATIVE + CODEGEN,
}
JAVA = ["java", "-Xmx12g", "--add-modules", "jdk.incubator.vector"]

# SystemDS reads a file when it is first used, and reorders statements unless a loop parts them.
SCRIPT = """{reads}
print("Read: " + ({first_cells}))
while (FALSE) {{}}
start = time()
while (FALSE) {{}}
{work}
print("Sum: " + sum(answer))
while (FALSE) {{}}
print("Nanoseconds: " + (time() - start))
write(answer, "answer", format="binary")
"""

# Some virtual machines drop cached files, and take seconds a gigabyte to back memory that has lain
# idle. Holding the inputs just before a run spares every contender both, whatever ran before it.
WARM_UP = (
    "import numpy, sys; held = [numpy.fromfile(path, 'u1') for path in sys.argv[1:]]"
)


@dataclass(frozen=True)
class Places:
    ferry: Path
    apache: Path  # has builtin/, nn/, SystemDS.jar and lib/
    inputs: Path


class Problem:
    """Its inputs are made once, and again whenever the code that makes them changes."""

    def __init__(self, places: Places, name: str, scale: float) -> None:
        self.places, self.name, self.workload = places, name, workloads.load(name)
        self.folder = places.inputs / f"{name}-{scale:g}"
        recipe = inspect.getsource(self.workload.make_inputs) + repr(
            self.workload.draws
        )
        stamp = self.folder / hashlib.sha256(recipe.encode()).hexdigest()
        if not stamp.exists():
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir(parents=True)
            prepare = HERE / "prepare.py"
            self.run(
                [sys.executable, prepare, places.ferry, name, str(scale), self.folder]
            )
            stamp.touch()
        self.write_script()

    def write_script(self) -> None:
        inputs = sorted(path.stem for path in self.folder.glob("binary/*.mtd"))
        script = SCRIPT.format(
            reads="\n".join(f'{name} = read("binary/{name}")' for name in inputs),
            first_cells=" + ".join(f"as.scalar({name}[1, 1])" for name in inputs),
            work=self.workload.dml,
        )
        (self.folder / "script.dml").write_text(script)

    def run(self, command: list[str | Path]) -> process.Run:
        return process.run(command, self.folder)

    def run_systemds(self, settings: str) -> process.Run:
        (self.folder / "settings.xml").write_text(
            f"<root>{SYSTEMDS_SETTINGS[settings]}</root>"
        )
        apache = self.places.apache
        main = [
            "-cp",
            f"{apache}/SystemDS.jar:{apache}/lib/*",
            "org.apache.sysds.api.DMLScript",
        ]
        flags = ["-exec", "singlenode", "-config", "settings.xml", "-f", "script.dml"]
        return self.run([*JAVA, *main, *flags])

    def solve(
        self, contender: str, settings: str = ""
    ) -> tuple[process.Run, workloads.Dense]:
        for old in self.folder.glob("answer*"):
            shutil.rmtree(old) if old.is_dir() else old.unlink()
        inputs = self.folder / ("numpy" if contender == NUMPY else "binary")
        self.run([sys.executable, "-c", WARM_UP, *inputs.iterdir()])
        ferry: list[str | Path] = [self.places.ferry, "--scripts", self.places.apache]
        if contender == NUMPY:
            run = self.run([sys.executable, HERE / "numpy_peer.py", self.name])
        elif contender == SYSTEMDS:
            run = self.run_systemds(settings or self.workload.systemds_settings)
        else:
            run = self.run(
                [*ferry, "-seed", "1", "-f", "script.dml", *contender.split()[1:]]
            )
        if contender != NUMPY:
            self.run(
                [*ferry, "-s", 'write(read("answer"), "answer.npy", format="npy")']
            )
        return run, np.load(self.folder / "answer.npy").ravel()
