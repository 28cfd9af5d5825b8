"""Times pieces of work in turn, so that a busy machine slows them alike."""

import statistics
import time
from collections.abc import Callable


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
