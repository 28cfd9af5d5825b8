"""The earliest times that meet a growing set of "at least so long after" rules, and why a rule cannot be met."""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from typing import Generic, NamedTuple, TypeAlias, TypeVar

Reason = TypeVar("Reason")

# time[later] >= time[earlier] + gap, for a reason that is only handed back.
Rule: TypeAlias = tuple[int, int, float, Reason]  # earlier, later, gap, reason

_TOLERANCE = 1e-10


class Conflict(NamedTuple, Generic[Reason]):
    """Rules that cannot all hold."""

    rules: list[Rule[Reason]]
    shortfall: float  # the seconds by which they miss
    floor: float | None  # the floor that they push against, if any


class Earliest(Generic[Reason]):
    """No node is before its floor, and node 0 never moves."""

    def __init__(self, floors: Sequence[float]) -> None:
        self.times = list(floors)
        self._leaving: list[list[Rule[Reason]]] = [[] for _ in floors]
        self._pushed_by: list[Rule[Reason] | None] = [None] * len(floors)

    def add(self, rules: Iterable[Rule[Reason]]) -> Conflict[Reason] | None:
        """Add all of the rules, or else none of them."""
        added: list[int] = []
        before: dict[int, tuple[float, Rule[Reason] | None]] = {}
        times = self.times
        for rule in rules:
            earlier, later, gap, _ = rule
            if times[earlier] + gap > times[later] + _TOLERANCE and (conflict := self._push(rule, before)):
                for node in added:
                    self._leaving[node].pop()
                for node, (time, pushed_by) in before.items():
                    times[node], self._pushed_by[node] = time, pushed_by
                return conflict
            self._leaving[earlier].append(rule)
            added.append(earlier)
        return None

    def _push(self, new: Rule[Reason], before: dict[int, tuple[float, Rule[Reason] | None]]) -> Conflict[Reason] | None:
        """Delay what the new rule delays. Taking the longest delay first moves each node once, as in Dijkstra's."""
        times = self.times
        waiting = [(times[new[1]] - times[new[0]] - new[2], 0, new)]
        count = 0
        while waiting:
            rule = heappop(waiting)[2]
            earlier, node, gap, _ = rule
            time = times[earlier] + gap
            if time <= times[node] + _TOLERANCE:
                continue
            if node in (0, new[0]):
                return self._trace(rule, time - times[node])
            before.setdefault(node, (times[node], self._pushed_by[node]))
            times[node], self._pushed_by[node] = time, rule
            for onward in self._leaving[node]:
                if (slack := times[onward[1]] - time - onward[2]) < -_TOLERANCE:
                    count += 1
                    heappush(waiting, (slack, count, onward))
        return None

    def _trace(self, last: Rule[Reason], shortfall: float) -> Conflict[Reason]:
        """Follow the pushes back, round to the node that cannot move or down to a floor."""
        rules = [last]
        seen = {last[1]}
        while (node := rules[-1][0]) not in seen:
            seen.add(node)
            if (rule := self._pushed_by[node]) is None:
                return Conflict(rules[::-1], shortfall, self.times[node])
            rules.append(rule)
        return Conflict(rules[::-1], shortfall, None)
