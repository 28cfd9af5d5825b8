"""Where the people of a crowd stand: all over a space, or round a point."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import shapely

from walkon.errors import InputError
from walkon.geometry.rigid import Vec
from walkon.world.crowd.placing import scatter
from walkon.world.given import Given
from walkon.world.levels import heights_at
from walkon.world.points import room_of, standing
from walkon.world.routing.faces import opening, polygons_of
from walkon.world.routing.router import Router
from walkon.world.site import Shape
from walkon.world.streets.surfaces import with_surfaces
from walkon.world.travel import Traveller

_ROOM_ON_FOOT, _ROOM_ON_WHEELS = 2.0, 5.0  # square metres for each, round a point
_ROOM_TO_PASS = 1.5  # more for each in a group, since others must go round it
_ELBOW_ROOM = (0.5, 0.2)  # metres between people, tried in turn before none
_OFF_THE_FLOOR, _WIDEST = 2.0, 200.0  # metres


def spots(
    router: Router, given: Given, travellers: Sequence[Traveller], seed: int, sizes: Sequence[int] = ()
) -> list[Vec]:
    """One for each, on one level. `sizes` are those of the groups that they make, in their order."""
    at, room = standing(router.site, given), room_of(router.site, given)
    try:
        return spots_at(router, at, travellers, seed, room.shape if room else None, sizes)
    except InputError as error:
        raise given.error(error.cause.removesuffix(".")) from None


def spots_at(
    router: Router, at: Vec, travellers: Sequence[Traveller], seed: int, room: Shape | None, sizes: Sequence[int] = ()
) -> list[Vec]:
    """All over the room, or with none round the point."""
    needed = sum(_ROOM_ON_WHEELS if who.wheeled else _ROOM_ON_FOOT for who in travellers)
    needed += _ROOM_TO_PASS * sum(size for size in sizes if size > 1)
    floor, level = _floor_at(router, at, math.sqrt(needed))
    if room is None:
        doorways = [opening(door) for door in router.site.doors if abs(door.at[1] - level) < 1.0]
        shape = _round(polygons_of(floor - shapely.union_all(doorways)), at, needed)
    else:
        shape = polygons_of(floor & shapely.make_valid(room))
    for spare in _ELBOW_ROOM:
        with suppress(InputError):
            return scatter(shape, level, [replace(who, width=who.width + spare) for who in travellers], seed, sizes)
    return scatter(shape, level, travellers, seed, sizes)


def _floor_at(router: Router, at: Vec, reach: float) -> tuple[Shape, float]:
    """The free ground of the level that is nearest a point."""
    site, (x, y, z) = router.site, at
    if site.ways:
        floors = [(area.shape, area.level) for area in with_surfaces(site, [at]).areas if "road" not in area.id]
    else:
        bare = site.open_ground and not heights_at(site, x, z)
        layout = router.layout_for([(x + side * reach, y, z + side * reach) for side in (-1, 1)] if bare else [at])
        floors = [(face.shape, face.low[1]) for face in layout.faces if not face.incline]
    point = shapely.Point(x, z)
    misses = [math.hypot(shape.distance(point), 3.0 * (level - y)) for shape, level in floors]
    if not any(miss < _OFF_THE_FLOOR for miss in misses):
        raise InputError(f"there is no level floor within {_OFF_THE_FLOOR:g} m of it")
    return floors[int(np.nanargmin(misses))]


def _round(floor: Shape, at: Vec, needed: float) -> Shape:
    """As much of it as they need, and none that a wall or a door parts from the point."""
    point, radius = shapely.Point(at[::2]), math.sqrt(needed / math.pi) + 0.4
    while True:
        parts = polygons_of(floor & point.buffer(radius)).geoms
        shape: Shape = min(parts, key=point.distance, default=shapely.Polygon())
        if shape.area >= needed or radius > _WIDEST:
            return shape
        radius *= 1.15
