"""Distribution functions and their inverses, against SciPy."""

from typing import Any

import numpy as np
import pytest
from harness import Ferry
from scipy import stats

# A builtin's suffix, its parameters, and the same distribution in SciPy.
CASES = [
    ("norm", "mean=0", stats.norm()),
    ("norm", "mean=-3, sd=0.25", stats.norm(-3, 0.25)),
    ("exp", "rate=2.5", stats.expon(scale=0.4)),
    *(("chisq", f"df={n}", stats.chi2(n)) for n in (1, 2, 7, 31, 1000, 100000)),
    *(("t", f"df={n}", stats.t(n)) for n in (1, 2, 5, 30, 1000, 100000)),
    *(
        ("f", f"df1={m}, df2={n}", stats.f(m, n))
        for m, n in [(1, 1), (2, 9), (40, 3), (5, 10000), (300, 700)]
    ),
]
CHANCES = [1e-60, 1e-12, 1e-3, 0.05, 0.3, 0.5, 0.8, 0.999]


def values(ferry: Ferry, calls: list[str]) -> list[float]:
    printed = ferry.run("\n".join(f"print({call})" for call in calls))
    return [float(line) for line in printed.split()]


@pytest.mark.parametrize("is_lower", [True, False])
def test_quantiles_and_probabilities(ferry: Ferry, is_lower: bool) -> None:
    """SciPy's own quantiles are rough in the tails, so its probabilities judge both."""
    cases = [(*case, p) for case in CASES for p in CHANCES]
    tail = f"lower.tail={str(is_lower).upper()}"

    def reference(law: Any, x: float) -> float:
        return float(law.cdf(x) if is_lower else law.sf(x))

    points = values(
        ferry, [f"q{name}(target={p}, {rest}, {tail})" for name, rest, _, p in cases]
    )
    wanted = [reference(case[2], x) for case, x in zip(cases, points, strict=True)]
    np.testing.assert_allclose(wanted, [p for *_, p in cases], rtol=1e-9)
    calls = [
        f"p{name}(target={x!r}, {rest}, {tail})"
        for (name, rest, *_), x in zip(cases, points, strict=True)
    ]
    np.testing.assert_allclose(values(ferry, calls), wanted, rtol=1e-9)


def test_names_defaults_and_ends(ferry: Ferry) -> None:
    wanted = {
        'cdf(target=1, dist="normal")': stats.norm.cdf(1),
        'cdf(target=1, dist="exp")': stats.expon.cdf(1),
        'cdf(target=1, dist="t", df=3, lower.tail=FALSE)': stats.t.sf(1, 3),
        'icdf(target=0.2, dist="chisq", df=4)': stats.chi2.ppf(0.2, 4),
        'invcdf(target=0.2, dist="F", df1=4, df2=6)': stats.f.ppf(0.2, 4, 6),
        "pchisq(target=3, df=2.7)": stats.chi2.cdf(3, 2),
        "pt(target=-1e200, df=1)": 1e-200 / np.pi,
        "pt(target=-2, df=2e9)": stats.norm.cdf(-2) + 2.5 * stats.norm.pdf(2) / 2e9,
        "qnorm(target=0.5)": 0,
        "qt(target=0.5, df=4)": 0,
        "qnorm(target=0)": -np.inf,
        "qt(target=1, df=4)": np.inf,
        "qchisq(target=0, df=3)": 0,
        "qf(target=1, df1=3, df2=3)": np.inf,
        "pchisq(target=-1, df=3)": 0,
        "pchisq(target=Inf, df=3)": 1,
        "pf(target=Inf, df1=3, df2=3)": 1,
        "pt(target=-Inf, df=3)": 0,
        "pt(target=0, df=3)": 0.5,
        "pt(target=NaN, df=3)": np.nan,
        "qexp(target=NaN)": np.nan,
    }
    got = values(ferry, list(wanted))
    np.testing.assert_allclose(got, list(wanted.values()), rtol=1e-12)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("qnorm(target=1.5)", "probability from 0 to 1, but got 1.5"),
        ("pnorm(target=1, sd=0)", "sd must be positive"),
        ("pt(target=1, df=0)", "df must be from 1"),
        ('cdf(target=1, dist="f", df1=2)', "needs a value for 'df2'"),
        ('cdf(target=1, dist="gamma")', 'not "gamma"'),
    ],
)
def test_mistakes(ferry: Ferry, call: str, words: str) -> None:
    assert words in ferry.fail(f"print({call})")
