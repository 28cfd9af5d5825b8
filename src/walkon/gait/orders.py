"""What a walker can be told to do."""

from dataclasses import dataclass

from walkon.gait import cycles as c

Point = tuple[float, float]  # x, z

SLOWEST = 0.1  # metres a second
# Dimensionless, as are the two below.
FASTEST_WALK, SLOWEST_RUN, FASTEST_RUN = c.WALK_SPEEDS[-1], c.RUN_SPEEDS[0], c.RUN_SPEEDS[-1]
JOG, RUN = 0.85, 1.1


@dataclass(frozen=True, slots=True)
class Order:
    """Go along a route and stop at its end."""

    route: tuple[Point, ...]
    speed: float  # dimensionless
    runs: bool = False
    sidles: bool = False  # step sideways or backward rather than turn to the way
    facing: float | None = None  # radians, at the end
    tempo: float = 1.0  # stretches every step
    delay: float = 0.0  # seconds before setting off
