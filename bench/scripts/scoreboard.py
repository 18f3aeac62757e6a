"""Prints figures, judges them against their goals, and records them as ferry-bench does."""

import json
from collections.abc import Iterable
from pathlib import Path
from statistics import median


def ratio(ours: Iterable[float], theirs: Iterable[float]) -> float:
    """Taken round by round, because a shared machine's speed drifts."""
    return median(a / b for a, b in zip(ours, theirs, strict=True))


class Scoreboard:
    def __init__(self, json_path: Path | None) -> None:
        self.json_path = json_path
        self.title = ""
        self.misses = 0

    def begin(self, title: str) -> None:
        self.title = title
        print(f"\n{title}", flush=True)

    def record(self, **fields: object) -> None:
        if self.json_path:
            with self.json_path.open("a") as file:
                print(json.dumps({"benchmark": self.title, **fields}), file=file)

    def times(self, runner: str, seconds: list[float], **more: float) -> None:
        middle, least, most = median(seconds), min(seconds), max(seconds)
        others = "".join(f"  {name} {value:.4g}" for name, value in more.items())
        print(f"  {runner:<17} {middle:8.4g} s  ({least:.4g} to {most:.4g}){others}")
        self.record(runner=runner, seconds=middle, least=least, most=most, **more)

    def figure(self, figure: str, value: float, at_most: float | None = None) -> None:
        if at_most is None:
            print(f"  {figure}: {value:.3g}", flush=True)
            self.record(figure=figure, value=value)
            return
        is_met = value <= at_most
        self.misses += not is_met
        verdict = "met" if is_met else "MISSED"
        print(
            f"  {figure}: {value:.3g}; the goal is at most {at_most:.3g}: {verdict}",
            flush=True,
        )
        self.record(figure=figure, value=value, at_most=at_most, met=is_met)
