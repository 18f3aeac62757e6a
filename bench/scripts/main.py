"""Races scripts in Ferry against SystemDS, NumPy and CPython. ./dev bench scripts runs this."""

import argparse
import os
from pathlib import Path

import algorithms
import overheads
import workloads
from contenders import CONTENDERS, FERRY, Places
from scoreboard import Scoreboard

NAMES = (*workloads.NAMES, "overheads")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench scripts", description=__doc__)
    add = parser.add_argument
    add(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"any of {', '.join(NAMES)}; by default all",
    )
    add("--rounds", type=int, default=3, help="runs of each contender (3)")
    peers = [who for who in CONTENDERS if who != FERRY]
    add(
        "--without",
        action="append",
        default=[],
        choices=peers,
        help="a contender to leave out",
    )
    add(
        "--try-settings",
        action="store_true",
        help="time SystemDS alone, in each of its settings",
    )
    add("--build", type=Path, required=True, help="has ferry, and gets 11 GB of inputs")
    add(
        "--apache",
        type=Path,
        required=True,
        help="made by ferry-fetch-scripts --with-jar",
    )
    add("--json", type=Path, help="a file to add the figures to")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(
            f"there is no benchmark '{unknown.pop()}'. There are: {', '.join(NAMES)}"
        )
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    build, board = arguments.build.resolve(), Scoreboard(arguments.json)
    places = Places(build / "ferry", arguments.apache.resolve(), build / "bench-inputs")
    names = arguments.names or NAMES
    chosen = [name for name in workloads.NAMES if name in names]
    if arguments.try_settings:
        algorithms.try_settings(board, places, chosen)
        return 0

    os.environ.setdefault("POCL_AFFINITY", "1")  # as in ferry-bench
    if chosen:
        algorithms.race(board, places, chosen, arguments.without, arguments.rounds)
    if "overheads" in names:
        overheads.race(board, places.ferry)
    print(f"\nGoals missed: {board.misses}")
    return board.misses > 0


if __name__ == "__main__":
    raise SystemExit(main())
