"""Apache's algorithms in Ferry, against SystemDS and NumPy."""

from dataclasses import dataclass
from statistics import geometric_mean, median

import numpy as np
from contenders import (
    CONTENDERS,
    FERRY,
    FERRY_FORCED,
    FERRY_GPU,
    NUMPY,
    SYSTEMDS,
    SYSTEMDS_SETTINGS,
    Places,
    Problem,
)
from process import Run
from scoreboard import Scoreboard, ratio
from workloads import Dense

TENTH = "Ferry on a tenth"
MEASURES = {
    "seconds": "time",
    "working_seconds": "time after reading",
    "mebibytes": "peak memory",
}


@dataclass(frozen=True)
class Goal:
    """One runner's measure over another's is at most so much in each, and in the geometric mean."""

    runner: str
    peer: str
    measure: str
    in_each: float | None = None
    in_mean: float | None = None

    def __str__(self) -> str:
        return f"{MEASURES[self.measure]}, {self.runner} over {self.peer}"


GOALS = (
    Goal(FERRY, SYSTEMDS, "seconds", in_each=1, in_mean=1 / 3),
    Goal(FERRY, SYSTEMDS, "working_seconds", in_each=1, in_mean=1 / 2),
    Goal(FERRY, SYSTEMDS, "mebibytes", in_each=1 / 2),
    Goal(FERRY, NUMPY, "seconds", in_each=1.1, in_mean=1 / 1.5),
    Goal(FERRY_GPU, FERRY, "seconds", in_each=1.5),
    Goal(FERRY_FORCED, FERRY, "seconds", in_mean=2),
    Goal(FERRY, TENTH, "seconds", in_each=12),
    Goal(FERRY, TENTH, "mebibytes", in_each=12),
)


def difference(got: Dense, want: Dense) -> float:
    """As a share of the largest cell."""
    if got.shape != want.shape:
        return np.inf
    return float(np.abs(got - want).max() / np.abs(want).max())


def take_turns(problem: Problem, contenders: list[str]) -> dict[str, Run]:
    """Runs each once. Exits if their answers differ."""
    runs, answers = {}, {}
    for who in contenders:
        runs[who], answers[who] = problem.solve(who)
        error = difference(answers[who], answers[contenders[0]])
        if not error <= problem.workload.tolerance:
            raise SystemExit(
                f"{problem.name}: {who} differs from {contenders[0]} by {error:.3g}"
            )
    return runs


def measure(
    places: Places, name: str, contenders: list[str], rounds: int
) -> dict[str, list[Run]]:
    problem, tenth = Problem(places, name, 1), Problem(places, name, 0.1)
    problem.solve(
        FERRY_FORCED if FERRY_FORCED in contenders else FERRY
    )  # warms the caches
    turns = [
        take_turns(problem, contenders) | {TENTH: tenth.solve(FERRY)[0]}
        for _ in range(rounds)
    ]
    return {who: [turn[who] for turn in turns] for who in turns[0]}


def race(
    board: Scoreboard, places: Places, names: list[str], without: list[str], rounds: int
) -> None:
    contenders = [who for who in CONTENDERS if who not in without]
    ratios: dict[Goal, list[float]] = {
        goal: []
        for goal in GOALS
        if goal.runner not in without and goal.peer not in without
    }
    for name in names:
        board.begin(name)
        runs = measure(places, name, contenders, rounds)
        for who, own in runs.items():
            board.times(
                who,
                [run.seconds for run in own],
                after_reading=median(run.working_seconds for run in own),
                peak_mib=median(run.mebibytes for run in own),
            )
        for goal, found in ratios.items():
            ours, theirs = (
                [getattr(run, goal.measure) for run in runs[who]]
                for who in (goal.runner, goal.peer)
            )
            found.append(ratio(ours, theirs))
            board.figure(str(goal), found[-1], goal.in_each)

    board.begin(f"Geometric means over {', '.join(names)}")
    for goal, found in ratios.items():
        board.figure(str(goal), geometric_mean(found), goal.in_mean)


def try_settings(board: Scoreboard, places: Places, names: list[str]) -> None:
    """For choosing each workload's `systemds_settings`."""
    for name in names:
        board.begin(f"{name} in SystemDS")
        problem = Problem(places, name, 1)
        _, want = problem.solve(NUMPY)
        for settings in SYSTEMDS_SETTINGS:
            run, got = problem.solve(SYSTEMDS, settings)
            board.times(settings, [run.seconds], error=difference(got, want))
