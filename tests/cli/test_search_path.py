"""Builtins that are written in DML, and source(), through a search path of made-up scripts."""

import pytest
from harness import Ferry

FILES = {
    "first/builtin/twice.dml": """
        m_twice = function(matrix[double] X, double by = 2) return (matrix[double] Y) {
            Y = helper(X) * by
        }
        s_twice = function(double x, double by = 20) return (double y) { a = x; b = by; y = a * b }
        helper = function(matrix[double] X) return (matrix[double] X) {}
    """,
    "first/builtin/size.dml": """
        source("nn/layers/one.dml") as one
        source("scripts/staging/never.dml") as never
        s_size = function(list[unknown] L) return (double n, double doubled) {
            n = length(L) * one::get(); doubled = twice(n, 2)
        }
    """,
    "first/builtin/clean.dml": "f_clean = function(frame[string] F) {}",
    "first/builtin/nameless.dml": "m_other = function() {}",
    "first/builtin/broken.dml": "\nm_broken = function(",
    "first/builtin/fails.dml": "m_fails = function(matrix[double] X) {\nY = X %*% X }",
    "first/builtin/sum.dml": "m_sum = function(matrix[double] X) return (int s) { s = 0 }",
    "first/nn/layers/one.dml": "get = function() return (int n) { n = 1 }",
    "second/builtin/twice.dml": "s_twice = function(double x) return (int y) { y = 0 }",
    "second/builtin/late.dml": "s_late = function() return (string s) { s = 'late' }",
    "second/nn/layers/one.dml": "get = function() return (int n) { n = -1 }",
}


def add(ferry: Ferry, path: str, text: str) -> None:
    (ferry.folder / path).parent.mkdir(parents=True, exist_ok=True)
    (ferry.folder / path).write_text(text)


@pytest.fixture
def searching(ferry: Ferry) -> Ferry:
    for path, text in FILES.items():
        add(ferry, path, text)
    return Ferry(ferry.folder, ("--scripts", "first"))


def test_the_first_argument_chooses_the_entry_point(searching: Ferry) -> None:
    script = """
        for (i in 1:2) {
            if (i == 1) x = matrix(3, 1, 1) else x = 3
            print(as.scalar(twice(x)) + " " + as.scalar(twice(x, by=5)))
        }
        print(twice(x=1) + " " + sum(twice(by=3, X=matrix(1, 2, 2))))
        [n, doubled] = size(list(1, 2, 3))
        print(n + " " + doubled)
    """
    assert searching.run(script) == "6.0 15.0\n60.0 15.0\n20.0 12.0\n3 6.0\n"


def test_the_script_and_native_builtins_come_first(searching: Ferry) -> None:
    script = """
        size = function() return (string s) { s = "mine" }
        helper = function(matrix[double] X) return (matrix[double] X) { X = X * 0 }
        print(size() + " " + sum(twice(matrix(1, 1, 1))))
    """
    assert searching.run(script) == "mine 2.0\n"


def test_folders_are_searched_in_order(searching: Ferry) -> None:
    script = """
        source("nn/layers/one.dml") as a
        source("scripts/nn/layers/one.dml") as b
        print(twice(1) + " " + late() + " " + a::get() + " " + b::get())
    """
    later = {"FERRY_SCRIPTS": "second"}
    assert searching.call("-s", script, env=later).stdout == "20.0 late 1 1\n"
    add(searching, "nn/layers/one.dml", "get = function() return (int n) { n = 7 }")
    assert searching.call("-s", script, env=later).stdout == "20.0 late 7 1\n"


@pytest.mark.parametrize(
    ("script", "start"),
    [
        ("clean(1)", "test.dml:1:1: error: Ferry does not support frames, and clean()"),
        (
            "nameless()",
            "test.dml:1:1: error: first/builtin/nameless.dml defines neither",
        ),
        ("broken()", "first/builtin/broken.dml:2:21: error: expected a type"),
        ("fails(1)", "test.dml:1:7: error: for 'X', fails() expected a matrix"),
        ("x = twice(1, b=2, 3)", "test.dml:1:5: error: twice() has 2 parameters"),
        ("x = helper(1)", "test.dml:1:5: error: helper() is neither defined here"),
    ],
)
def test_mistakes(searching: Ferry, script: str, start: str) -> None:
    assert searching.fail(script).startswith(start)


def test_a_failure_inside_gives_its_file_and_the_call(searching: Ferry) -> None:
    error = searching.fail("if (FALSE) broken()\nfails(matrix(1, 2, 3))")
    assert error.startswith(
        "first/builtin/fails.dml:2:7: error: cannot multiply a 2 x 3"
    )
    assert error.endswith("  in fails(), called at test.dml:2:1\n")


@pytest.mark.parametrize(
    "script",
    [
        "B = lm(1, 2)",
        "[C, Y] = kmeans(X=1)",
        'source("nn/layers/affine.dml") as affine',
        'source("scripts/nn/util.dml") as util',
    ],
)
def test_a_missing_script_comes_with_advice(ferry: Ferry, script: str) -> None:
    error = ferry.fail(script)
    assert "run ferry-fetch-scripts" in error
    assert "did you mean" not in error


@pytest.mark.parametrize(
    ("typed", "meant"), [("kmeens", "kmeans"), ("colSum", "colSums")]
)
def test_a_typing_error_gets_a_name_and_no_advice(
    ferry: Ferry, typed: str, meant: str
) -> None:
    error = ferry.fail(f"x = {typed}(1)")
    assert f"did you mean '{meant}'?" in error
    assert "ferry-fetch-scripts" not in error
