"""Places nodes in time so that spans are as near their natural lengths as they can be, and then as early.

It minimises the sum of (length - natural)^2 / give, given constraints that are known to be satisfiable.
"""

import math
from collections.abc import Sequence
from heapq import heappop, heappush
from typing import NamedTuple, TypeAlias

import numpy as np

from walkon.behavior.scheduling.earliest import Earliest
from walkon.behavior.scheduling.springs import relax

Gap: TypeAlias = tuple[int, int, float]  # earlier node, later node, seconds

_TOLERANCE = 2e-10
_LEAST_GIVE, _MOST_GIVE = 0.01, 1000.0  # A wider ratio costs the linear solver its precision.


class Span(NamedTuple):
    """The time from one node to another. With an infinite `give`, any length within the limits is as good."""

    earlier: int
    later: int
    least: float
    most: float = math.inf
    natural: float = 0.0
    give: float = math.inf


def stretch(size: int, equations: Sequence[Gap], phases: Sequence[Span], bounds: Sequence[Gap]) -> list[float]:
    """The time of each node, with node 0 at 0. Each bound is a least gap."""
    rigid = [(span.earlier, span.later, span.least) for span in phases if span.least == span.most]
    # Nodes joined by equations become one variable, so equations hold whatever the solver's precision.
    variable, offset, count = _join(size, [*equations, *rigid])

    def between_variables(spans: Sequence[Span]) -> list[Span]:
        moved = []
        for earlier, later, least, most, natural, give in spans:
            if variable[earlier] != variable[later]:
                fixed = offset[later] - offset[earlier]
                moved.append(
                    Span(variable[earlier], variable[later], least - fixed, most - fixed, natural - fixed, give)
                )
        return moved

    springs, limits = between_variables(phases), between_variables([Span(*bound) for bound in bounds])
    cluster, times, clusters = _join(count, [(span.earlier, span.later, span.natural) for span in springs])
    times = _lifted(times, cluster, clusters, limits)
    natural = all(abs(times[span.later] - times[span.earlier] - span.natural) <= _TOLERANCE for span in springs)
    if not natural or any(times[span.later] - times[span.earlier] < span.least - _TOLERANCE for span in limits):
        times = _relaxed(times, cluster, springs, limits)
    times = _lowered(times, cluster, clusters, limits)
    return [times[variable[node]] + offset[node] for node in range(size)]


def _join(size: int, gaps: Sequence[Gap]) -> tuple[list[int], list[float], int]:
    """The connected group of each node, its time after the group's first node, and the number of groups."""
    neighbours: list[list[tuple[int, float]]] = [[] for _ in range(size)]
    for earlier, later, gap in gaps:
        neighbours[earlier].append((later, gap))
        neighbours[later].append((earlier, -gap))
    group, offset, count = [-1] * size, [0.0] * size, 0
    for first in range(size):
        if group[first] < 0:
            group[first] = count
            reached = [first]
            for node in reached:
                for other, gap in neighbours[node]:
                    if group[other] < 0:
                        group[other], offset[other] = count, offset[node] + gap
                        reached.append(other)
            count += 1
    return group, offset, count


def _lifted(times: list[float], cluster: list[int], clusters: int, limits: Sequence[Span]) -> list[float]:
    """Delay whole clusters to meet as many of the limits as delay alone can meet."""
    delays: Earliest[None] = Earliest([0.0] * clusters)
    for limit in limits:
        missing = limit.least - times[limit.later] + times[limit.earlier]
        if cluster[limit.later] not in (0, cluster[limit.earlier]):
            delays.add([(cluster[limit.earlier], cluster[limit.later], missing, None)])
    return [time + delays.times[each] for time, each in zip(times, cluster, strict=True)]


def _relaxed(times: list[float], cluster: list[int], springs: list[Span], limits: list[Span]) -> list[float]:
    earlier, later, least, most, natural, give = np.array(springs + limits).T
    stiffness = 1 / give.clip(_LEAST_GIVE, _MOST_GIVE)
    stiffness[len(springs) :] = 0.0
    one_of_each = {each: node for node, each in enumerate(cluster) if each}
    ends = earlier.astype(np.intp), later.astype(np.intp)
    relaxed: list[float] = relax(
        np.array(times), *ends, least, most, natural, stiffness, floating=list(one_of_each.values())
    ).tolist()
    return relaxed


def _lowered(times: list[float], cluster: list[int], clusters: int, limits: Sequence[Span]) -> list[float]:
    """Bring each cluster forward, unchanged, by its shortest path of slack from node 0."""
    following: list[list[tuple[float, int]]] = [[] for _ in range(clusters)]
    for limit in limits:
        slack = times[limit.later] - times[limit.earlier] - limit.least
        following[cluster[limit.earlier]].append((max(slack, 0.0), cluster[limit.later]))
    advance: dict[int, float] = {}
    waiting = [(0.0, 0)]
    while waiting:
        seconds, reached = heappop(waiting)
        if reached not in advance:
            advance[reached] = seconds
            for slack, other in following[reached]:
                heappush(waiting, (seconds + slack, other))
    return [time - advance.get(each, 0.0) for time, each in zip(times, cluster, strict=True)]
