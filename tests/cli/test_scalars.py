"""Scalar expressions, printed as SystemDS prints them when it folds no constants."""

import math

import pytest
from harness import Ferry

PRECEDENCE = {
    "1 + 2 * 3": "7",
    "(1 + 2) * 3": "9",
    "10 - 3 - 2": "5",
    "-2 ^ 2": "-4.0",
    "2 ^ -1": "0.5",
    "2 ^ 3 ^ 2": "512.0",
    "2 * 7 %% 4": "6",
    "- - +3": "3",
    "!1 == 2": "TRUE",
    "TRUE | TRUE & FALSE": "TRUE",
    "!TRUE & FALSE": "FALSE",
    "1 + 1 < 3": "TRUE",
}
TYPES = {
    "7 / 2": "3.5",
    "4 / 2": "2.0",
    "7 ^ 2": "49.0",
    "1 + 1.0": "2.0",
    "-7 %/% 2": "-3",
    "-7 %% 3": "-1",
    "7.5 %% 2": "1.5",
    "7 %% 0": "0",
    "7.0 %% 0": "NaN",
    "7.0 %/% 0": "Infinity",
    "TRUE + TRUE": "2.0",
    "9007199254740993 == 9007199254740992": "FALSE",
    "NaN == NaN": "FALSE",
    "abs(-7)": "7",
    "sign(7)": "1.0",
    "floor(7)": "7.0",
    "round(-2.5)": "-2.0",
    "min(7, 2)": "2",
    "max(7, 2.0, 3)": "7.0",
    "max(1, NaN)": "NaN",
    "log(8, 2)": "3.0",
    "xor(TRUE, TRUE)": "FALSE",
    "is.nan(NaN)": "1.0",
    "ifelse(TRUE, 1, 2)": "1",
    "ifelse(TRUE, 1, 2.5)": "1.0",
    'ifelse(0, "a", "b")': "b",
    "nrow(matrix(0, 2, 3)) + ncol(matrix(0, 2, 3)) + length(matrix(0, 2, 3))": "11",
}
CONVERSIONS = {
    "as.integer(-2.5)": "-2",
    "as.integer(0.9999999999999999)": "1",
    "as.integer(-Inf)": "-9223372036854775808",
    "as.integer(NaN)": "0",
    'as.integer("12")': "12",
    "as.integer(TRUE)": "1",
    "as.integer(as.matrix(2.5))": "2",
    'as.double("1e3")': "1000.0",
    "as.logical(-2.5)": "TRUE",
    'as.logical("false")': "FALSE",
    "as.scalar(as.matrix(3))": "3.0",
}
LITERALS = {
    "1e3": "1000.0",
    ".5": "0.5",
    "5.": "5.0",
    "5L": "5",
    "1e7": "1.0E7",
    "0.0001": "1.0E-4",
    "-0.0": "-0.0",
    "-Inf": "-Infinity",
    "pi": "3.141592653589793",
}
STRINGS = {
    '"a" + 1 + 2': "a12",
    '1 + 2 + "a"': "3a",
    "'it\\'s ' + TRUE + \" \\\"\" + 1.0": "it's TRUE \"1.0",
    r'"tab\t, backslashes\\x # /* é"': "tab\t, backslashes\\\\x # /* é",
    '"10" < "9"': "TRUE",
    '"1" == 1': "TRUE",
    '"100%"': "100%",
    "toString(2.5) + toString(3)": "2.53",
}
FORMATS = {
    '"%5d|%-5d|%05d|%+d|%,d", 7, 7, -7, 7, -1234567': "    7|7    |-0007|+7|-1,234,567",
    '"%d %d %x %X %o", 0, 1000, 255, 255, 8': "0 1000 ff FF 10",
    '"%.2f %.2f %.0f %.1f %.2f", 0.125, 1.005, 2.5, 9.99, 0.005': "0.13 1.01 3 10.0 0.01",
    '"%f %8.3f %,.1f %.3f", 0.0, -2.5, 1234567.25, 1e-9': "0.000000   -2.500 1,234,567.3 0.000",
    '"%.20f %.0f", 0.1, 1e22': "0.10000000000000000000 10000000000000000000000",
    '"%e %.1E %.2e", 12345.678, 0.000999, 0.0': "1.234568e+04 1.0E-03 0.00e+00",
    '"%g %g %.2g", 1234.5, 0.00001234, 123.0': "1234.50 1.23400e-05 1.2e+02",
    '"%f %010.1f", NaN, -Inf': "NaN  -Infinity",
    '"%s %s %b %4s|%.2s 100%%", 2.5, TRUE, FALSE, "é", "hello"': "2.5 true false    é|he 100%",
}


@pytest.mark.parametrize(
    "table",
    [PRECEDENCE, TYPES, CONVERSIONS, LITERALS, STRINGS, FORMATS],
    ids=["precedence", "types", "conversions", "literals", "strings", "formats"],
)
def test_prints(ferry: Ferry, table: dict[str, str]) -> None:
    printed = ferry.run("\n".join(f"print({expression})" for expression in table))
    assert dict(zip(table, printed.splitlines(), strict=True)) == table


def test_remainders_are_those_of_fmod(ferry: Ferry) -> None:
    sizes = [0.0, 1.0, 3.0, 6.0, 7.5, 2.0**53 + 2, 2.0**63 - 1024, 2.0**63, 1e300]
    numbers = [sign * size for size in sizes for sign in (1, -1)]
    pairs = [(a, b) for a in numbers for b in numbers if b]
    printed = ferry.run("\n".join(f"print(({a!r}) %% ({b!r}))" for a, b in pairs))
    assert [float(line).hex() for line in printed.splitlines()] == [
        math.fmod(a, b).hex() for a, b in pairs
    ]


def test_ints_and_strings_compare_in_every_way(ferry: Ferry) -> None:
    for low, high in ("9007199254740992", "9007199254740993"), ('"a"', '"b"'):
        printed = ferry.run(
            "\n".join(
                f"print(as.integer({a} {op} {b}))"
                for op in ("<", "<=", "==", "!=", ">=", ">")
                for a, b in ((low, high), (low, low), (high, low))
            )
        )
        assert "".join(printed.split()) == "100110010101011001"


def test_append_joins_lines(ferry: Ferry) -> None:
    assert ferry.run('print(append(append("a", 1), "b"))') == "a\n1\nb\n"


def test_growing_a_string_leaves_its_copies_alone(ferry: Ferry) -> None:
    script = """
        for (i in 1:2) {
            s = "x"
            s = s + i
            kept = s
            s = s + "y" + s
            print(kept + " " + s)
        }
    """
    assert ferry.run(script) == "x1 x1yx1\nx2 x2yx2\n"


def test_time_advances_in_nanoseconds(ferry: Ferry) -> None:
    elapsed = int(
        ferry.run("start = time(); for (i in 1:100000) x = i; print(time() - start)")
    )
    assert 10_000 < elapsed < 60 * 10**9
