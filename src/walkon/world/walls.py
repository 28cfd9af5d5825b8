"""What stands in the way along a line."""

from collections.abc import Iterator, Sequence

import shapely

from walkon.world.place import blocks
from walkon.world.polygons import Point
from walkon.world.routing.faces import opening, polygons_of
from walkon.world.site import Obstacle, Shape, Site

_SEAM = 0.01  # metres between floors that meet


class Walls:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._obstacles = shapely.STRtree([each.shape for each in site.obstacles])
        self._openings = shapely.STRtree([opening(door) for door in site.doors])
        self._solids: dict[int, Shape] = {}
        self._floors: dict[int, Shape] = {}

    def met(self, start: Point, end: Point) -> Iterator[tuple[Obstacle, float]]:
        """On any storey, each with the metres to it. One that the line starts in is not met."""
        line, origin = shapely.LineString([start, end]), shapely.Point(start)
        for number in sorted(self._obstacles.query(line, "intersects").tolist()):
            solid = line & self.solid(number)
            if solid.length > 1e-6 and (metres := origin.distance(solid)) > 1e-9:
                yield self._site.obstacles[number], metres

    def room_along(self, points: Sequence[Point], level: float, most: float) -> float:
        """The metres from a line to what is nearest on its storey, up to `most`."""
        line, obstacles = shapely.LineString([*points, points[-1]]), self._site.obstacles
        near = self._obstacles.query(line, "dwithin", most).tolist()
        solids = (self.solid(each) for each in near if blocks(obstacles[each].level, obstacles[each].height, level))
        rooms = [line.distance(solid) for solid in solids if not solid.is_empty]
        # With no ground beyond it, the edge of a floor is as good as a wall.
        if not (self._site.open_ground or self._site.ways) and (floor := self._floor(level)).intersects(line):
            rooms.append(line.distance(floor.boundary))
        return min([most, *rooms])

    def _floor(self, level: float) -> Shape:
        if (key := round(2.0 * level)) not in self._floors:
            shapes = [shapely.make_valid(each.shape) for each in self._site.areas if abs(each.level - key / 2.0) < 1.0]
            self._floors[key] = polygons_of(shapely.union_all(shapes).buffer(_SEAM, quad_segs=1))
        return self._floors[key]

    def solid(self, number: int) -> Shape:
        """An obstacle without its doors."""
        if number not in self._solids:
            obstacle, doors = self._site.obstacles[number], self._site.doors
            cuts = self._openings.query(obstacle.shape, "intersects").tolist()
            own = [cut for cut in cuts if -1.0 < doors[cut].at[1] - obstacle.level < obstacle.height]
            holes = shapely.union_all(self._openings.geometries[own])
            self._solids[number] = shapely.make_valid(obstacle.shape) - holes
        return self._solids[number]
