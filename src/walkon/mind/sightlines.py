"""What blocks sight and muffles sound in a site, as the tables that the senses' kernels take."""

import math

import numpy as np
import shapely

from walkon.arrays import Floats, Ints, Rows
from walkon.mind.senses import GRID, SIDE
from walkon.world.routing.faces import drawn_width
from walkon.world.site import Site
from walkon.world.walls import Walls

_CELL, _MOST_CELLS = 3.0, 40_000
_DOOR_HEIGHT = 2.1


class Sightlines:
    """A door with a leaf is shut until it is opened. Railings hide nothing."""

    def __init__(self, site: Site) -> None:
        walls, rows = Walls(site), list[tuple[Floats, float, float, int]]()
        for number, each in enumerate(site.obstacles):
            rings = shapely.get_rings(shapely.get_parts(walls.solid(number))) if each.kind != "railing" else ()
            for points in map(shapely.get_coordinates, rings):
                rows += [
                    (ends, each.level, each.level + each.height, 1) for ends in np.hstack([points[:-1], points[1:]])
                ]
        self._doors = {door.id: len(rows) + at for at, door in enumerate(site.doors)}
        for door in site.doors:
            middle, half = np.array(door.at[::2]), np.array([door.through[1], -door.through[0]]) * drawn_width(door) / 2
            rows.append((np.r_[middle - half, middle + half], door.at[1], door.at[1] + _DOOR_HEIGHT, door.leaves != 0))
        self._sides = np.array(rows, SIDE)
        self.tables: tuple[Rows, Ints, Ints, Rows] = (*_gridded(self._sides["ends"].reshape(-1, 2, 2)), self._sides)

    def set_door(self, name: str, shut: bool) -> None:
        self._sides["shut"][self._doors[name]] = shut


def _gridded(lines: Floats) -> tuple[Rows, Ints, Ints]:
    corners = lines.reshape(-1, 2) if len(lines) else np.zeros((1, 2))
    cell = max(_CELL, float(np.ptp(corners, axis=0).max()) / math.sqrt(_MOST_CELLS))
    low, counts = corners.min(axis=0) - cell, (np.ptp(corners, axis=0) / cell).astype(int) + 3
    least = low + cell * (np.indices(counts).reshape(2, -1).T - 0.25)
    cells, members = shapely.STRtree(shapely.linestrings(lines)).query(shapely.box(*least.T, *(least + 1.5 * cell).T))
    starts = np.searchsorted(cells, np.arange(counts.prod() + 1))
    return np.array([(*low, cell, *counts)], GRID), starts, np.ascontiguousarray(members, np.int64)
