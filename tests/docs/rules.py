"""What test_snippets.py cannot tell from a block's language."""

from dataclasses import dataclass

# Commands that are not run: a pattern, what is run instead, and why.
STAND_INS = [
    (
        r"\./dev ([\w-]+).*",
        r'grep -q "^  \1 " <("$CHECKOUT/dev" help)',
        "it installs packages and builds",
    ),
    (
        r"ferry (-f \S*/(fashion|lenet)\.dml)",
        r"ferry --dry-run \1",
        "it takes many seconds; a dry run checks the flags and the script",
    ),
    (r"report demo\.json", r"report run.json", "a dry run leaves no trace"),
    (r"--device cuda:0,cuda:1", r"\g<0> --dry-run", "it takes two GPUs"),
    (r"^\S*ferry-fetch-scripts", r"\g<0> --help", "it downloads"),
    (
        r"^cmake (-S \. -B build|--build build --parallel)$",
        r"test -f build/CMakeCache.txt",
        "that is the build under test",
    ),
    (
        r"^sudo apt install \./build-package/ferry_\*\.deb$",
        r'grep -q "configure build-package" "$CHECKOUT/dev"',
        "it changes the system; tests/packaging unpacks the package",
    ),
    (
        r"^sudo apt install ([\w-]+)$",
        r'grep -qw \1 "$CHECKOUT/scripts/packages.sh"',
        "it changes the system",
    ),
    (
        r'^\(cd build-gpu && ctest -R ("[^"]*").*',
        r"grep -qE \1 build/tests/*/CTestTestfile.cmake",
        "it takes a GPU",
    ),
    (
        r"^build-gpu/ferry-gpu-races (.*)",
        r'for race in \1; do grep -q "{\\"$race\\"" "$CHECKOUT/bench/gpu/main.c"; done',
        "it takes a GPU",
    ),
]


@dataclass
class PrintedBy:
    """The block is part of what these commands print."""

    commands: str
    varies: bool = False  # in numbers, where work ran, and the order of lines


@dataclass
class InputTo:
    """The block is saved in this file, and then these commands succeed."""

    file: str
    commands: str


@dataclass
class Exempt:
    reason: str


CONFIGURE = """
printf '%s\\n' 'cmake_minimum_required(VERSION 3.18)' 'project(User C)' \
    'add_executable(program program.c)' 'include(snippet.cmake)' >CMakeLists.txt
cmake -S . -B "$(mktemp -d -p .)" -DCMAKE_C_COMPILER_WORKS=ON"""

# By a block's page, and how it starts.
RULES = {
    ("architecture.md", "ferry_launch"): Exempt("it is a diagram"),
    ("backends.md", "CUDA reported"): Exempt(
        "it takes a kernel that faults, as in tests/cuda/backend_failures.c"
    ),
    ("checking.md", "FERRY_CHECK:"): PrintedBy("! FERRY_CHECK=1 ./program overrun"),
    ("command.md", "<root>"): InputTo(
        "config.xml",
        "ferry -config config.xml -s 'print(sum(matrix(0.1, 1, 1)))' | grep 0.10000000149",
    ),
    ("command.md", "Heaviest operations"): PrintedBy(
        "ferry -f heavy.dml -stats", varies=True
    ),
    ("dml.md", "lib.dml:"): PrintedBy("! ferry -f main.dml"),
    ("formats.md", '{"data_type"'): InputTo(
        "table.mtd",
        """
        yes 1,1,1,1,1,1,1,1,1,1,1,1 | head -4898 | sed 1,19s/1/0/ >table || true
        ferry -s 'assert(sum(read("table")) == 58757)'
        """,
    ),
    ("formats.md", "wine.csv, line 7"): PrintedBy(
        """
        ! ferry -s 'print(sum(read("wine.csv")))'
        ! ferry -s 'print(sum(read("iris.csv")))'
        """
    ),
    ("install.md", "find_package("): InputTo(
        "snippet.cmake", f"{CONFIGURE} -DCMAKE_PREFIX_PATH=$HOME/.local"
    ),
    ("install.md", "include(FetchContent)"): InputTo(
        "snippet.cmake", f'{CONFIGURE} -DFETCHCONTENT_SOURCE_DIR_FERRY="$CHECKOUT"'
    ),
    ("tracing.md", "ferry: "): PrintedBy(
        "FERRY_LOG=1 FERRY_DEVICES=opencl ./program", varies=True
    ),
}
