"""The command's options, statistics and exit status."""

import re
from pathlib import Path

import pytest
from harness import CHECKOUT, Ferry

OPERATION = re.compile(
    r"^  (\S+) +(\d+\.\d+) +(\d+)  (\w+) +(\S+ \w+) +(\S+ \w+)$", re.MULTILINE
)
WORK = "X = matrix(seq(1, 40000), 200, 200); print(max(X %*% X) > 0)"


def test_help_and_version(ferry: Ferry) -> None:
    assert ferry.succeed("--help").startswith("Usage: ferry")
    assert ferry.succeed("-help") == ferry.succeed("--help")
    assert re.fullmatch(r"ferry \d+\.\d+\.\d+\n", ferry.succeed("--version"))


def test_every_option_in_the_help_is_in_the_manual(ferry: Ferry) -> None:
    manual = (CHECKOUT / "docs/command.md").read_text()
    options = re.findall(r"(?<= )--?[a-z][a-z-]*", ferry.succeed("--help"))
    assert options
    assert [option for option in options if f"`{option}" not in manual] == []


@pytest.mark.parametrize("mode", ["singlenode", "hybrid"])
def test_options_end_a_list_of_arguments(ferry: Ferry, mode: str) -> None:
    words = ["-args", "-1", "-Infinity", "-exec", mode, "--nvargs=a=2", "b=-3"]
    assert (
        ferry.succeed(*words, "-s", 'print($1 + $a + $b + " " + $2)')
        == "-2 -Infinity\n"
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "give a script to run"),
        ("a.dml", "a script is given with -f"),
        ("-f", "-f needs a value"),
        ("-f a.dml -s x=1", "give one script"),
        ("-s x=1 -stat", "no option -stat; did you mean 'stats'?"),
        ("-s x=1 -stats many", "-stats takes a number"),
        ("-s x=1 -gpu please", "-gpu takes 'force' or nothing"),
        ("-s x=1 -exec spark", "-exec spark is not supported: Ferry runs on one"),
        ("-s x=1 -exec hadoop", "-exec takes singlenode or hybrid"),
        ("-s x=1 -w 8001", "SystemDS's -w is not supported: Ferry has no federated"),
        ("-s x=1 --scripts none", "--scripts: cannot open none"),
        ("-s x=1 --scripts /dev/null", "--scripts takes a folder"),
        ("-s x=1 --precision half", "--precision takes single or double, not 'half'"),
        ("-s x=1 -explain all", "-explain takes nothing, or a level"),
        ("-s x=1 -seed 1.5", "-seed takes an integer"),
        ("-s x=1 -seed 9223372036854775808", "-seed takes an integer"),
        ("-s x=1 -config a -config b", "-config takes one file"),
        ("-s x=1 -nvargs a", "NAME=VALUE"),
        ("-s x=1 -nvargs a=", "NAME=VALUE"),
        ("-s x=1 -nvargs a=1 a=2", "$a is given twice"),
        ("-s x=1 -gpu --device-memory lots", "--device-memory: "),
        ("-s x=1 -gpu --device-memory=0", "cannot be 0"),
        ("-s x=1 --device-memory 1G", "add -gpu"),
        ("--help=me", "takes no value"),
    ],
)
def test_bad_usage(ferry: Ferry, words: str, message: str) -> None:
    done = ferry.call(*words.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("none.dml", "cannot open none.dml"),
        (".", "cannot read ."),
        ("binary", "is not a script"),
    ],
)
def test_an_unreadable_script(ferry: Ferry, path: str, message: str) -> None:
    (ferry.folder / "binary").write_bytes(b"x = 1\0")
    done = ferry.call("-f", path)
    assert done.returncode == 1
    assert message in done.stderr


@pytest.mark.parametrize(
    "words", ["-s print(1)", "-s x=1 -stats", "-s x=1 -explain", "--help"]
)
def test_output_that_cannot_be_written_fails_the_run(ferry: Ferry, words: str) -> None:
    with Path("/dev/full").open("w") as full:
        done = ferry.call(*words.split(), stdout=full)
    assert done.returncode == 1
    assert "cannot print: No space left" in done.stderr


@pytest.mark.parametrize("path", ["none/report.json", "/dev/full"])
def test_a_report_that_cannot_be_written_fails_the_run(ferry: Ferry, path: str) -> None:
    assert f"cannot write the report to {path}" in ferry.fail("x = 1", "--report", path)


def test_the_report_has_every_field_of_ferry_stats(ferry: Ferry) -> None:
    header = (CHECKOUT / "include/ferry/context.h").read_text()
    struct = header[: header.index("} ferry_stats;")].rsplit("{", 1)[1]
    fields = re.findall(r"(\w+)[,;]", re.sub(r"/\*.*?\*/", "", struct))
    _, report = ferry.report("-s", WORK)
    assert report.pop("host_ops") >= 2
    for kind in (
        "dense_to_sparse",
        "sparse_to_dense",
        "csr_to_mcsr",
        "mcsr_to_csr",
        "csr_to_csc",
    ):
        fields += [kind, f"{kind}_bytes", f"{kind}_microseconds"]
    assert report == dict.fromkeys([*fields, "device_ops"], 0)


def test_stats_list_the_heaviest_operations_first(ferry: Ferry) -> None:
    script = "X = matrix(1, 60, 60); for (i in 1:3) s = max(X %*% X)"
    assert len(OPERATION.findall(ferry.run(script, "-stats", "1"))) == 1
    printed = ferry.run(script, "-stats")
    rows = OPERATION.findall(printed)
    assert {row[0]: int(row[2]) for row in rows} == {"matrix": 1, "%*%": 3, "max": 3}
    assert {row[3:] for row in rows} == {("host", "0 B", "0 B")}
    assert rows == sorted(rows, key=lambda row: -float(row[1]))
    assert re.search(r"^Elapsed +\d+\.\d+ s$", printed, re.MULTILINE)


def test_stats_say_where_each_operation_ran_and_what_it_moved(
    ferry: Ferry, device: str
) -> None:
    ferry.save("X", [[1] * 32] * 32)
    script = 'Y = exp(read("X")); y = exp(1); write(Y, "Y", format="npy")'
    printed = ferry.run(script, "-stats", "--device", device, "-gpu", "force")
    assert {row[0]: row[3:] for row in OPERATION.findall(printed)} == {
        "read": ("host", "0 B", "0 B"),
        "exp": ("both", "8.0 KiB", "0 B"),
        "write": ("host", "0 B", "8.0 KiB"),
    }


def test_a_seed_repeats_a_run_and_none_does_not(ferry: Ferry) -> None:
    script = "for (i in 1:2) print(sum(rand(rows=3, cols=3)) + sum(sample(99, 3)))"
    seeds = ["-seed 0", "-seed 0", "-seed 1", "-seed -1", "-seed -1", "", ""]
    runs = [ferry.run(script, *words.split()).split() for words in seeds]
    assert runs[0] == runs[1]
    assert len({number for run in runs[1:] for number in run}) == 2 * len(runs[1:])


def test_the_order_of_the_search_path(ferry: Ferry) -> None:
    folders = ["flag", "own", "root/scripts", "data/ferry/scripts"]
    at_home = "home/.local/share/ferry/scripts"
    for folder in [*folders, at_home]:
        (ferry.folder / folder / "nn").mkdir(parents=True)
        (ferry.folder / folder / "nn/where.dml").write_text(
            f'tell = function() {{ print("{folder}") }}'
        )
    words = ["--scripts", "flag", "-s", 'source("nn/where.dml") as w; w::tell()']
    env = {"FERRY_SCRIPTS": "own", "SYSTEMDS_ROOT": "root", "XDG_DATA_HOME": "data"}
    env["HOME"] = "home"
    for folder in folders:
        assert ferry.call(*words, env=env).stdout == f"{folder}\n"
        (ferry.folder / folder / "nn/where.dml").unlink()
    assert "ferry-fetch-scripts" in ferry.call(*words, env=env).stderr
    assert ferry.call(*words, env=env | {"XDG_DATA_HOME": ""}).stdout == f"{at_home}\n"


def test_harmless_flags_of_systemds_are_skipped_with_a_note(ferry: Ferry) -> None:
    words = "-lineage reuse policy_lru -debug -s print($1) -args 7 -ngrams 2,3 5"
    done = ferry.call(*words.split())
    assert (done.returncode, done.stdout) == (0, "7\n")
    noted = re.findall(r"^ferry: note: ignoring (-\w+): ", done.stderr, re.MULTILINE)
    assert noted == ["-lineage", "-debug", "-ngrams"]


def test_forcing_the_device(ferry: Ferry, device: str) -> None:
    words = [
        "-s",
        WORK,
        f"--device={device}",
        "-gpu",
        "force",
        "-device-memory",
        "16M",
        "-stats",
    ]
    printed, report = ferry.report(*words)
    assert printed.startswith("TRUE\n")
    assert f"Device       {device} (" in printed
    assert "of a budget of 16.0 MiB" in printed
    assert {row[0]: row[3] for row in OPERATION.findall(printed)}["%*%"] == "device"
    assert f"{report['device_ops']} on the device, 0 on the host" in printed
    assert report["launches"] >= report["device_ops"] >= 2


def test_a_second_run_compiles_nothing(
    ferry: Ferry, device: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("FERRY_CACHE_DIR", str(ferry.folder / "cache"))
    words = ["-s", WORK, "--device", device, "-gpu", "force"]
    first, second = ferry.report(*words)[1], ferry.report(*words)[1]
    assert first["kernels_compiled"] == second["kernels_loaded"] > 0
    assert first["kernels_loaded"] == second["kernels_compiled"] == 0


@pytest.mark.usefixtures("device")
def test_without_force_small_work_stays_on_the_host(ferry: Ferry) -> None:
    printed, report = ferry.report(
        "-s", "print(sum(matrix(1, 2, 2) + 1))", "-gpu", "-stats"
    )
    assert printed.startswith("8.0\n")
    assert "Device       opencl:" in printed
    assert report["device_ops"] == 0


def test_without_gpu_no_driver_is_loaded(ferry: Ferry) -> None:
    done = ferry.call("-s", WORK, env={"LD_DEBUG": "libs", "FERRY_DEVICES": "opencl"})
    assert done.stdout == "TRUE\n"
    assert "libferry" in done.stderr
    assert "OpenCL" not in done.stderr


def test_a_machine_with_no_device(ferry: Ferry) -> None:
    no_drivers = {"OCL_ICD_VENDORS": str(ferry.folder)}
    refused = ferry.call("-s", WORK, "-gpu", env=no_drivers)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "pocl-opencl-icd" in refused.stderr
    assert "pocl-opencl-icd" in ferry.call("--list-devices", env=no_drivers).stdout
    assert ferry.call("-s", WORK, "--device", "cpu", env=no_drivers).stdout == "TRUE\n"


def test_a_machine_whose_opencl_library_does_not_load(ferry: Ferry) -> None:
    (ferry.folder / "libOpenCL.so.1").write_text("")
    broken = {"LD_LIBRARY_PATH": str(ferry.folder)}
    assert ferry.call("-s", WORK, env=broken).stdout == "TRUE\n"
    assert "\ncpu " in ferry.call("--list-devices", env=broken).stdout
    refused = ferry.call("-s", WORK, "--device", "opencl", env=broken)
    assert refused.returncode == 1
    assert "libOpenCL.so.1" in refused.stderr


def test_a_machine_whose_cuda_driver_does_not_load(ferry: Ferry) -> None:
    (ferry.folder / "libcuda.so.1").write_text("")
    broken = {"LD_LIBRARY_PATH": str(ferry.folder)}
    listed = ferry.call("--list-devices", env=broken)
    assert (listed.returncode, listed.stderr) == (0, "")
    assert "cuda:" not in listed.stdout
    refused = ferry.call("-s", WORK, "--device", "cuda", env=broken)
    assert refused.returncode == 1
    assert refused.stderr.count("\n") == 1
    assert "libcuda.so.1" in refused.stderr


def test_a_device_that_is_not_there(ferry: Ferry) -> None:
    assert "--list-devices" in ferry.fail("x = 1", "--device", "opencl:99")
