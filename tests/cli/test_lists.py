"""Lists. Their mistakes are in test_errors.py, and their limits in test_limits.py."""

import re

import numpy as np
from harness import Ferry, assert_close


def check(ferry: Ferry, setup: str, expected: dict[str, str]) -> None:
    """Each key is statements and then an expression. Lists are compared as [a, [b, c]]."""
    lines = []
    for case in expected:
        statements, _, expression = case.rpartition(";")
        lines.append(f"{setup}; {statements}; print({expression}); print('#')")
    printed = ferry.run("\n".join(lines)).replace("List containing:]", "[]")
    printed = re.sub(r"List containing:|Matrix:|\n", "", printed)
    assert dict(zip(expected, printed.split("#")[:-1], strict=True)) == expected


def test_reading(ferry: Ferry) -> None:
    check(
        ferry,
        "L = list(7, 'x', list(2.5, TRUE)); N = list(a=1, b=2, c=3)",
        {
            "L[2]": "[x]",
            "L[2:3]": "[x, [2.5, TRUE]]",
            "L[1, 1]": "[7]",
            "N['b']": "[2]",
            "N['b':'c']": "[2, 3]",
            "M = N[2:3]; M['c']": "[3]",
            "length(L) + ' ' + nrow(L) + ' ' + ncol(L) + ' ' + length(list())": "3 3 1 0",
            "as.scalar(L[1]) + 1": "8",
            "as.scalar(L[2, 1])": "x",
            "as.list(L[3])": "[2.5, TRUE]",
            "as.list(L[1])": "[7]",
            "[1, 2 + 3, 'a']": "[1, 5, a]",
        },
    )


def test_changing(ferry: Ferry) -> None:
    check(
        ferry,
        "L = list(1, 2, 3); N = list(a=1, b=2)",
        {
            "L[2] = 'x'; L": "[1, x, 3]",
            "L[2] = list(7); L": "[1, 7, 3]",
            "L[2] = list(L); L": "[1, [1, 2, 3], 3]",
            "L[1:2] = L[2:3]; L": "[2, 3, 3]",
            "L[3] = matrix(4, 1, 1); L": "[1, 2, 4.000]",
            "N['b'] = 5; N['b']": "[5]",
            "N['b'] = list(z=5); N['z']": "[5]",
            "L[1:3] = list(a=4, b=5, c=6); L['b']": "[5]",
            "list(ifelse(TRUE, N, 7), ifelse(FALSE, N, 7))": "[[1, 2], 7]",
            "append(L, 4)": "[1, 2, 3, 4]",
            "append(L, L[1])": "[1, 2, 3, 1]",
            "append(L, N)": "[1, 2, 3, [1, 2]]",
            "L = append(L, L); L": "[1, 2, 3, [1, 2, 3]]",
            "rbind(L, list())": "[1, 2, 3, []]",
            "N = append(N, list(c=3)); N['c']": "[3]",
            "[rest, item] = remove(L, 2); list(rest, item)": "[[1, 3], [2]]",
            "[N, item] = remove(N, 1); N['b']": "[2]",
        },
    )


def test_lists_are_values(ferry: Ferry) -> None:
    setup = "X = matrix(1, 1, 1); s = 'a'; L = list(X, s)"
    check(
        ferry,
        setup,
        {
            "M = L; M[2] = 0; L": "[1.000, a]",
            "M = append(L, 0); [M, x] = remove(L, 1); L": "[1.000, a]",
            "X[1, 1] = 5; s = s + 'b'; L": "[1.000, a]",
            "Y = as.matrix(L[1]); Y[1, 1] = 5; L": "[1.000, a]",
            "f = function(list[unknown] L) return (list[unknown] L) { L[1] = 0 }; list(f(L), L)": (
                "[[0, a], [1.000, a]]"
            ),
        },
    )


def test_named_entries_are_in_the_order_that_systemds_gives_them(ferry: Ferry) -> None:
    names = [
        "W1",
        "b1",
        "W2",
        "b2",
        "W3",
        "b3",
        "lr",
        "mu",
        "decay",
        "lambda",
        "C",
        "Hin",
        "Win",
    ]
    entries = [f"{name}={i}" for i, name in enumerate(names, 1)]
    check(
        ferry,
        "",
        {
            "list(z=1, b=2, y=3, a=4)": "[4, 2, 3, 1]",
            "list(z=1, b=2, 3)": "[1, 2, 3]",
            # These share a bin, and the ninth makes the table grow early.
            "list(aa=1, aq=2, bb=3, br=4, cc=5, cs=6, dd=7, dt=8, ee=9)": "[1, 3, 5, 7, 9, 2, 4, 6, 8]",
            f"list({', '.join(entries[:12])})": "[4, 6, 10, 11, 7, 8, 1, 9, 3, 5, 12, 2]",
            f"list({', '.join(entries)})": "[11, 7, 8, 9, 12, 2, 4, 6, 10, 1, 3, 5, 13]",
        },
    )


def test_lists_become_matrices(ferry_anywhere: Ferry) -> None:
    random = np.random.default_rng(1)
    a, b, c = random.normal(size=(3, 4, 2))
    expected = {
        "as.matrix(list(A))": a,
        "as.matrix(list(1, 2.5, TRUE))": [[1], [2.5], [1]],
        "cbind(list(A, B, C))": np.hstack([a, b, c]),
        "rbind(list(A, list(B, C)))": np.vstack([a, b, c]),
        "rbind(A, list(B, C))": np.vstack([a, b, c]),
        "nrow(rbind(list()))": 0,
    }
    results = ferry_anywhere.compute(list(expected), {"A": a, "B": b, "C": c})
    for expression, value in expected.items():
        assert_close(results[expression], value)


def test_words_for_missing_values_may_be_a_list(ferry: Ferry) -> None:
    (ferry.folder / "X.csv").write_text("1,?\nnone,4\n")
    script = "print(read('X.csv', format='csv', naStrings=%s))"
    expected = "1.000 NaN\nNaN 4.000\n\n"
    assert ferry.run(script % "['?', 'none']") == expected
    assert ferry.run(script % "'?,none'") == expected
