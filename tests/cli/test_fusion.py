"""Fused passes, and values that are handed over or freed early, change no result."""

from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
import pytest
from harness import Ferry, Matrix, assert_close

random = np.random.default_rng(8)
X, Y = random.normal(size=(2, 300, 11))
v, r = random.normal(size=(300, 1)), random.normal(size=(1, 11))
ODD = np.resize([0, -0.0, np.nan, np.inf, -np.inf, 2.5, -1], X.shape)
S = X * (random.random(X.shape) < 0.02)
INPUTS = {"X": X, "Y": Y, "v": v, "r": r, "ODD": ODD, "S": S}

with np.errstate(all="ignore"):
    # An expression, its value, and the passes that it takes.
    CHAINS = [
        ("1 - Y * (X + 0.5 * Y)", 1 - Y * (X + 0.5 * Y), 1),
        ("(X - r) / v", (X - r) / v, 1),
        ("X / sqrt(abs(v) + 1)", X / np.sqrt(abs(v) + 1), 2),
        ("-exp(!(X > 0)) ^ 2", -(np.exp(1.0 * (X <= 0)) ** 2), 1),
        ("max(0, min(X, Y)) + TRUE", np.maximum(0, np.minimum(X, Y)) + 1, 1),
        ("ifelse(X < Y, log(abs(X)), 7)", np.where(X < Y, np.log(abs(X)), 7), 1),
        ("X * ODD - ODD / Y", X * ODD - ODD / Y, 1),
        ("X - v %*% r", X - v @ r, 1),
        ("1 / ((0 * v) %*% r)", 1 / (0 * v * r), 2),
        ("1 / rev(rev((0 * v) %*% r))", 1 / (0 * v * r), None),
        ("sum(X * (X > 0) * v)", (X * (X > 0) * v).sum(), 1),
        ("sum((X - Y) ^ 2)", ((X - Y) ** 2).sum(), 1),
        ("mean(abs(X)) + min(X + r)", abs(X).mean() + (X + r).min(), 2),
        ("rowMins(-2 * X + r)", (-2 * X + r).min(axis=1, keepdims=True), 1),
        ("rowMaxs(X + ODD)", (X + ODD).max(axis=1, keepdims=True), 1),
        ("colMeans(X * v)", (X * v).mean(axis=0), 1),
        ("colVars(X + Y)", (X + Y).var(axis=0, ddof=1), 2),
        ("sum(S * (X + Y))", (S * (X + Y)).sum(), None),
        ("(S + 1) * 2 - X", (S + 1) * 2 - X, None),
    ]
EXPRESSIONS = [expression for expression, _, _ in CHAINS]


@pytest.fixture(scope="module")
def results(ferry_anywhere: Ferry) -> dict[str, Matrix]:
    return ferry_anywhere.compute(EXPRESSIONS, INPUTS)


@pytest.mark.parametrize(
    ("expression", "value"), [chain[:2] for chain in CHAINS], ids=EXPRESSIONS
)
def test_result_is_unchanged(
    results: dict[str, Matrix], expression: str, value: Matrix
) -> None:
    assert_close(results[expression], value)


def passes_in(ferry: Ferry, statements: str) -> int:
    start = "X = matrix(2, 30, 11); Y = matrix(3, 30, 11); ODD = Y\n"
    start += "v = matrix(4, 30, 1); r = matrix(5, 1, 11)\n"
    start += """
        twice = function(matrix[double] A) return (matrix[double] B) { B = 2 * A }
        shifted = function(matrix[double] A, double s = sum(A)) return (matrix[double] B) {
            B = A - s
        }
    """
    return ferry.report("-s", start + statements)[1]["host_ops"]


@pytest.mark.parametrize(
    ("expression", "passes"), [chain[::2] for chain in CHAINS if chain[2]]
)
def test_an_expression_is_fused(ferry: Ferry, expression: str, passes: int) -> None:
    assert passes_in(ferry, f"result = {expression}") == passes


@pytest.mark.parametrize(
    ("statements", "passes"),
    [
        ("A = X + Y; B = A * 2; if (TRUE) print(1); print(sum(B))", 1),
        ("A = 1 - X * Y; B = A > 0; print(sum(A * B * X) + sum(X * B * X))", 2),
        ("A = exp(X); B = A + 1; print(sum(B) + min(B))", 3),
        ("A = X + Y; print(sum(A) + min(A) + max(A))", 4),
        ("A = X + Y; for (i in 1:2) print(sum(A))", 3),
        ("A = X + Y; if (TRUE) print(sum(A))", 2),
        ("A = X + Y; print(sum(A) + nrow(A))", 2),
        ("A = twice(exp(X)); print(sum(twice(A + Y)))", 1),
        ("A = twice(X); print(sum(A) + min(A))", 3),
        ("print(nrow(twice(X + 1)))", 1),
        ("print(sum(shifted(X + 1)))", 3),
    ],
)
def test_statements_are_fused_where_it_pays(
    ferry: Ferry, statements: str, passes: int
) -> None:
    assert passes_in(ferry, statements) == passes


def test_statistics_charge_a_pass_to_its_last_operation(ferry: Ferry) -> None:
    printed = ferry.run("X = matrix(2, 9, 9); s = sum(abs(X - 1))", "-stats")
    rows = [line.split() for line in printed.splitlines() if line.startswith("  ")]
    places = {row[0]: row[3] for row in rows}
    assert places == {"matrix": "host", "-": "fused", "abs": "fused", "sum": "host"}


@pytest.mark.parametrize(
    ("statements", "words"),
    [
        (
            "B = A * t(X)\nprint(sum(B))",
            "2:7: error: cannot apply '*' to a 2 x 3 matrix",
        ),
        ('print(sum(A - "s"))', "2:13: error: cannot apply '-' to a 2 x 3 matrix"),
        ("print(sum(ifelse(A, t(X), 1)))", "needs matrices of one shape"),
        (
            "print(sum(A * missing)); missing = 1",
            "'missing' has not been given a value",
        ),
    ],
)
def test_a_mistake_is_found_in_its_place(
    ferry: Ferry, statements: str, words: str
) -> None:
    assert words in ferry.fail(f"X = matrix(1, 2, 3); A = X + 1\n{statements}")


def test_updates_are_in_place_and_dead_matrices_go(ferry: Ferry) -> None:
    script = """
        scaled = function(matrix[double] A) return (matrix[double] B) { B = 2 * A - 1 }
        X = matrix(1, 1024, 1024)
        for (i in 1:3) { X = scaled(X) + 1; print(sum(X)) }
        if (sum(X) < 0) print(sum(X))
        print(sum(matrix(3, 1024, 1024)))
    """
    _, report = ferry.report("-s", script, "--host-memory", "1G")
    assert report["peak_host_bytes"] < 1.5 * (8 << 20)


# Random scripts, each written in DML and in Python side by side. Cells stay small whole numbers.

NAMES = "ABCDE"
FORMS = [
    ("min({} + {}, 9)", "np.minimum({} + {}, 9)"),
    ("max({} - {}, -9)", "np.maximum({} - {}, -9)"),
    ("({} * ({} > 0))", "({} * ({} > 0))"),
    ("sign({} - rowMaxs({}) + 2)", "np.sign({} - {}.max(axis=1)[:, None] + 2)"),
    ("abs({} - sum({} > 1) %% 3)", "abs({} - ({} > 1).sum() % 3)"),
    ("mixed({}, {})", "mixed({}, {})"),
    ("larger({}, {})", "np.maximum({}, {})"),
    ("rev(ifelse({}, 1, {}))", "np.where({}, 1, {})[::-1]"),
]
PREAMBLE = """
    mixed = function(matrix[double] P, matrix[double] Q) return (matrix[double] R) {
        P[1, 1] = 3
        R = min(P, Q)
    }
    larger = function(matrix[double] P, matrix[double] Q) return (matrix[double] P) {
        Q = -Q
        P = -min(-P, Q)
    }
"""


def changed(cells: Matrix, row: int, value: float) -> Matrix:
    copy = cells.astype(float)
    copy[row, 0] = value
    return copy


@dataclass
class Writer:
    dice: Random
    dml: list[str]
    python: list[str]

    def write(self, depth: int, dml: str, python: str) -> None:
        self.dml.append(dml)
        self.python.append(" " * depth + python)

    def expression(self, height: int) -> tuple[str, str]:
        if height == 0:
            name = self.dice.choice(NAMES)
            return name, name
        dml, python = self.dice.choices(FORMS, [4, 4, 4, 2, 2, 1, 2, 1])[0]
        a, b = self.expression(height - 1), self.expression(self.dice.randrange(height))
        return dml.format(a[0], b[0]), python.format(a[1], b[1])

    def block(self, depth: int, dml: str, python: str) -> None:
        self.write(depth, dml + " {", python + ":")
        for _ in range(self.dice.randint(1, 5)):
            self.statement(depth + 1)
        self.dml.append("}")

    def statement(self, depth: int) -> None:
        name, i = self.dice.choice(NAMES), f"i{depth}"
        dml, python = self.expression(self.dice.randint(0, 2))
        kind = self.dice.randrange(-8, 5 if depth < 3 else 2)
        if kind < 0:
            self.write(depth, f"{name} = {dml}", f"{name} = {python}")
        elif kind == 0:
            self.write(depth, f"print(sum({dml}))", f"printed.append({python}.sum())")
        elif kind == 1:
            self.write(
                depth,
                f"{name}[1 + (sum({dml}) > 0), 1] = exists({name})",
                f"{name} = changed({name}, int({python}.sum() > 0), 1)",
            )
        elif kind == 2:
            self.block(depth, f"if (sum({dml}) > 9)", f"if {python}.sum() > 9")
            if self.dice.random() < 0.5:
                self.block(depth, "else", "else")
        elif kind == 3:
            self.block(depth, f"for ({i} in 1:2)", "for _ in range(2)")
        else:
            self.write(depth, f"{i} = 0", f"{i} = 0")
            self.block(
                depth,
                f"while (({i} < 3) & (max({dml}) > 0))",
                f"while {i} < 3 and {python}.max() > 0",
            )
            self.dml.pop()
            self.write(depth + 1, f"{i} = {i} + 1 }}", f"{i} += 1")


@pytest.mark.parametrize("seed", range(4))
def test_a_random_script_agrees_with_numpy(ferry: Ferry, seed: int) -> None:
    writer = Writer(Random(seed), [PREAMBLE], [])
    for count in range(600):
        if count % 20 == 0:
            for name in NAMES:
                cells = [writer.dice.randint(-3, 3) for _ in range(12)]
                writer.write(
                    0,
                    f'{name} = matrix("{" ".join(map(str, cells))}", 4, 3)',
                    f"{name} = np.reshape({cells}, (4, 3))",
                )
        writer.statement(0)

    names: dict[str, Any] = {"np": np, "printed": [], "changed": changed}
    names["mixed"] = lambda P, Q: np.minimum(changed(P, 0, 3), Q)
    exec("\n".join(writer.python), names)  # noqa: S102
    printed = ferry.run("\n".join(writer.dml))
    assert [float(line) for line in printed.split()] == names["printed"]
