"""numpy_peer.py WORKLOAD: does in NumPy what the workload's script does, in its folder."""

import sys
import time
from pathlib import Path

import numpy as np
import workloads


def read(path: Path) -> workloads.Dense | workloads.Sparse:
    if path.suffix == ".npy":
        return np.load(path)
    # Dense workloads are spared SciPy's start-up.
    from scipy.sparse import load_npz  # type: ignore[import-untyped]

    return load_npz(path)


def main(name: str) -> None:
    workload = workloads.load(name)
    inputs = {path.stem: read(path) for path in Path("numpy").iterdir()}
    start = time.perf_counter_ns()
    answer = workload.solve(**inputs)
    print("Nanoseconds:", time.perf_counter_ns() - start)
    np.save("answer", answer)


if __name__ == "__main__":
    main(sys.argv[1])
