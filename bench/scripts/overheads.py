"""What the command costs apart from matrices: starting, and interpreting."""

import sys
from pathlib import Path
from statistics import median

import process
from scoreboard import Scoreboard, ratio

STEPS = 10_000_000

DML_LOOP = f"""
total = 0.0
for (i in 1:{STEPS}) {{
    if (i %% 3 == 0) total = total + i * 0.5
    else total = total - 1
}}
print("%.1f", total)
"""

# In a function, where CPython's variables are fastest.
PYTHON_LOOP = f"""
def loop():
    total = 0.0
    for i in range(1, {STEPS} + 1):
        if i % 3 == 0: total = total + i * 0.5
        else: total = total - 1
    print(f"{{total:.1f}}")
loop()
"""


def in_turns(
    board: Scoreboard, commands: dict[str, list[str | Path]], rounds: int
) -> list[list[float]]:
    """Each command's times. Exits unless they print the same."""
    turns = [
        [process.run(command, Path()) for command in commands.values()]
        for _ in range(rounds)
    ]
    if len({run.printed for turn in turns for run in turn}) != 1:
        raise SystemExit(f"{board.title}: the answers differ")
    times = [[run.seconds for run in own] for own in zip(*turns, strict=True)]
    for who, seconds in zip(commands, times, strict=True):
        board.times(who, seconds)
    return times


def race(board: Scoreboard, ferry: Path) -> None:
    board.begin("A one-line script")
    commands: dict[str, list[str | Path]] = {
        "Ferry": [ferry, "-s", "print(sum(seq(1, 100)))"],
        "An empty program": [ferry.with_name("ferry-bench-empty")],
    }
    ours, theirs = in_turns(board, commands, rounds=101)
    extra = median(a - b for a, b in zip(ours, theirs, strict=True))
    board.figure("milliseconds more than the empty program", 1e3 * extra, at_most=5)

    board.begin("A scalar loop")
    commands = {
        "Ferry": [ferry, "-s", DML_LOOP],
        "CPython": [sys.executable, "-c", PYTHON_LOOP],
    }
    board.figure(
        "time, Ferry over CPython",
        ratio(*in_turns(board, commands, rounds=5)),
        at_most=1,
    )
