"""From floors, ramps and stairs to the ground's tables."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from walkon.arrays import Rows
from walkon.world.elements import Flight, Floor
from walkon.world.ground import EDGE, FLUSH, HEADROOM, PATCH, surface_at
from walkon.world.polygons import Point, Polygon, area, convex_parts, meetings, sides, subtract

_BESIDE = 0.004  # how far from a line the ground is sampled; a narrower gap between two elements is no gap


@dataclass(frozen=True, slots=True)
class Surface:
    """A flat part of an element."""

    element: int  # counting the floors and then the flights
    outline: Polygon
    parts: tuple[Polygon, ...]  # convex, and without what other elements cut out
    level: float  # at the outline's first corner
    gradient: Point = (0.0, 0.0)

    def height(self, point: Point) -> float:
        x, z = self.outline[0]
        return self.level + self.gradient[0] * (point[0] - x) + self.gradient[1] * (point[1] - z)


def surfaces_of(floors: Sequence[Floor], flights: Sequence[Flight]) -> Iterator[Surface]:
    """A floor is cut by the flights that come up through it, and by smaller floors with no headroom between."""
    whole = [convex_parts(floor.outline) for floor in floors]
    ranks = [(area(floor.outline), floor.level, number) for number, floor in enumerate(floors)]
    for number, floor in enumerate(floors):
        holes = [each.part() for each in flights if each.low[1] + FLUSH < floor.level < each.high[1] + HEADROOM]
        for other, rank in enumerate(ranks):
            if rank < ranks[number] and abs(floors[other].level - floor.level) < HEADROOM:
                holes += whole[other]
        parts = whole[number]
        for hole in holes:
            parts = [left for part in parts for left in subtract(part, hole)]
        yield Surface(number, floor.outline, tuple(parts), floor.level)
    for number, flight in enumerate(flights, len(floors)):
        for step in range(flight.steps):
            tread = flight.part(step / flight.steps, (step + 1) / flight.steps)
            yield Surface(number, tread, (tread,), flight.low[1] + flight.rise * (step + 1) / flight.steps)
        if not flight.steps:
            x, z = ((flight.high[axis] - flight.low[axis]) * flight.rise / flight.run**2 for axis in (0, 2))
            yield Surface(number, flight.part(), (flight.part(),), flight.low[1], (x, z))


def patch_table(surfaces: Sequence[Surface]) -> Rows:
    rows = []
    for surface in surfaces:
        for part in surface.parts:
            for second in range(1, len(part) - 1, 2):
                corners = np.array((part[0], *part[second : second + 3], part[-1])[:4])
                box = corners.min(axis=0) - 1e-9, corners.max(axis=0) + 1e-9
                rows.append((box, corners, surface.height(part[0]), surface.gradient, surface.element))
    return np.array(rows, PATCH).view((np.record, PATCH))


def edge_table(surfaces: Sequence[Surface], ground: Rows) -> Rows:
    """Outlines are split wherever they meet, so that each piece has one surface on either side."""
    segments = np.array([side for surface in surfaces for side in sides(surface.outline)])
    edges = {}
    for surface in surfaces:
        for start, end in sides(surface.outline):
            shares = meetings(start, end, segments)
            cuts = np.unique(np.r_[0.0, shares[np.isfinite(shares)], 1.0].round(9))
            points = [(start[0] + cut * (end[0] - start[0]), start[1] + cut * (end[1] - start[1])) for cut in cuts]
            for a, b in pairwise(points):
                if math.dist(a, b) > _BESIDE and (edge := _edge(ground, a, b, surface)):
                    edges[tuple(np.round(np.hstack(edge[:5]), 3).tolist())] = edge
    return np.array(list(edges.values()), EDGE).view((np.record, EDGE))


def _edge(ground: Rows, a: Point, b: Point, surface: Surface) -> tuple[Point, Point, float, Point, Point, int] | None:
    x, z, half = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, math.dist(a, b) / 2
    across_x, across_z = (a[1] - b[1]) / (2 * half), (b[0] - a[0]) / (2 * half)
    found = []
    for sign in (1.0, -1.0):
        away_x, away_z = sign * _BESIDE * across_x, sign * _BESIDE * across_z
        height, by_x, by_z, element = surface_at(ground, x + away_x, z + away_z, surface.height((x, z)))
        at_line = round(height - by_x * away_x - by_z * away_z, 6)
        found.append((at_line, height, by_x, by_z, sign, element))
    (low, _, low_x, low_z, _, _), (high, _, high_x, high_z, sign, element) = sorted(found)
    if high - low < FLUSH and math.hypot(high_x - low_x, high_z - low_z) < 0.01:
        return None
    normal = sign * across_x, sign * across_z
    low_tilt, high_tilt = (half * (gx * normal[1] - gz * normal[0]) for gx, gz in ((low_x, low_z), (high_x, high_z)))
    return (x, z), normal, half, (low - low_tilt, low + low_tilt), (high - high_tilt, high + high_tilt), element
