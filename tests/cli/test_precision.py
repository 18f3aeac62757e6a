"""--precision single: matrices of floats, and scalars that are still doubles."""

import numpy as np
import pytest
from harness import Ferry

SINGLE = ("--precision", "single")
FORMATS = ["csv", "tsv", "text", "mm", "libsvm", "npy", "binary"]


def test_matrices_hold_floats_and_scalars_doubles(ferry_anywhere: Ferry) -> None:
    script = """
        X = matrix("16777216 0.1", 1, 2)
        print(as.scalar(X[1, 1] + 1))
        print(as.scalar(X[1, 1]) + 1)
        print(as.scalar(X[1, 2]))
        print(0.1)
    """
    printed = [float(word) for word in ferry_anywhere.run(script, *SINGLE).split()]
    assert printed == [2**24, 2**24 + 1, float(np.float32(0.1)), 0.1]


def test_the_device_is_sent_half_the_bytes(ferry: Ferry, device: str) -> None:
    ferry.save("X", np.ones((32, 32)))
    words = ("-s", 'Y = read("X") + 1', "--device", device, "-gpu", "force")
    assert ferry.report(*words, *SINGLE)[1]["bytes_to_device"] == 32 * 32 * 4


def test_every_format_is_read_and_written(ferry: Ferry) -> None:
    """Files of doubles are rounded as NumPy rounds, and files of floats lose nothing."""
    random = np.random.default_rng(7)
    dense = random.normal(size=(40, 30)) * 10.0 ** random.integers(-30, 30, (40, 30))
    dense[0, :4] = [1e-60, -1e60, 1e-40, np.nan]
    inputs = {"dense": dense, "sparse": dense * (random.random(dense.shape) < 0.05)}
    inputs["sparse"][0, :4] = [1e-60, 0, 0, 0]
    cases = [(name, form) for name in inputs for form in FORMATS]
    for name, cells in inputs.items():
        ferry.save(name, cells)

    def copy_all(source: str, target: str, form: str, *words: str) -> None:
        lines = (
            f'X = read("{source}"); write(X, "{target}", format="{form}")'.format(n, f)
            for n, f in cases
        )
        ferry.run("\n".join(lines), *words)

    copy_all("{0}", "{0}-64.{1}", "{1}")
    copy_all("{0}-64.{1}", "{0}-32.{1}", "{1}", *SINGLE)
    copy_all("{0}-32.{1}", "{0}-{1}.out", "csv")
    for name, form in cases:
        with np.errstate(over="ignore"):
            floats = inputs[name].astype(np.float32)
        np.testing.assert_array_equal(ferry.load(f"{name}-{form}.out"), floats, form)
        if form == "npy":
            saved = np.load(ferry.folder / f"{name}-32.npy")
            np.testing.assert_array_equal(saved, floats, strict=True)
        if form == "text":
            sidecar = (ferry.folder / f"{name}-32.text.mtd").read_text()
            assert f'"nnz": {np.count_nonzero(floats)},' in sidecar


def test_a_scalars_file_keeps_a_double(ferry: Ferry) -> None:
    assert ferry.run('x = 0.1; write(x, "x"); print(read("x"))', *SINGLE) == "0.1\n"


def test_a_fraction_held_as_a_float_picks_the_rank_that_was_meant(ferry: Ferry) -> None:
    script = 'print(toString(t(quantile(seq(1, 60), matrix("0.1 0.3 1", 3, 1)))))'
    assert ferry.run(script, *SINGLE).split() == ["6.000", "18.000", "60.000"]


@pytest.mark.parametrize("sparsity", [1, 0.5, 0.1])
def test_a_uniform_float_stays_below_the_maximum(ferry: Ferry, sparsity: float) -> None:
    """Floats are 1 apart here, so a quarter of the values would round to the maximum."""
    call = (
        f"rand(rows=50, cols=50, min=2^23, max=2^23 + 2, sparsity={sparsity}, seed=1)"
    )
    assert ferry.run(f"print(max({call}) - 2^23)", *SINGLE) == "1.0\n"
