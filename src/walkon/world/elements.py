"""What a place is made of. Points on a plan are (x, z)."""

import math
from dataclasses import dataclass

from walkon.geometry.rigid import Vec
from walkon.world.polygons import Point, Polygon, strip


@dataclass(frozen=True, slots=True)
class Floor:
    id: str
    outline: Polygon
    level: float


@dataclass(frozen=True, slots=True)
class Flight:
    """A ramp, which has no steps, or stairs, whose first riser stands at `low` and whose last tread ends at `high`."""

    id: str
    low: Vec
    high: Vec
    width: float
    steps: int = 0

    @property
    def rise(self) -> float:
        return self.high[1] - self.low[1]

    @property
    def run(self) -> float:
        return math.dist(self.low[::2], self.high[::2])

    def part(self, first: float = 0.0, last: float = 1.0) -> Polygon:
        """The plan between two shares of the run."""
        (x, _, z), (to_x, _, to_z) = self.low, self.high
        start, end = ((x + share * (to_x - x), z + share * (to_z - z)) for share in (first, last))
        return strip(start, end, self.width)


@dataclass(frozen=True, slots=True)
class Wall:
    id: str
    start: Point
    end: Point
    thickness: float
    level: float | None  # None stands on the ground, whatever its height

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)

    def point(self, along: float) -> Point:
        share = along / self.length
        return self.start[0] + share * (self.end[0] - self.start[0]), self.start[1] + share * (
            self.end[1] - self.start[1]
        )


@dataclass(frozen=True, slots=True)
class Door:
    id: str
    wall: Wall
    along: float  # from the wall's start to the middle of the opening
    width: float


@dataclass(frozen=True, slots=True)
class Seat:
    id: str
    at: Vec  # on the ground, below its middle
    facing: float  # radians
    height: float
