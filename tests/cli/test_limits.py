"""Scripts at and beyond the stated limits get an answer or a refusal, never a crash."""

import os
import resource
from collections.abc import Callable

import pytest
from harness import COMMAND, Ferry

# Each makes a script that nests n deep and prints 1.
NESTINGS: dict[str, Callable[[int], str]] = {
    "brackets": lambda n: "print(" + "(" * n + "1" + ")" * n + ")",
    "chain": lambda n: "print(1" + " + 0" * n + ")",
    "powers": lambda n: "print(as.integer(1" + " ^ 1" * n + "))",
    "signs": lambda n: "print(" + "- " * n + "1)",
    "calls": lambda n: "print(" + "abs(" * n + "1" + ")" * n + ")",
    "blocks": lambda n: "if (TRUE) {" * n + "print(1)" + "}" * n,
    "else": lambda n: "if (FALSE) x = 0 else " * n + "print(1)",
}

COUNTDOWN = (
    "f = function(int n) return (int r) { if (n <= 1) r = 1 else r = %s }\nprint(f(%d))"
)

# Unless told to do as malloc does, a sanitizer ends the process at an absurd size.
MALLOC_MAY_FAIL = {
    name: os.environ.get(name, "") + ":allocator_may_return_null=1"
    for name in ["ASAN_OPTIONS", "TSAN_OPTIONS"]
}


@pytest.mark.parametrize("kind", NESTINGS)
def test_nesting(ferry: Ferry, kind: str) -> None:
    assert ferry.run(NESTINGS[kind](990)) == "1\n"
    error = ferry.fail(NESTINGS[kind](100_000))
    assert "more than 1000 levels" in error
    assert len(error) < 1000


def test_recursion(ferry: Ferry) -> None:
    assert ferry.run(COUNTDOWN % ("f(n - 1) + 1", 1000)) == "1000\n"
    error = ferry.fail(COUNTDOWN % ("f(n - 1) + 1", 1001))
    assert "calls nest more than 1000 deep" in error
    assert "... and 988 more ..." in error


def test_recursion_from_deep_within_an_expression(ferry: Ferry) -> None:
    nested = "abs(" * 980 + "f(n - 1)" + ")" * 980
    assert ferry.run(COUNTDOWN % (nested, 20)) == "1\n"
    assert "more than 20000 levels" in ferry.fail(COUNTDOWN % (nested, 1000))


def test_recursion_with_very_many_variables(ferry: Ferry) -> None:
    variables = "".join(f"v{i} = 0\n" for i in range(2000))
    assert "more than 1048576 variables" in ferry.fail(
        f"f = function() {{ f() {variables} }} f()"
    )


def test_limits_hold_on_a_small_stack(ferry: Ferry) -> None:
    def shrink_stack() -> None:
        resource.setrlimit(resource.RLIMIT_STACK, (512 * 1024, 512 * 1024))

    script = COUNTDOWN % ("abs(" * 980 + "f(n - 1)" + ")" * 980, 20)
    assert ferry.call("-s", script, preexec_fn=shrink_stack).stdout == "1\n"


def test_a_long_script_is_no_deeper_than_a_short_one(ferry: Ferry) -> None:
    script = (
        "v0 = 0\n"
        + "".join(f"v{i + 1} = v{i} + 1\n" for i in range(20_000))
        + "print(v20000)"
    )
    assert ferry.run(script) == "20000\n"


@pytest.mark.parametrize("use", ["print(sum(X))", 'print("X is never looked at")'])
def test_a_matrix_beyond_all_memory_fails_the_run(ferry: Ferry, use: str) -> None:
    done = ferry.call("-s", f"X = seq(1, 1e15) + 1; {use}", env=MALLOC_MAY_FAIL)
    assert done.returncode == 1
    assert "error: " in done.stderr
    assert "memory" in done.stderr


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("X = matrix(1, 1e9, 1e9)", "no memory for another"),
        ("X = seq(1, 1e18)", "no memory for another"),
        ("X = matrix(1, 1e10, 1e10)", "10000000000 x 10000000000"),
        ("s = toString(matrix(0, 1e5, 1e5), -1, -1)", "longer than 2147483647 bytes"),
        ("L = list(); while (TRUE) L = list(L)", "lists nest more than 100 deep"),
        ("L = [0]; while (TRUE) L[1] = list(L)", "lists nest more than 100 deep"),
        ("L = [0]; while (TRUE) L = list(L, L)", "more than 16777216 entries"),
    ],
)
def test_impossible_sizes(ferry: Ferry, script: str, words: str) -> None:
    done = ferry.call("-s", script, env=MALLOC_MAY_FAIL)
    assert done.returncode == 1
    assert "<script>:1:" in done.stderr
    assert words in done.stderr


def test_the_limits_of_lists_count_only_what_they_hold_now(ferry: Ferry) -> None:
    script = """
        L = list(0, 0)
        for (i in 1:300) {
            L[1] = list(L); L[1] = 0
            L = append(L, L); [L, gone] = remove(L, 3)
        }
        for (i in 2:100) L = list(L)
        print(nrow(as.matrix(L)))
    """
    assert ferry.run(script) == "2\n"


@pytest.mark.large
def test_a_string_that_doubles_for_ever(ferry: Ferry) -> None:
    error = ferry.fail('s = "x"; while (TRUE) s = s + s')
    assert "a string cannot be longer than 2147483647 bytes" in error


def test_a_string_beyond_all_memory_fails_the_run(ferry: Ferry) -> None:
    if b"san.so" in COMMAND.read_bytes() or b"__sanitizer" in COMMAND.read_bytes():
        pytest.skip("sanitizers cannot start with a limit on address space")

    def shrink_memory() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))

    script = 's = "x"; while (TRUE) s = s + s'
    done = ferry.call(
        "-s", script, env={"OPENBLAS_NUM_THREADS": "1"}, preexec_fn=shrink_memory
    )
    assert done.returncode == 1
    assert done.stderr.startswith("<script>:1:29: error: out of memory")
