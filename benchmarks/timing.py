"""Times pieces of work in turn, so that a busy machine slows them alike."""

import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


def side_by_side(*works: Callable[[], object], rounds: int = 7, clock=time.process_time) -> list[float]:
    """The median seconds of each, after one round that is not counted."""

    def seconds(work: Callable[[], object]) -> float:
        began = clock()
        work()
        return clock() - began

    return [
        statistics.median(own[1:])
        for own in zip(*([seconds(each) for each in works] for _ in range(rounds + 1)), strict=True)
    ]


@dataclass(frozen=True)
class Row:
    """With `faster`, the goal is the least of theirs over ours; else the most of ours over theirs."""

    work: str
    ours: float  # seconds
    against: str
    theirs: float
    goal: float
    faster: bool = False
    in_bytes: bool = False  # in place of seconds

    def __str__(self) -> str:
        ratio = self.theirs / self.ours if self.faster else self.ours / self.theirs
        met, kind = ratio >= self.goal if self.faster else ratio <= self.goal, "faster" if self.faster else "the cost"
        shown = _size if self.in_bytes else _time
        cells = self.work, shown(self.ours), self.against, shown(self.theirs), f"{ratio:.3g} times {kind}"
        return f"| {' | '.join(cells)} | {self.goal:g}: {'met' if met else '**missed**'} |"


def corpus() -> Path:
    if not (folder := os.environ.get("WALKON_CORPUS")):
        raise SystemExit("This benchmark reads real files. Set WALKON_CORPUS to their folder.")
    return Path(folder)


def _time(seconds: float) -> str:
    size, unit = next(each for each in ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")) if seconds >= each[0])
    return f"{seconds / size:.3g} {unit}"


def _size(count: float) -> str:
    return f"{count / 1e6:.0f} MB" if count >= 1e6 else f"{count / 1e3:.0f} KB"
