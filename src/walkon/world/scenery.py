"""How a place looks. Whatever would hide people is kept low or thin."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from walkon.geometry import quat, solids
from walkon.geometry.mesh import Material, Mesh
from walkon.geometry.rigid import Vec
from walkon.world.elements import Flight, Wall
from walkon.world.furniture import chair
from walkon.world.ground import BARE, FLUSH, HEADROOM
from walkon.world.place import Place
from walkon.world.polygons import Polygon, meetings, sides, strip, subtract
from walkon.world.surfaces import Surface

_STONE = Material("place", roughness=0.9)
_PAVING = ((0.42, 0.4, 0.36), (0.33, 0.37, 0.4), (0.45, 0.38, 0.3))  # by level, so that a step shows
_TREAD, _RAMP, _FACE, _EARTH = (0.36, 0.345, 0.32), (0.3, 0.35, 0.35), (0.4, 0.385, 0.36), (0.58, 0.56, 0.52)
_NOSING, _KERB, _WALL, _CUT = (0.78, 0.55, 0.07), (0.8, 0.79, 0.76), (0.74, 0.72, 0.68), (0.2, 0.2, 0.21)
_RAIL, _DOOR = (0.13, 0.15, 0.18), (0.1, 0.22, 0.33)
_SLAB, _WALL_HEIGHT, _RAIL_HEIGHT, _DOOR_HEIGHT = 0.2, 0.45, 0.9, 2.1
_PAINT = 0.0008  # how far a marking lies above its surface
_APRON = 6.0  # metres of ground drawn round a place that goes below y = 0


def scenery(place: Place) -> dict[str, Mesh]:
    """A mesh for each element, by its id."""
    parts: dict[str, list[Mesh]] = {each.id: [] for each in place.paved}
    levels = sorted({floor.level for floor in place.floors})
    for surface in place.surfaces:
        owner = place.paved[surface.element]
        if isinstance(owner, Flight):
            color = _TREAD if owner.steps else _RAMP
        else:
            color = _PAVING[levels.index(owner.level) % len(_PAVING)]
        parts[owner.id] += _paving(place, surface, color)
    apron = list(_apron(place))
    for element, mesh in _risers(place):
        (apron if element == BARE else parts[place.paved[element].id]).append(mesh)
    for flight in place.flights:
        parts[flight.id] += _handrails(flight)
    for wall in place.walls:
        parts |= _wall(place, wall)
    meshes = {name: solids.merged(pieces, _STONE) for name, pieces in parts.items() if pieces}
    for seat in place.seats.values():
        meshes[seat.id] = solids.moved(chair(seat.height), seat.at, quat.from_axis_angle((0, 1, 0), seat.facing))
    # No id begins with a space.
    return meshes | ({" ground": solids.merged(apron, _STONE)} if apron else {})


def _face(corners: Sequence[Vec], color: Vec) -> Mesh:
    """A flat convex polygon, whose corners run anticlockwise seen from outside."""
    points = np.array(corners)
    normal = np.cross(points[1:-1] - points[0], points[2:] - points[0]).sum(axis=0)
    normal = normal / size if (size := np.linalg.norm(normal)) > 1e-12 else np.array([0.0, 1.0, 0.0])
    triangles = np.array([(0, second, second + 1) for second in range(1, len(points) - 1)], np.int32)
    normals, colors = (np.tile(np.array(each, np.float32), (len(points), 1)) for each in (normal, color))
    return Mesh(points.astype(np.float32), normals, colors, triangles, _STONE)


def _block(plan: Polygon, bottom: float, top: float, color: Vec, top_color: Vec) -> Iterator[Mesh]:
    yield _face([(x, top, z) for x, z in plan[::-1]], top_color)
    for (x, z), (next_x, next_z) in sides(plan):
        yield _face([(x, bottom, z), (x, top, z), (next_x, top, next_z), (next_x, bottom, next_z)], color)


def _paving(place: Place, surface: Surface, color: Vec) -> Iterator[Mesh]:
    # A floor at y = 0 lies just over the endless one that viewers draw.
    lift = _PAINT / 2 if surface.level == 0.0 else 0.0
    for part in surface.parts:
        yield _face([(x, surface.height((x, z)) + lift, z) for x, z in part[::-1]], color)
        if any(place.height_at(x, z) <= surface.height((x, z)) - HEADROOM for x, z in (*part, np.mean(part, axis=0))):
            yield _face([(x, surface.height((x, z)) - _SLAB, z) for x, z in part], _FACE)


def _risers(place: Place) -> Iterator[tuple[int, Mesh]]:
    """The face below each edge, and a nosing or a kerbstone along it."""
    for middle, (x, z), half, lows, highs, element in place.edges.tolist():
        if max(highs - lows) < FLUSH:
            continue
        ends = [(middle[0] + sign * half * z, middle[1] - sign * half * x) for sign in (-1, 1)]
        if place.height_at(middle[0] + 0.01 * x, middle[1] + 0.01 * z) <= highs.mean() - HEADROOM:
            lows = highs - _SLAB

        def line(heights: Sequence[float], inward: float) -> list[Vec]:
            return [(a + inward * x, y, b + inward * z) for (a, b), y in zip(ends, heights, strict=True)]  # noqa: B023

        yield element, _face(line(highs, 0.0) + line(lows, 0.0)[::-1], _FACE)
        owner = None if element == BARE else place.paved[element]
        width, color = 0.12, _KERB
        if isinstance(owner, Flight):
            climbs = x * (owner.high[0] - owner.low[0]) + z * (owner.high[2] - owner.low[2]) > 0.5 * owner.run
            width, color = 0.05 * (climbs and owner.steps > 0), _NOSING
        if width:
            top, lip = highs + _PAINT, np.maximum(highs - 0.03, lows)
            yield element, _face(line(top, width) + line(top, -_PAINT)[::-1], color)
            yield element, _face(line(top, -_PAINT) + line(lip, -_PAINT)[::-1], color)


def _handrails(flight: Flight) -> Iterator[Mesh]:
    if flight.rise < 0.35:
        return
    low, high = np.array(flight.low), np.array(flight.high)
    onward = (high - low) * (1, 0, 1) / flight.run
    riser, tread = (flight.rise / flight.steps, flight.run / flight.steps) if flight.steps else (0.0, 0.0)
    for side in (-1, 1):
        aside = side * (flight.width / 2 - 0.03) * np.array([onward[2], 0.0, -onward[0]])
        first, last = low + aside + (0, riser + _RAIL_HEIGHT, 0), high + aside + (0, _RAIL_HEIGHT, 0)
        start, end = first + (high - low) * 0.04 / flight.run, last - 0.04 * onward
        top = [last - tread * onward] if flight.steps > 1 else []
        drop = np.array([0.0, _RAIL_HEIGHT + 0.02, 0.0])
        yield solids.tube([start - drop, start, *top, end, end - drop], 0.019, _RAIL, bend=0.08)
        posts = math.ceil(flight.run / 1.5)
        for post in range(1, posts):
            at = first + (last - tread * onward - first) * post / posts
            yield solids.tube([at - drop - (0, riser, 0), at], 0.013, _RAIL)


def _wall(place: Place, wall: Wall) -> dict[str, list[Mesh]]:
    """Cut away at knee height, as in an architect's section. Door frames stand whole."""
    doors = [door for door in place.doors if door.wall is wall]
    outlines = np.array([side for each in place.surfaces for side in sides(each.outline)]).reshape(-1, 2, 2)
    cuts = meetings(wall.start, wall.end, outlines) * wall.length
    jambs = [door.along + side * door.width / 2 for door in doors for side in (-1, 1)]
    parts: dict[str, list[Mesh]] = {wall.id: []}

    def heights(first: float, last: float) -> list[float]:
        return [
            place.height_at(x, z, wall.level) for x, z in strip(wall.point(first), wall.point(last), wall.thickness)
        ]

    for first, last in pairwise(sorted([0.0, *cuts[np.isfinite(cuts)], *jambs, wall.length])):
        if last - first > 0.005 and not any(abs((first + last) / 2 - door.along) < door.width / 2 for door in doors):
            ground = heights(first + 0.002, last - 0.002)
            bottom = max(min(ground), max(ground) - HEADROOM)
            plan = strip(wall.point(first), wall.point(last), wall.thickness)
            parts[wall.id] += _block(plan, bottom, max(ground) + _WALL_HEIGHT, _WALL, _CUT)
    for door in doors:
        first, last = door.along - door.width / 2 - 0.025, door.along + door.width / 2 + 0.025
        ground, ends = heights(first, last), (wall.point(first), wall.point(last))
        foot, head = ([(x, y, z) for x, z in ends] for y in (min(ground), max(ground) + _DOOR_HEIGHT))
        parts[door.id] = [solids.tube([foot[0], *head, foot[1]], 0.025, _DOOR, bend=0.04)]
    return parts


def _apron(place: Place) -> Iterator[Mesh]:
    """Viewers lower their floor to a place's lowest level, so the bare ground at y = 0 has to be drawn."""
    if any(surface.height(corner) < -FLUSH for surface in place.surfaces for corner in surface.outline):
        (x, z), (far_x, far_z) = place.ground["box"][:, 0].min(axis=0), place.ground["box"][:, 1].max(axis=0)
        plan = strip((x - _APRON, (z + far_z) / 2), (far_x + _APRON, (z + far_z) / 2), far_z - z + 2 * _APRON)
        parts = [plan]
        for hole in (part for surface in place.surfaces for part in surface.parts):
            parts = [left for part in parts for left in subtract(part, hole)]
        yield from (_face([(x, 0.0, z) for x, z in part[::-1]], _EARTH) for part in parts)
