"""Tries each page's fenced blocks, in order, and fails on one that nothing would check.

c             On a page that defines main(), the pieces of the program that its `cc` line names.
              Elsewhere a fragment, compiled within a function after fragments.h. A line marked
              `/* error: TEXT */` must be refused with that text.
opencl, cuda  Kernels, which Ferry builds.
r             DML, run after inputs/prelude.dml.
sh            Run, apart from the commands in rules.STAND_INS.
text          All that the shell block just before it printed; or after `$ COMMAND`, what that prints.

rules.RULES has the other blocks.
"""

import re
from pathlib import Path

import pytest
from pages import CHECKOUT, PAGES, Block, blocks_of
from reader import BUILD, HERE, Reader, has_device, need
from rules import RULES, STAND_INS, Exempt, InputTo, PrintedBy

BLOCKS = [block for page in PAGES for block in blocks_of(page)]
SYSTEMDS_SCRIPTS = CHECKOUT / ".deps/systemds/scripts"
SYSTEMML_ALGORITHMS = CHECKOUT / ".deps/systemml/scripts/algorithms"
MISTAKE = r"^.*/\* error: (.*) \*/$"


def is_named(block: Block, page: str, start: str) -> bool:
    return block.page.name == page and block.text.startswith(start)


def program_of(block: Block) -> str | None:
    """The file that a later `cc` line compiles, if the block's page has a whole program."""
    text = block.page.read_text()
    rest = text.split("\n", block.line)[-1]
    command = re.search(r"^cc .*?(\w+\.c)", rest, re.MULTILINE)
    return command[1] if command and "int main(" in text else None


def compile_fragment(reader: Reader, block: Block) -> None:
    def compile_body(body: str) -> tuple[int, str]:
        place = f'#line {block.line} "{block.page}"'
        reader.save("fragment.c", f"int fragment(void) {{\n{place}\n{body}return 0; }}")
        return reader.attempt(
            f"cc -fsyntax-only -Wno-unused -Iinclude -include '{HERE}/fragments.h' fragment.c"
        )

    assert compile_body(re.sub(MISTAKE, "", block.text, flags=re.MULTILINE)) == (0, "")
    for complaint in re.findall(MISTAKE, block.text, re.MULTILINE):
        assert re.search(f"error: .*{complaint}", compile_body(block.text)[1])


def try_c(reader: Reader, block: Block) -> None:
    if name := program_of(block):
        with (reader.folder / name).open("a") as program:
            program.write(block.text)
    else:
        compile_fragment(reader, block)


def build_kernels(reader: Reader, block: Block) -> None:
    names = re.findall(r"(?:__kernel|__global__) void (\w+)", block.text)
    assert names, "give the whole kernel"
    build = "\n".join(
        f'build/tests/docs/docs-build_kernel {block.language} {name} "$SOURCE"'
        for name in names
    )
    if block.language == "opencl":
        need(has_device(), "an OpenCL device")
        reader.run(build, SOURCE=block.text, FERRY_DEVICES="opencl")
    if block.language == "cuda" or "FERRY_CUDA" in block.text:
        standin = BUILD / "standin"
        need(standin.is_dir(), "the stand-in for CUDA")
        reader.run(
            build, SOURCE=block.text, FERRY_DEVICES="cuda", LD_LIBRARY_PATH=str(standin)
        )


def run_dml(reader: Reader, block: Block) -> None:
    if re.search(r"\b(source|lm|pca)\(", block.text):
        need(SYSTEMDS_SCRIPTS.is_dir(), "SystemDS's scripts")
    reader.save("snippet.dml", (HERE / "inputs/prelude.dml").read_text() + block.text)
    reader.run(
        "ferry -f snippet.dml -nvargs X=X.csv Y=y.csv n=10",
        FERRY_SCRIPTS=str(SYSTEMDS_SCRIPTS),
    )


def run_shell(reader: Reader, block: Block) -> None:
    commands = block.text
    for pattern, replacement, _ in STAND_INS:
        commands = re.sub(pattern, replacement, commands, flags=re.MULTILINE)
    if re.search(r"lenet\.dml|\blm\(", commands):
        need(SYSTEMDS_SCRIPTS.is_dir(), "SystemDS's scripts")
    if "LinearRegCG.dml" in commands:
        need(SYSTEMML_ALGORITHMS.is_dir(), "SystemML's scripts")
        reader.run(f"cp '{SYSTEMML_ALGORITHMS}/LinearRegCG.dml' .")
    if "oclgrind" in commands:
        need(Path("/usr/lib/oclgrind").is_dir(), "Oclgrind")
    reader.printed[block] = reader.run(commands, FERRY_SCRIPTS=str(SYSTEMDS_SCRIPTS))


def compare_output(reader: Reader, block: Block) -> None:
    if block.text.startswith("$ "):
        command, shown = block.text[2:].split("\n", 1)
        assert reader.run(command).strip() == shown.strip()
    else:
        before = BLOCKS[BLOCKS.index(block) - 1]
        assert before.language == "sh", "say in rules.py what prints this"
        need(before in reader.printed, f"{before} to have run")
        assert reader.printed[before] == block.text


def outline(text: str) -> str:
    varying = r"\d[\d.]*( ([KMG]i)?B)?|\b(host|device)\b"
    return re.sub(" +", " ", re.sub(varying, "?", text))


def follow(rule: PrintedBy | InputTo | Exempt, reader: Reader, block: Block) -> None:
    if isinstance(rule, InputTo):
        reader.save(rule.file, block.text)
        reader.run(rule.commands)
    elif isinstance(rule, PrintedBy):
        shown, printed = block.text, reader.run(rule.commands)
        if rule.varies:
            shown, printed = outline(shown), outline(printed)
        for line in shown.splitlines():
            assert line in printed


BY_LANGUAGE = {
    "c": try_c,
    "opencl": build_kernels,
    "cuda": build_kernels,
    "r": run_dml,
    "sh": run_shell,
    "text": compare_output,
}


@pytest.fixture(scope="module")
def readers(tmp_path_factory: pytest.TempPathFactory) -> dict[Path, Reader]:
    return {page: Reader(tmp_path_factory.mktemp(page.stem)) for page in PAGES}


@pytest.mark.parametrize("block", BLOCKS, ids=str)
def test_snippet(readers: dict[Path, Reader], block: Block) -> None:
    reader = readers[block.page]
    if rules := [rule for name, rule in RULES.items() if is_named(block, *name)]:
        follow(rules[0], reader, block)
    else:
        assert block.language in BY_LANGUAGE, "say in rules.py what checks this"
        BY_LANGUAGE[block.language](reader, block)


def test_each_rule_is_for_one_block() -> None:
    for name in RULES:
        assert sum(is_named(block, *name) for block in BLOCKS) == 1, name


def test_each_stand_in_is_used() -> None:
    commands = "".join(block.text for block in BLOCKS if block.language == "sh")
    for pattern, _, _ in STAND_INS:
        assert re.search(pattern, commands, re.MULTILINE), pattern
