"""Mistakes in scripts: each is refused, at the right place, in words that help."""

import pytest
from harness import Ferry

# ‸ marks where the error must point. Matrices A (3 x 2) and c (3 x 1) are defined beforehand.
MISTAKES = {
    # Syntax
    "x = (1 + 2‸]": "expected ')', but found ']'",
    "x = 1 +‸": "expected a value, but found the end of the script",
    "print(1 ‸2)": "expected ',' or ')', but found '2'",
    'x = ‸"abc': "this string is never closed",
    "‸/* abc": "this comment is never closed",
    "if (TRUE) ‸{ x = 1": "this '{' is never closed",
    "x = 1 ‸}": "expected a statement, but found '}'",
    'x = "é" + ‸§': "found '§'",
    "x = ‸\x1b[31m": "found the control character 0x1B",
    "x ‸== 1": "expected '='",
    "x = ‸99999999999999999999": "too large for an int",
    "‸pi = 3": "pi is a constant",
    "while (TRUE) { ‸break }": "DML has no break",
    "x = TRUE ‸&& FALSE": "DML has no '&&'; use '&'",
    "for (i in ‸A) x = 1": "a loop runs over from:to or seq(",
    "if (TRUE) { ‸f = function() {} }": "only at the top level",
    "f = function() {} ‸f = function() {}": "f() is already defined",
    "f = function(‸float x) {}": "expected a type",
    "f = function(int x, int ‸x) {}": "two parameters named 'x'",
    # Names
    "lambda = 1; print(‸lamdba)": "there is no variable 'lamdba'; did you mean 'lambda'?",
    "x = ‸true": "did you mean 'TRUE'?",
    "if (TRUE) ‸Z[1, 1] = 0": "there is no variable 'Z'\n",
    "if (FALSE) y = 1; print(‸y)": "'y' has not been given a value",
    "f = function() { print(‸A) } f()": "there is no variable 'A'",
    "f = function() return (int ‸n) {} x = f()": "'n' has not been given a value",
    "x = ‸rowsums(A)": "did you mean 'rowSums'?",
    "if (TRUE) [a, b] = ‸fft(A)": "Ferry does not support the builtin fft()",
    'x = ‸eval("f", A)': "Ferry does not support the builtin eval(): it chooses",
    "[X, M] = ‸transformencode(target=A)": "transformencode(): it needs frames",
    "m = ‸paramserv(model=list())": "Ferry does not support the builtin paramserv()",
    "x = ‸federated(addresses=list())": "Ferry does not support the builtin federated()",
    "x = ‸exists(1 + 1)": "exists() takes the name of one variable",
    "x = ‸nn::f()": "no file is sourced as 'nn'",
    '‸source("none.dml") as nn': "cannot find none.dml",
    "x = ‸$tol": "give it with -nvargs tol=VALUE",
    "x = ‸$2": "give it with -args",
    "x = ‸ifdef(A, 1)": "ifdef() takes a $argument",
    "f = externalFunction() implemented in (a='b') ‸f()": "written in Java",
    # Calls
    "x = matrix(0, rows=1, col=‸1)": "matrix() has no parameter 'col'; did you mean 'cols'?",
    "x = matrix(0, rows=1, rows=‸1)": "given 'rows' twice",
    "x = ‸matrix(0, rows=1)": "matrix() needs a value for 'cols'",
    "x = ‸t(A, A)": "t() has 1 parameter, but is given 2 arguments",
    "x = ‸print(1)": "print() returns 0 values, not 1",
    "x = nrow(‸1)": "nrow() expected a matrix or a list, but got an int",
    "f = function(int n) {} f(‸A)": "for 'n', f() expected an int, but got a 3 x 2 matrix",
    # Scalars
    'x = "a" ‸* 2': "cannot apply '*' to a string and an int",
    'x = ‸-"a"': "but got a string",
    'x = "a" ‸+ A': "use toString()",
    "x = 7 ‸%/% 0": "too large for an int",
    'x = ‸as.double("many")': 'expected a double, but got the string "many"',
    "if (A‸[1, 1]) x = 1": "expected a boolean, but got a 1 x 1 matrix; use as.scalar()",
    "for (i in seq(1, 2, ‸0.5)) x = 1": "its step cannot be 0",
    '‸print("%d", 1.5)': "%d cannot format a double",
    '‸print("%d %d", 1)': "needs more than the 1 value given",
    '‸print("%y", 1)': "'%y' is not a format",
    '‸stop("my " + "words")': "error: my words\n",
    "‸assert(1 > 2)": "this assertion is false",
    # Shapes
    "x = A ‸+ t(A)": "cannot apply '+' to a 3 x 2 matrix and a 2 x 3 matrix",
    "x = c ‸* A": "a 3 x 1 matrix and a 3 x 2 matrix",
    "x = c[1, 1] ‸* A": "a 1 x 1 matrix is not a scalar",
    "x = sum(A ‸* t(A))": "a 3 x 2 matrix and a 2 x 3 matrix",
    "x = A ‸%*% c": "cannot multiply a 3 x 2 matrix by a 3 x 1 matrix",
    "x = A ‸%*% t(c)": "cannot multiply a 3 x 2 matrix by a 1 x 3 matrix",
    "x = t(A) %*% (A ‸%*% c)": "cannot multiply a 3 x 2 matrix by a 3 x 1 matrix",
    "x = A %*% ‸2": "expected a matrix, but got an int",
    "x = ‸rbind(A, A, c)": "equal numbers of columns, but got a 3 x 2 matrix and a 3 x 1 matrix",
    "x = ‸solve(t(A), c)": "a 2 x 3 matrix and a 3 x 1 matrix",
    "x = ‸solve(A, c)": "singular",
    "x = ‸diag(A)": "a column or a square matrix",
    'x = ‸outer(c, c, "*")': "a column and a row",
    'x = ‸outer(c, t(c), "?")': "not a cell-wise operator",
    "x = ‸ifelse(A, c, 0)": "3 x 2 and 3 x 1",
    "x = ‸as.scalar(c)": "needs a 1 x 1 matrix, but got a 3 x 1 matrix",
    "x = ‸matrix(A, 2, 2)": "cannot reshape a 3 x 2 matrix to 2 x 2",
    'x = ‸matrix("1 2 3", 2, 2)': "3 numbers cannot fill a 2 x 2 matrix",
    'x = ‸matrix("1, 2", 1, 2)': 'found "1,"',
    "x = ‸matrix(0, -1, 1)": "rows cannot be negative",
    "x = ‸matrix(0, 1e18, 1e18)": "1000000000000000000 x 1000000000000000000",
    "x = ‸seq(1, 5, -1)": "cannot get from 1 to 5 in steps of -1",
    "x = ‸seq(1, Inf)": "cannot get from 1 to inf",
    # Indexing
    "x = A‸[4, 1]": "a 3 x 2 matrix has no row 4",
    "x = as.scalar(A‸[1, 0])": "has no column 0; indexes start at 1",
    "x = A‸[3:2, ]": "rows 3:2 run backwards",
    "x = 1; y = x‸[1]": "only a matrix or a list can be indexed",
    "A‸[1, 3] = 0": "has no column 3",
    "A‸[1, ] = 0": "cannot assign an int to 1 x 2 cells",
    "A‸[1, ] = c": "cannot assign a 3 x 1 matrix to 1 x 2 cells",
    # Lists
    "L = list(a=1, b=2); x = L‸[3]": "a list of 2 entries has no position 3",
    "L = list(1); x = L‸[1, 2]": "a list of 1 entry has no column 2",
    'L = list(rate=1); x = L‸["rat"]': "no entry 'rat'; did you mean 'rate'?",
    'L = list(1); L‸["a"] = 2': "this list has no names",
    "L = list(1, 2); L‸[1] = L": "cannot assign a list of 2 entries to 1 position",
    "L = list(1, 2); L‸[1:2] = A": "cannot assign a 3 x 2 matrix to 2 positions",
    "L = list(A); x = t(L‸[1])": "but got a list of 1 entry; use as.matrix()",
    "L = list(1); x = L[1] ‸+ 1": "cannot apply '+' to a list of 1 entry and an int",
    "x = ‸-[1]": "but got a list of 1 entry",
    "x = list(a=1, a=‸2)": "list() is given 'a' twice",
    "x = ‸append(list(a=1), 2)": "append() needs list(name = value)",
    "[L, x] = ‸remove(list(), 1)": "a list of 0 entries has no position 1",
    "x = ‸as.scalar([1, 2])": "needs a list of 1 entry, but got a list of 2 entries",
    "x = ‸as.matrix(list(1, A))": "entry 2 is a 3 x 2 matrix",
    "x = as.list(‸A)": "expected a list, but got a 3 x 2 matrix",
    "x = ‸cbind(list(A, 1))": "cbind() joins matrices, but the list holds an int",
    "x = ‸rbind(list(A, c))": "a 3 x 2 matrix and a 3 x 1 matrix",
    "x = matrix(‸[1], 1, 1)": "expected a scalar or a matrix",
    # Files
    'x = ‸read("f", naStrings=["a,b"])': "cannot hold a comma",
    'x = ‸read("f", schema="STRING")': "but not a frame",
    'write(‸list(), "f")': "expected a scalar or a matrix",
    'x = ‸read("none.csv")': "none.csv",
    'x = ‸read("f", data_type="frame")': "but not a frame",
    '‸write(A, "test.dml/A.csv")': "test.dml/A.csv",
    '‸write(A, "A", format="parquet")': "parquet",
}


@pytest.mark.parametrize("marked", MISTAKES)
def test_mistake(ferry: Ferry, marked: str) -> None:
    error = ferry.fail("A = matrix(1, 3, 2); c = A[, 1]\n" + marked.replace("‸", ""))
    assert error.startswith(f"test.dml:2:{marked.index('‸') + 1}: error: ")
    assert MISTAKES[marked] in error


def test_an_error_shows_its_line_and_the_calls_that_led_there(ferry: Ferry) -> None:
    (ferry.folder / "lib.dml").write_text(
        "inner = function(int n) {\n\tx = n + 'a' - 1\n}\nouter = function() { inner(1) }\n"
    )
    assert ferry.fail('source("lib.dml") as lib\nlib::outer()\n') == (
        "lib.dml:2:14: error: cannot apply '-' to a string and an int\n"
        "    2 | \tx = n + 'a' - 1\n"
        "      | \t            ^\n"
        "  in inner(), called at lib.dml:4:22\n"
        "  in outer(), called at test.dml:2:1\n"
    )


def test_a_namespace_stands_for_one_file(ferry: Ferry) -> None:
    (ferry.folder / "a.dml").write_text("forward = function() {}")
    (ferry.folder / "b.dml").write_text("")
    assert "did you mean 'forward'?" in ferry.fail('source("a.dml") as n; n::foward()')
    error = ferry.fail(
        'source("a.dml") as n\nsource("./a.dml") as n\nsource("b.dml") as n'
    )
    assert error.startswith("test.dml:3:1: error: 'n' already stands for a.dml")


def test_a_certain_mistake_is_reported_before_anything_runs(ferry: Ferry) -> None:
    done = ferry.call("-s", 'print("started"); print(misspelt)')
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("<script>:1:25: error: ")
