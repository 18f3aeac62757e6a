"""-explain: the plan after rewrites."""

from harness import Ferry

SCRIPT = r"""source("layers/affine.dml") as first
X = matrix($n, 2, 2); tolerance = ifdef($tolerance, 1e-7)
/* Two
   lines. */
for (i in 1:2) {
    if (sum(X ^ 2) < tolerance & !FALSE)
        print($1)
    else
        X[i, ] = -X[1:1, ] * 2 - 1 - (1 - -1) ^ 2 ^ i
}
for (i in seq(4, 1, -2)) [a, b] = both(X)
while (FALSE) L = list(gram=t(X) %*% X, shape=[1, 2])
print("a\t\"b\" " + toString(a %*% t(b) %*% X, decimal=0))
both = function(matrix[double] A, int k = 3) return (matrix[double] B, matrix[double] C) {
    B = t(A) %*% (A %*% A)
    C = first::forward(A)
}
unused = function() { print(1) }
"""

LAYER = """forward = function(matrix[double] X) return (matrix[double] Y) {
    Y = X %*% X + as.scalar(X[1, 2])
}"""

PLAN = r"""Script test.dml
    2  X = matrix(5, 2, 2)
    2  tolerance = 1.0E-7
    5  for (i in 1:2)
    6    if ((`sum(X^2)`(X) < tolerance) & (!FALSE))
    7      print(`error`("the script needs $1; give it with -args"))
         else
    9      X[i, ] = ((-X[1:1, ]) * 2) - 1 - ((1 - (-1)) ^ (2 ^ i))
   11  for (i in seq(4, 1, -2))
   11    [a, b] = both(X)
   12  while (FALSE)
   12    L = list(gram=`t(X)%*%X`(X), shape=list(1, 2))
   13  print("a\t\"b\" " + toString(`A%*%B%*%C`(a, t(b), X), decimal=0))

Function both(A, k=3) return (B, C), in test.dml
   15  B = `t(X)%*%(X%*%V)`(A, A)
   16  C = affine::forward(A)

Function affine::forward(X) return (Y), in layers/affine.dml
    2  Y = (X %*% X) + `as.scalar(X[i,j])`(X, 1, 2)

"""


def test_the_plan_comes_before_the_run(ferry: Ferry) -> None:
    (ferry.folder / "layers").mkdir()
    (ferry.folder / "layers/affine.dml").write_text(LAYER)
    printed = ferry.run(SCRIPT, "-nvargs", "n=5")
    assert printed.startswith('a\t"b" ')
    assert ferry.run(SCRIPT, "-explain", "-nvargs", "n=5") == PLAN + printed


def test_a_dry_run_only_prints_it(ferry: Ferry) -> None:
    printed = ferry.succeed("-s", 'X = read("none")', "-explain", "HOPS", "--dry-run")
    assert printed == 'Script <script>\n    1  X = read("none")\n\n'


def test_a_builtin_from_the_search_path_is_listed(ferry: Ferry) -> None:
    (ferry.folder / "own/builtin").mkdir(parents=True)
    (ferry.folder / "own/builtin/scale.dml").write_text(
        "m_scale = function(matrix[double] X) return (matrix[double] Y) { Y = 2 * X }"
    )
    printed = ferry.run("Y = scale(seq(1, 2))", "-explain", "--scripts", "own")
    assert printed.splitlines()[1:] == [
        "    1  Y = scale::m_scale(seq(1, 2))",
        "",
        "Function scale::m_scale(X) return (Y), in own/builtin/scale.dml",
        "    1  Y = 2 * X",
        "",
    ]


def test_lines_are_those_of_the_statements(ferry: Ferry) -> None:
    (ferry.folder / "own/builtin").mkdir(parents=True)
    (ferry.folder / "own/builtin/pca.dml").write_text("m_pca = function(")
    printed = ferry.run("x = 1\rif (x > 1)\r\npca(x)", "-explain", "--scripts", "own")
    assert [line.split()[:2] for line in printed.splitlines()[1:4]] == [
        ["1", "x"],
        ["2", "if"],
        ["3", '`error`("expected'],
    ]


def test_the_deepest_expression(ferry: Ferry) -> None:
    terms = " + ".join(["x"] * 990)
    printed = ferry.run(f"x = 1\nprint({terms})", "-explain")
    assert printed.endswith(f"    2  print({terms})\n\n990\n")
