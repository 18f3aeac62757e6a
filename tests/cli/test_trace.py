"""--trace and ferry report, from the script to the page in a browser."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pytest
from harness import Ferry

# The demo in small: 6 MiB that every iteration reads.
SCRIPT = """X = rand(rows=4000, cols=200, seed=1)
p = X[1:200, 1]
for (i in 1:8) {
    q = t(X) %*% (X %*% p)
    p = q / sum(q)
}
"""
NAME = "<img src=x>&'.dml"

# The page allows no script, so one in a frame around it does the measuring.
FRAME = """<iframe src=report.html width=1200 height=900></iframe><pre></pre><script>
onload = () => {
    const page = frames[0].document;
    const isWithinView = chart => {
        const box = chart.getBBox(), view = chart.viewBox.baseVal;
        return box.x >= 0 && box.x + box.width <= view.width
            && box.y >= 0 && box.y + box.height <= view.height;
    };
    document.querySelector('pre').textContent = encodeURIComponent(JSON.stringify({
        charts: [...page.querySelectorAll('svg')].map(isWithinView),
        drawn: ['predicted', 'optimum', 'band0', 'up', 'kernel'].filter(
            name => page.querySelector('path.' + name).getBBox().height > 0),
        fits: page.documentElement.scrollWidth <= 1200,
        images: page.images.length,
        mover: page.querySelector('.movers tbody code').innerText,
    }));
}</script>"""


@pytest.fixture(scope="module")
def traced(device: str, tmp_path_factory: pytest.TempPathFactory) -> Ferry:
    """A folder with the script, its trace and its report."""
    ferry = Ferry(tmp_path_factory.mktemp("traced"))
    (ferry.folder / NAME).write_text(SCRIPT)
    uploads(ferry, device, "4M", "--trace", "trace.json")
    assert ferry.succeed("report", "trace.json") == ""
    return ferry


def uploads(ferry: Ferry, device: str, budget: str, *words: str) -> int:
    on_device = ("--device", device, "-gpu", "force", "--device-memory", budget)
    return ferry.report("-f", NAME, *on_device, *words)[1]["bytes_to_device"]


def page_of(ferry: Ferry, name: str = "report.html") -> str:
    return (ferry.folder / name).read_text()


def trace_of(ferry: Ferry) -> Any:
    return json.loads((ferry.folder / "trace.json").read_text())


def test_operations_and_arrays_carry_their_lines(traced: Ferry) -> None:
    events = trace_of(traced)["traceEvents"]
    labels = [e["args"] for e in events if e.get("cat") == "label"]
    assert {label["file"] for label in labels} == {NAME}
    places = [(label["label"], label["line"]) for label in labels]
    assert places.count(("X (rand)", 1)) == 1
    assert places.count(("sum", 5)) == places.count(("p (/)", 5)) == 8
    assert {e["args"]["line"] for e in events if e.get("cat") == "kernel"} <= {
        1,
        2,
        4,
        5,
    }
    assert re.search(
        r"<tbody>\s*<tr><th><code>X \(rand\) at .*\.dml:1<", page_of(traced)
    )


def test_spans_on_a_track_never_cross(traced: Ferry) -> None:
    """Perfetto would drop those that did."""
    spans = sorted(
        (e["tid"], round(1000 * e["ts"]), -round(1000 * e["dur"]))
        for e in trace_of(traced)["traceEvents"]
        if e["ph"] == "X"
    )
    assert len(spans) > 100
    open_ends: dict[int, list[int]] = {}
    for track, start, negated in spans:
        ends = open_ends[track] = [
            end for end in open_ends.get(track, []) if end > start
        ]
        assert all(start - negated <= end for end in ends)
        ends.append(start - negated)


@pytest.mark.parametrize("mebibytes", [2, 6])
def test_predictions_come_true(traced: Ferry, device: str, mebibytes: int) -> None:
    row = f"data-budget={mebibytes << 20} data-predicted=(\\d+) data-optimum=(\\d+)"
    found = re.search(row, page_of(traced))
    assert found
    real = uploads(traced, device, f"{mebibytes}M")
    assert int(found[1]) == pytest.approx(real, rel=0.1)
    assert 0.5 * real < int(found[2]) <= real


def test_the_page_stands_alone(traced: Ferry) -> None:
    page = page_of(traced)
    assert "data-finding=thrashing" in page
    assert not re.search(
        r"<(img|script|link|iframe)|url\(|https?:|\bnan\b|\binf\b", page
    )


def test_a_browser_lays_the_page_out(traced: Ferry, tmp_path: Path) -> None:
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        pytest.skip("no browser; install chromium")
    (traced.folder / "frame.html").write_text(FRAME)
    command = [
        browser,
        "--headless",
        "--disable-gpu",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--allow-file-access-from-files",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
        f"--user-data-dir={tmp_path}",
        "--dump-dom",
        (traced.folder / "frame.html").as_uri(),
    ]
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=120, check=True
    )
    found = re.search("<pre>(%.*)</pre>", done.stdout)
    assert found, done.stderr
    assert json.loads(unquote(found[1])) == {
        "charts": [True, True, True],
        "drawn": ["predicted", "optimum", "band0", "up", "kernel"],
        "fits": True,
        "images": 0,
        "mover": f"X (rand) at {NAME}:1",
    }


def test_a_trace_may_be_saved_again(traced: Ferry, ferry: Ferry) -> None:
    """By another tool, with events of its own, or by a later Ferry with more fields."""
    trace = trace_of(traced)
    trace["traceEvents"].append({"cat": "new", "name": "unknown", "args": []})
    trace["traceEvents"] = [event | {"more": [1]} for event in trace["traceEvents"]]
    text = json.dumps(dict(reversed(trace.items())), indent=2).replace("\n", "\r\n")
    (ferry.folder / "trace.json").write_text(text, encoding="utf-8-sig")
    ferry.succeed("report", "-o", "page.html", "trace.json")
    assert page_of(ferry, "page.html") == page_of(traced)


@pytest.mark.parametrize("kept", ["", ",", ',\n{"name":"ta'])
def test_a_trace_that_breaks_off_has_a_report(
    traced: Ferry, ferry: Ferry, kept: str
) -> None:
    text = page_of(traced, "trace.json").removesuffix("\n]}\n") + kept
    (ferry.folder / "trace.json").write_text(text)
    ferry.succeed("report", "trace.json")
    page, notes = re.subn("<p>The trace breaks off.*\n", "", page_of(ferry))
    assert (page, notes) == (page_of(traced), 1)


def test_lines_may_end_in_any_way(ferry: Ferry) -> None:
    (ferry.folder / "ends.dml").write_bytes(
        b"\r\n\r\r\n\nX = rand(rows=2, cols=2)\rprint(sum(X))"
    )
    ferry.succeed("-f", "ends.dml", "--trace", "trace.json")
    events = trace_of(ferry)["traceEvents"]
    assert {e["args"]["line"] for e in events if e["name"] == "X (rand)"} == {5}


def test_any_name_leaves_the_page_in_utf8(traced: Ferry, ferry: Ferry) -> None:
    """The file's name is not UTF-8, and the label is cut in a character."""
    name = os.fsdecode(b"\xff.json")
    text = page_of(traced, "trace.json").replace("X (rand)", "\\u20ac" * 30)
    (ferry.folder / name).write_text(text)
    ferry.succeed("report", name)
    page = (ferry.folder / "report.html").read_text(encoding="utf-8")
    assert "&#xfffd;.json" in page
    assert "\u20ac" * 26 + "&#xfffd;" in page


def test_a_run_on_the_host_has_a_report(ferry: Ferry) -> None:
    ferry.run(SCRIPT, "--trace", "trace.json")
    ferry.succeed("report", "trace.json")
    assert "No data went to a device" in page_of(ferry)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (r"(?s).*", "", "it is empty"),
        (r"(?s).*", "[]", "it is not a JSON object"),
        ('"ferryTrace"', '"other"', "Ferry did not write it"),
        ('"ferryTrace":1', '"ferryTrace":2', "line 1: the trace has version 2"),
        (r'(?s)"traceEvents".*', "", "the file ends too soon"),
        (r"\n$", "{}", "more follows the end"),
        ('"cat":"task"', '"cat":?', "it is not JSON"),
        pytest.param(
            "{",
            '{"rows":[' + "0," * 200_000 + "0],",
            "longer than any in a trace",
            id="long",
        ),
        ('"budget":4194304', '"budget":"4M"', '"budget" is not a number'),
        ('"granule":1', '"granule":0', '"granule" is 0, and not a whole number from 1'),
        (
            r'\[{"array":1',
            '[{"array":9',
            '"array" is 9, and not 1',
        ),
        (
            '"mode":"read"',
            '"mode":"peek"',
            '"mode" is not read, readwrite or overwrite',
        ),
        (r'.*"cat":"device".*\n', "", '"device" is 1'),
    ],
)
def test_a_bad_trace_is_refused(
    traced: Ferry, ferry: Ferry, old: str, new: str, message: str
) -> None:
    text = re.sub(old, new, page_of(traced, "trace.json"), count=1)
    (ferry.folder / "bad.json").write_text(text)
    done = ferry.call("report", "bad.json")
    assert done.returncode == 1
    assert done.stderr.startswith("ferry: error: bad.json: ")
    assert message in done.stderr
    assert not (ferry.folder / "report.html").exists()


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ((), 2, "needs a trace"),
        (("trace.json", "other.json"), 2, "not 'other.json'"),
        (("absent.json",), 1, "cannot open absent.json: No such file"),
        ((".",), 1, "cannot read: Is a directory"),
        (("trace.json", "-o", "./trace.json"), 1, "would replace its own trace"),
        (("trace.json", "-o", "/dev/full"), 1, "cannot write /dev/full: No space left"),
    ],
)
def test_a_bad_command_is_refused(
    traced: Ferry, words: tuple[str, ...], status: int, message: str
) -> None:
    done = traced.call("report", *words)
    assert done.returncode == status
    assert message in done.stderr
