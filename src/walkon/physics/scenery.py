"""Walls and things as solids."""

from functools import lru_cache

import numpy as np
import shapely

from walkon.arrays import Rows
from walkon.geometry import quat
from walkon.geometry.rigid import Quat, Vec
from walkon.physics.contacts import SOLID, boxes
from walkon.world.shapes import Shape
from walkon.world.site import Site
from walkon.world.walls import Walls

_TABLE_TOP = 0.035  # metres
_DEEPEST = 0.4


def solids_of_site(site: Site | None) -> Rows:
    """A rectangle is one box. Any other outline has one inside each of its sides."""
    found, walls = [np.zeros(0, SOLID)], Walls(site or Site())
    for number, obstacle in enumerate(site.obstacles if site else ()):
        for part in shapely.get_parts(shapely.orient_polygons(walls.solid(number))):
            if part.area < 1e-6:
                continue
            rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(part)]
            starts, runs = (
                np.vstack([ring[:-1] for ring in rings]),
                np.vstack([np.diff(ring, axis=0) for ring in rings]),
            )
            lengths, depth = np.linalg.norm(runs, axis=1) + 1e-12, min(2.0 * part.area / part.length, _DEEPEST)
            if part.area > 0.999 * part.oriented_envelope.area and len(runs) == 4:
                starts, runs, lengths, depth = starts[:1], runs[:1], lengths[:1], part.area / lengths[0]
            x, z = (starts + runs / 2.0 + runs[:, ::-1] * (-1.0, 1.0) * (depth / 2.0 / lengths[:, None])).T
            middles = np.column_stack([x, np.full(len(x), obstacle.level + obstacle.height / 2.0), z])
            halves = np.column_stack(np.broadcast_arrays(depth, obstacle.height, lengths)) / 2.0
            found.append(boxes(middles, halves, quat.from_axis_angle((0.0, 1.0, 0.0), np.arctan2(*runs.T))))
    return np.concatenate(found)


@lru_cache(maxsize=1024)
def solids_of_thing(shape: Shape, at: Vec, turn: Quat) -> Rows:
    """A table is its top alone."""
    (width, height, depth), turns = shape.size, np.array([turn])
    if shape.kind in ("box", "table"):
        thick = min(_TABLE_TOP, 0.2 * height) if shape.kind == "table" else height
        middles = quat.rotate(turns, np.array([0.0, height - thick / 2.0, 0.0])) + at
        return boxes(middles, np.array([(width, thick, depth)]) / 2.0, turns)
    rows, radius = np.zeros(1, SOLID), min(width, height) / 2.0
    rows["ends"], rows["radii"] = quat.rotate(turns, np.outer((radius, height - radius), (0.0, 1.0, 0.0))) + at, radius
    return rows
