"""prepare.py FERRY WORKLOAD SCALE FOLDER: writes a workload's inputs, for DML and for NumPy."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import scipy.sparse  # type: ignore[import-untyped]
import workloads


def save(name: str, matrix: workloads.Dense | workloads.Sparse, folder: Path) -> str:
    """Saves it for NumPy, and gives DML that loads it."""
    if isinstance(matrix, np.ndarray):
        np.save(folder / "numpy" / name, matrix)
        return f'{name} = read("numpy/{name}.npy")'
    scipy.sparse.save_npz(folder / "numpy" / name, matrix, compressed=False)
    entries = scipy.sparse.coo_matrix(matrix)
    np.save(
        folder / "entries",
        np.column_stack([entries.row + 1, entries.col + 1, entries.data]),
    )
    rows, cols = matrix.shape
    return f'E = read("entries.npy"); {name} = table(E[, 1], E[, 2], E[, 3], {rows}, {cols})'


def main(ferry: str, name: str, scale: str, where: str) -> None:
    workload, folder = workloads.load(name), Path(where)
    for part in "numpy", "binary":
        (folder / part).mkdir(parents=True)
    lines = []
    for variable, matrix in workload.make_inputs(
        np.random.default_rng(1), float(scale)
    ).items():
        lines.append(save(variable, matrix, folder))
        lines.append(f'write({variable}, "binary/{variable}", format="binary")')
    for variable, draw in workload.draws.items():
        lines.append(f'write({draw}, "numpy/{variable}.npy", format="npy")')
    subprocess.run([ferry, "-s", "\n".join(lines)], cwd=folder, check=True)
    (folder / "entries.npy").unlink(missing_ok=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
