"""--dry-run, and with it that Apache's numeric scripts parse and resolve."""

import re
from pathlib import Path

import pytest
from harness import SYSTEMDS_SCRIPTS, SYSTEMML_SCRIPTS, Ferry

LIBRARY = """\
used = function(matrix[double] X) return (double y) {
    y = sum(fft(X)) + used(X) + deeper(1)
}
deeper = function(int n) return (int m) { m = n + typo }
unused = function() { eval("never reached") }
"""

SCRIPT = """\
source("lib.dml") as lib
source("none.dml") as none
X = read($X, data_type="frame")
if (FALSE) x = eval(map(X, $f), lib::used(X))
x += lib::used(X) + none::f() + none::g()
z[1] += 1
write(X, "out", format=$fmt)
"""


def errors(stderr: str) -> list[str]:
    return [line for line in stderr.splitlines() if ": error: " in line]


def test_all_that_can_be_reached_is_listed_once(ferry: Ferry) -> None:
    (ferry.folder / "lib.dml").write_text(LIBRARY)
    stderr = ferry.fail(SCRIPT, "--dry-run", "-nvargs", "fmt=parquet")
    expected = [
        ("test.dml:2:1", "cannot find none.dml"),
        ("test.dml:3:10", "needs $X"),
        ("test.dml:3:5", "but not a frame"),
        ("test.dml:4:16", "eval()"),
        ("test.dml:4:21", "map()"),
        ("test.dml:4:28", "needs $f"),
        ("test.dml:6:1", "no variable 'z'"),
        ("test.dml:7:1", "parquet"),
        ("lib.dml:2:13", "fft()"),
        ("lib.dml:4:51", "no variable 'typo'"),
        ("ferry", "the dry run found 10 problems"),
    ]
    for line, (place, words) in zip(errors(stderr), expected, strict=True):
        assert line.startswith(f"{place}: error: ")
        assert words in line
    calls = (
        "  in deeper(), called at lib.dml:2:33\n  in used(), called at test.dml:4:33\n"
    )
    assert calls in stderr


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("f = function(frame[string] F) {} f(1)", "frames, and 'F' of f() is one"),
        ("f = function() return (Frame[Unknown] F) {} f()", "'F' of f() is one"),
        ('x = 1; write(x, "x", format="parquet")', "parquet"),
    ],
)
def test_a_real_run_objects_only_to_what_stops_it(
    ferry: Ferry, script: str, words: str
) -> None:
    assert words in ferry.fail(script, "--dry-run")
    assert ferry.run(script + "; print(1)") == "1\n"


def test_a_file_that_does_not_parse_hides_no_other(ferry: Ferry) -> None:
    (ferry.folder / "bad.dml").write_text("f = function(")
    script = 'source("bad.dml") as bad; bad::f(); bad::f(); eval("f")'
    places = [line.split(": ")[0] for line in errors(ferry.fail(script, "--dry-run"))]
    assert places == ["bad.dml:1:14", "test.dml:1:47", "ferry"]


def test_nothing_is_read_or_run(ferry: Ferry) -> None:
    script = 'X = read("absent.csv"); print("ran"); write(X, "out"); stop("ran")'
    assert "ran" not in ferry.run(script, "--dry-run")
    assert [path.name for path in ferry.folder.iterdir()] == ["test.dml"]


# Apache's scripts. These are all that cannot run, by words from one of the reasons.

SYSTEMDS_REFUSED = {
    "frames": """
        apply_pipeline bandit cooccurrenceMatrix correctTypos correctTyposApply dedup
        denialConstraints dmv ema executePipeline fit_pipeline fixInvalidLengths
        fixInvalidLengthsApply frameSort glove incSliceLine mdedup mice miceApply sliceLine
        sliceLineDebug slicefinder topk_cleaning wer AttentionExample
    """,
    "eval()": "arima gridSearch hyperband independentSubnetTrain shapExplainer",
    "paramserv()": "u-net",
    # SystemDS cannot run the rest either. They source files that it lacks, or are wrong on purpose.
    "cannot find": """
        deepWalk Example-ImageNet_AlexNet_Optimizers Example-MNIST_2NN_Leaky_ReLu_Softmax
        fm-binclass-dummy-data fm-regression-dummy-data ncf-dummy-data ncf-real-data sherlockNet
    """,
    "defines neither": "xdummy1 xdummy2",
}

SYSTEMML_REFUSED = {
    "frames": "apply-transform transform",
    "written in Java": "decision-tree random-forest",
    "cannot find": "fm-binclass-dummy-data fm-regression-dummy-data",
}


def problems(ferry: Ferry, root: Path, scripts: list[Path]) -> list[str]:
    """What a dry run finds in the scripts' own statements, and in a call of each function."""
    lines, programs = [], []
    for i, script in enumerate(scripts):
        path = script.relative_to(root)
        if path.parts[0] == "builtin":
            lines.append(f"{script.stem}()")
            continue
        names = re.findall(
            r"(?m)^[ \t]*(\w+)\s*(?:=|<-)\s*function", script.read_text()
        )
        lines += [f'source("{path}") as s{i}', *(f"s{i}::{name}()" for name in names)]
        if {"algorithms", "examples", "test"} & set(path.parts):
            programs.append(script)
    (ferry.folder / "calls.dml").write_text("\n".join(lines))

    found = []
    for program in [Path("calls.dml"), *programs]:
        done = ferry.call("--dry-run", "--scripts", root, "-f", program)
        assert done.returncode == bool(errors(done.stderr)), done.stderr
        found += errors(done.stderr)[:-1]
    no_arguments = r"^calls\.dml.* needs a value for |the script needs \$"
    return [line for line in found if not re.search(no_arguments, line)]


@pytest.mark.parametrize(
    ("root", "folder", "refused"),
    [
        pytest.param(SYSTEMDS_SCRIPTS, "builtin", SYSTEMDS_REFUSED, id="systemds"),
        pytest.param(SYSTEMML_SCRIPTS, "algorithms", SYSTEMML_REFUSED, id="systemml"),
    ],
)
def test_apaches_scripts_resolve(
    ferry: Ferry, root: Path, folder: str, refused: dict[str, str]
) -> None:
    if not root.is_dir():
        pytest.skip(f"Apache's scripts are not in {root}; ./dev test fetches them")
    scripts = sorted([*root.glob(f"{folder}/*.dml"), *root.glob("nn/**/*.dml")])
    assert len(scripts) > 90
    for words, names in refused.items():
        for name in names.split():
            (script,) = (each for each in scripts if each.stem == name)
            assert words in "\n".join(problems(ferry, root, [script])), name
            scripts.remove(script)
    assert problems(ferry, root, scripts) == []
