"""rand() and sample(), against a model of the generators and figures from SystemDS."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pytest
from harness import Ferry, Matrix
from scipy import stats

# A sum in which every cell's place counts, and what SystemDS 3.4 prints for it.
FINGERPRINT = "print(as.scalar(t(seq(1, nrow(X))) %*% X %*% sqrt(seq(1, ncol(X)))))"
RECORDED = {
    "rand(rows=3, cols=4, min=-2, max=5.5, seed=1)": 79.1788873595776,
    "rand(rows=2100, cols=3, seed=-7)": 4633025.998202739,
    "Rand(rows=1003, cols=1010, seed=12345678901)": 5.389206650514865e9,
    'rand(rows=5, cols=2100, pdf="normal", seed=2)': 5699.65920841791,
    "rand(rows=1100, cols=1100, sparsity=0.6, seed=3)": 4.418263180905484e9,
    "rand(rows=1100, cols=1100, sparsity=0.3, seed=3)": 2.213604694829802e9,
    "rand(rows=50, cols=20, sparsity=0.2, seed=4)": 8295.07332761661,
    "rand(rows=100, cols=40, sparsity=0.2, seed=4)": 87024.69384538065,
    "rand(rows=900, cols=1, sparsity=0.05, seed=4)": 10209.646664926935,
    "rand(rows=2003, cols=2100, sparsity=0.001, seed=5)": 6.505091737420735e7,
    "rand(rows=1e5, cols=1e5, sparsity=1e-7, seed=5)": 5.623938981947298e9,
    "rand(rows=50, cols=50, min=2, max=2, sparsity=0.1, seed=6)": 54962.53175085937,
    'rand(rows=90, cols=90, pdf="normal", sparsity=0.1, seed=6)': 11136.112228699165,
    'rand(rows=1200, cols=70, pdf="poisson", seed=7)': 2.838943919259865e8,
    'rand(rows=99, cols=99, pdf="poisson", lambda=77.7, seed=7)': 2.5421578823405617e8,
    'rand(rows=99, cols=99, pdf="poisson", lambda=2000, sparsity=0.5, seed=7)': 3.3044367690208054e9,
    "sample(10, 10, 8)": 303.0,
    "sample(1024, 64, FALSE, 8)": 1025365.0,
    "sample(7, 9000, TRUE, 8)": 1.6219597e8,
    "sample(1e12, 100, TRUE, 8)": 2.658778025450141e15,
}


def java_ints(seed: int) -> Iterator[int]:
    state = seed ^ 0x5DEECE66D
    while True:
        state = (state * 0x5DEECE66D + 11) % 2**48
        yield state >> 16


def java_doubles(seed: int) -> Iterator[float]:
    ints = java_ints(seed)
    while True:
        yield ((next(ints) >> 6) * 2**27 + (next(ints) >> 5)) / 2**53


def well1024a(v: list[int]) -> Iterator[int]:
    def mix(word: int, shift: int) -> int:
        return (word ^ (word << shift)) & 0xFFFFFFFF

    while True:
        z1, z2 = v[0] ^ v[3] ^ (v[3] >> 8), mix(v[24], 19) ^ mix(v[10], 14)
        v = [mix(v[31], 11) ^ mix(z1, 7) ^ mix(z2, 13), z1 ^ z2, *v[1:31]]
        yield v[0]


def model(rows: int, cols: int, seed: int) -> Matrix:
    """Dense uniforms in [0, 1)."""
    words = well1024a(list(islice(java_ints(seed), 32)))
    cells = np.empty((rows, cols))
    for row in range(0, rows, 1000):
        for col in range(0, cols, 1000):
            block = cells[row : row + 1000, col : col + 1000]
            stream = java_doubles(next(words) << 32 | next(words))
            block.flat[:] = list(islice(stream, 1, block.size + 1))
    return cells


def test_uniforms_are_exact(ferry: Ferry) -> None:
    wanted = {
        "rand(seed=0)": model(1, 1, 0),
        "rand(rows=2001, cols=3, seed=-5)": model(2001, 3, -5),
        "rand(rows=3, cols=2001, min=-1, max=2.5, seed=9)": -1
        + 3.5 * model(3, 2001, 9),
        "rand(rows=2, cols=2, min=Inf, max=Inf)": np.full((2, 2), np.inf),
        "rand(rows=2, cols=2, sparsity=0)": np.zeros((2, 2)),
    }
    for call, got in ferry.compute(list(wanted), {}).items():
        np.testing.assert_array_equal(got, wanted[call], err_msg=call)


def test_floats_are_the_doubles_rounded(ferry: Ferry) -> None:
    ferry.flags = ("--precision", "single")
    [got] = ferry.compute(["rand(rows=3, cols=1500, seed=1)"], {}).values()
    assert (got.astype(np.float32) == model(3, 1500, 1).astype(np.float32)).all()


@pytest.mark.parametrize("flags", [(), ("--host-memory", "4M")], ids=["roomy", "tight"])
def test_seeds_give_what_systemds_gives(ferry: Ferry, flags: tuple[str, ...]) -> None:
    script = "\n".join(f"X = {call}; {FINGERPRINT}" for call in RECORDED)
    got = [float(line) for line in ferry.run(script, *flags).split()]
    np.testing.assert_allclose(got, list(RECORDED.values()), rtol=1e-12)


def test_a_row_may_exceed_the_budget(ferry: Ferry) -> None:
    script = 'X = rand(rows=1, cols=300001, pdf="normal", seed=1)\nprint(sum(X ^ 3))'
    tight = ferry.run(script, "--host-memory", "1M")
    assert float(tight) == pytest.approx(float(ferry.run(script)), rel=1e-11)


def test_streams_that_cannot_jump_go_on_from_piece_to_piece(ferry: Ferry) -> None:
    calls = [
        'rand(rows=40, cols=2003, sparsity=0.3, pdf="normal", seed=1)',
        'rand(rows=40, cols=2003, pdf="poisson", lambda=2, seed=2)',
        "rand(rows=2100, cols=31, sparsity=0.7, seed=3)",
    ]
    wanted = ferry.compute(calls, {})
    ferry.flags = ("--host-memory", "1M")
    for call, got in ferry.compute(calls, {}).items():
        np.testing.assert_array_equal(got, wanted[call], err_msg=call)


def test_a_sparse_last_block_keeps_the_others(ferry: Ferry) -> None:
    """SystemDS loses all but the last row of this one."""
    long, short = ferry.compute(
        [f"rand(rows={rows}, cols=17, sparsity=0.3, seed=1)" for rows in (1001, 1000)],
        {},
    ).values()
    assert (long[:1000] == short).all()
    assert (short != 0).mean() == pytest.approx(0.3, abs=0.02)


def test_unseeded_calls_differ_unless_the_run_has_a_seed(ferry: Ferry) -> None:
    script = "for (i in 1:2) { print(sum(rand(seed=-1))); print(sum(sample(1e15, 1, TRUE))) }"
    assert len(set((ferry.run(script) + ferry.run(script)).split())) == 8
    seeded = ferry.run(script, "-seed", "3")
    assert len(set(seeded.split())) == 4
    assert ferry.run(script, "-seed", "3") == seeded


def test_unseeded_calls_have_their_distributions(ferry: Ferry) -> None:
    ferry.flags = ("-seed", "1")
    uniform, normal, shuffled = ferry.compute(
        ["rand(rows=5000)", 'rand(rows=5000, pdf="normal")', "sample(50, 50)"], {}
    ).values()
    assert stats.kstest(uniform.ravel(), "uniform").pvalue > 0.001
    assert stats.kstest(normal.ravel(), "norm").pvalue > 0.001
    assert sorted(shuffled.ravel()) == list(range(1, 51))


def test_empty_results(ferry: Ferry) -> None:
    calls = [
        "rand(rows=0, cols=3)",
        "rand(rows=3, cols=0, sparsity=0.1)",
        "sample(5, 0)",
    ]
    script = "\n".join(f'X = {call}; print(nrow(X) + "x" + ncol(X))' for call in calls)
    assert ferry.run(script).split() == ["0x3", "3x0", "0x1"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("rand(rows=-1)", "rows cannot be negative"),
        ("rand(sparsity=1.5)", "sparsity must be from 0 to 1"),
        ('rand(pdf="gamma")', 'not "gamma"'),
        ('rand(pdf="poisson", lambda=0)', "lambda must be above 0"),
        ("rand(rows=1e18, cols=1e7)", "too large"),
        ("rand(rows=1e9, cols=1e9, sparsity=1e-15)", "too large"),
        ("sample(3, 4)", "cannot draw 4 of 3 numbers without replacement"),
        ("sample(1e12, 4)", "range can be at most"),
        ("sample(0, 4, TRUE)", "range of 0"),
        ("sample(9, 4, 1, 1)", "replace must be TRUE or FALSE"),
    ],
)
def test_mistakes(ferry: Ferry, call: str, words: str) -> None:
    assert words in ferry.fail(f"print(sum({call}))")
