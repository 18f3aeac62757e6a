"""Statements, functions, other files and $arguments."""

import pytest
from harness import Ferry


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("for (i in 1:3)", "1 2 3"),
        ("for (i in 1:0)", "1 0"),
        ("for (i in 1:4-1)", "1 2 3"),
        ("for (i in 1.5:3.5)", "1 2 3"),
        ("for (i in seq(3, 1))", "3 2 1"),
        ("for (i in seq(3, 1, 1))", ""),
        ("for (i in seq(1, 6, 2))", "1 3 5"),
        ("for (i in seq(5, 0, -5))", "5 0"),
        ("for (i in 9223372036854775807:9223372036854775807)", "9223372036854775807"),
        ("parfor (i in 1:2, check=0, mode=LOCAL, opt=CONSTRAINED)", "1 2"),
    ],
)
def test_loop_ranges(ferry: Ferry, header: str, values: str) -> None:
    assert ferry.run(header + " print(i)").split() == values.split()


def test_control_flow(ferry: Ferry) -> None:
    script = """
        n <- 27; steps = 0  # Collatz
        while (n != 1) {
            if (n %% 2) n = 3 * n + 1; else n = n %/% 2
            steps += 1
        }
        /* There is no block scope. */
        if (steps < 100) { size = "short" } else if (steps < 200) { size = "long" } else { }
        for (i in 1:3) { last = i; i = 10 }
        print(steps + " " + size + " " + last)
    """
    assert ferry.run(script) == "111 long 3\n"


def test_function_arguments(ferry: Ferry) -> None:
    script = """
        show(2.7, 3, 4, 1)
        show(flag=FALSE, whole=1)
        show = function(Integer whole, double real = whole * 2, String text = "-", boolean flag) {
            print(whole + " " + real + " " + text + " " + flag)
        }
    """
    assert ferry.run(script) == "2 3.0 4 TRUE\n1 2.0 - FALSE\n"


def test_names_may_be_cut_short_where_every_argument_is_in_place(ferry: Ferry) -> None:
    define = (
        "f = function(int n, int padh, int padw) { print(n + ' ' + padh + ' ' + padw) }"
    )
    assert ferry.run(define + "f(1, pad=2, pad=3)") == "1 2 3\n"
    assert "no parameter 'pad'" in ferry.fail(define + "f(pad=2, n=1, pad=3)")
    define = "f = function(int ab, int a) { print(ab + ' ' + a) }"
    assert ferry.run(define + "f(a=1, 2)") == "2 1\n"


def test_exists(ferry: Ferry) -> None:
    script = """
        f = function() return (boolean b) { b = exists(early) }
        early = 1
        if (FALSE) skipped = 1
        print(exists(early) + " " + exists("early") + " " + exists(skipped) + " " + f())
        print(exists(late) + " " + exists("never"))
        late = "a"
        late = late + exists(late)
        print(late)
    """
    assert ferry.run(script) == "TRUE TRUE FALSE FALSE\nFALSE FALSE\naTRUE\n"


def test_second_spellings_of_builtins(ferry: Ferry) -> None:
    script = """
        X = matrix("1 2 3 NaN", 2, 2)
        print(castAsScalar(X[1, 2]) + " " + as.boolean(0) + " " + sum(isNA(X)) + " " + tr(X > 0))
        print(rbind("two", "lines"))
    """
    assert ferry.run(script) == "2.0 FALSE 1.0 1.0\ntwo\nlines\n"


# What SystemDS 3.4 prints.
LAYOUTS = {
    "toString(X)": "0.500 0.000 -0.000\n2.500 NaN 123456789.123\n",
    "toString(X, decimal=0)": "0 0 -0\n2 NaN 123456789\n",
    "toString(X, decimal=-1)": "0.5 0 -0\n2.5 NaN 123456789.123\n",
    "toString(X, rows=1, decimal=4)": "0.5000 0.0000 -0.0000\n",
    "toString(X[2, 3], decimal=12)": "123456789.123456790000\n",
    "toString(X, rows=-1, cols=1, linesep='|')": "0.500|2.500|",
    "toString(X[2, ], cols=2, sparse=TRUE, sep=';')": "1;1;2.500\n1;2;NaN\n",
    "list(1, 'a', TRUE)": "List containing:\n[1, a, TRUE]",
    "list()": "List containing:]",
    "toString(list(list(2.0), X), rows=1, cols=2, decimal=1)": (
        "List containing:\n[List containing:\n[2.0], \nMatrix:\n0.5 0.0\n]"
    ),
}


def test_printing_of_matrices_and_lists(ferry: Ferry) -> None:
    script = 'X = matrix("0.5 0 -0.00005 2.5 NaN 123456789.123456789", 2, 3)\n'
    script += "".join(f"print({each}); print('#')\n" for each in LAYOUTS)
    assert ferry.run(script).split("\n#\n")[:-1] == list(LAYOUTS.values())


def test_printing_the_nonzeros_of_a_huge_matrix(ferry: Ferry) -> None:
    script = """
        X = table(seq(1, 600) * 100, seq(1, 600) * 1000, 100000, 1000000)
        print(toString(X, rows=-1, cols=-1, sparse=TRUE, decimal=0))
    """
    lines = [f"{i * 100} {i * 1000} 1" for i in range(1, 601)]
    assert ferry.run(script).strip().splitlines() == lines


def test_several_results(ferry: Ferry) -> None:
    script = """
        divide = function(int a, int b) return (int quotient, double remainder) {
            quotient = a %/% b
            remainder = a %% b
        }
        X = matrix(0, 1, 2)
        a = 17
        b = a
        [a, b] = divide(b, 5)
        [only] = divide(9, 2)
        [X[1, 2], c] = divide(divide(100, 3), 4)
        print(a + " " + b + " " + only + " " + sum(X) + " " + c)
    """
    assert ferry.run(script) == "3 2 4 8.0 1\n"


def test_recursion_and_scope(ferry: Ferry) -> None:
    script = """
        fib = function(int n) return (int f) {
            if (n < 2) f = n else f = fib(n - 1) + fib(n - 2)
        }
        n = 3; f = 4
        print(fib(15) + " " + n + " " + f)
    """
    assert ferry.run(script) == "610 3 4\n"


def test_matrices_are_values(ferry: Ferry) -> None:
    script = """
        poke = function(matrix[double] X) return (matrix[double] X) { X[1, 1] = sum(X) + 10 }
        A = matrix(1, 2, 2)
        copy = A
        row = A[1, ]
        B = poke(A)
        A[1, 2] = 3
        print(sum(A) + " " + sum(copy) + " " + sum(row) + " " + sum(B))
        copy = poke(copy) + copy
        print(sum(copy))
    """
    assert ferry.run(script) == "6.0 4.0 2.0 17.0\n21.0\n"


def test_a_function_hides_a_builtin_and_its_rewrites(ferry: Ferry) -> None:
    script = """
        t = function(matrix[double] X) return (matrix[double] Y) { Y = X * 10 }
        X = matrix(1, 2, 2)
        print(sum(t(X) %*% X))
    """
    assert ferry.run(script) == "80.0\n"


def test_sourced_files(ferry: Ferry) -> None:
    (ferry.folder / "scripts/lib").mkdir(parents=True)
    (ferry.folder / "scripts/lib/even.dml").write_text("""
        source("scripts/lib/odd.dml") as other
        print("statements of a sourced file do not run")
        test = function(int n) return (boolean b) { if (n == 0) b = TRUE else b = other::test(n-1) }
    """)
    (ferry.folder / "scripts/lib/odd.dml").write_text("""
        source("lib/even.dml") as other
        test = function(int n) return (boolean b) { b = !other::test(n) }
    """)
    script = """
        source("lib/even.dml") as even
        setwd("scripts/lib")
        source("odd.dml") as odd
        print(even::test(0) + " " + odd::test(0) + " " + even::test(1))
    """
    assert ferry.run(script) == "TRUE FALSE FALSE\n"


def test_arguments_take_the_first_type_that_fits(ferry: Ferry) -> None:
    script = "\n".join(f"print(${i} + 1)" for i in range(1, 9))
    printed = ferry.run(
        script, "-args", "-7", "-.5", "1e3", "TRUE", "true", "inf", "0x10", "1 2"
    )
    assert printed.splitlines() == [
        "-6",
        "0.5",
        "1001.0",
        "2.0",
        "true1",
        "inf1",
        "0x101",
        "1 21",
    ]


def test_ifdef(ferry: Ferry) -> None:
    script = """
        a = ifdef($a, $never_given)
        b = ifdef($b, a * 2)
        print(a + " " + b + " " + $path)
    """
    assert ferry.run(script, "-nvargs", "a=4", "path=k=v") == "4 8 k=v\n"


def test_what_is_not_reached_may_be_unsupported(ferry: Ferry) -> None:
    script = """
        old = externalFunction(Matrix[Double] A) return (Integer n) implemented in (classname="a")
        unused = function(frame[unknown] F, list[unknown] L = list()) return (matrix[double] Y) {
            Y = conv2d(F, no_such_variable, stride=[1, 1]) && no::such(L["key"])
        }
        if (FALSE) { [w, V] = eigen($missing) }
        print("done")
    """
    assert ferry.run(script) == "done\n"


def test_slips_that_systemds_overlooks(ferry: Ferry) -> None:
    assert ferry.run("\ufeffin = abs(-1); + 1\r\nprint(in).\r\n") == "2\n"


def test_old_line_ends_and_no_break_spaces(ferry: Ferry) -> None:
    assert ferry.run("# comment\rx\u00a0= 1\rprint(x)") == "1\n"
    assert ferry.fail("x = 1\r\n\ry = z").startswith("test.dml:3:5: ")
