"""What is known of a place, from a plan, a map or a description. Routes, crowds and the ground are all made from it.

Shapes are on the plan, as (x, z) in metres on walkon's axes. Every element's id is distinct, and is the file's own
where it has one. What the file does not say is missing, never assumed to be passable.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from shapely import MultiPolygon, Polygon

from walkon.geometry.rigid import Vec
from walkon.world.elements import Seat

Shape: TypeAlias = Polygon | MultiPolygon
Source: TypeAlias = Literal["measured", "tagged", "given", "assumed", "missing"]


@dataclass(frozen=True, slots=True)
class Value:
    """A figure, and where it came from. The truth is within `doubt` of it."""

    value: float | None = None
    source: Source = "missing"
    doubt: float = 0.0


@dataclass(frozen=True, slots=True)
class Storey:
    id: str
    name: str
    level: float


@dataclass(frozen=True, slots=True)
class Area:
    """Level ground. A step or a kerb is where two areas of different levels meet. Off every area is nowhere."""

    id: str
    shape: Shape
    level: float


@dataclass(frozen=True, slots=True)
class Space:
    """A room or any other named destination."""

    id: str
    names: tuple[str, ...]  # such as its number and its use
    shape: Shape
    level: float


@dataclass(frozen=True, slots=True)
class Obstacle:
    """A wall has no gap at a door of the site: the door's own width makes one, so that it can be changed."""

    id: str
    kind: Literal["wall", "column", "railing", "furniture", "other"]
    shape: Shape
    level: float  # of its foot
    height: float
    name: str = ""


@dataclass(frozen=True, slots=True)
class Doorway:
    id: str
    at: Vec  # on the floor, in the middle of the opening and of the wall
    through: tuple[float, float]  # a unit vector across the wall
    depth: float  # of the wall
    width: Value  # clear
    threshold: Value = Value()
    leaves: int | None = None  # 0 for a bare opening
    outside: bool = False  # it leads out of the building
    name: str = ""


@dataclass(frozen=True, slots=True)
class Incline:
    """Stairs, or a ramp, which has no steps."""

    id: str
    # The centre line from the foot to the head. A level stretch is a landing, and a spiral has a point for each step.
    line: tuple[Vec, ...]
    width: Value
    steps: int = 0
    handrails: int | None = None
    name: str = ""


@dataclass(frozen=True, slots=True)
class Lift:
    id: str
    at: tuple[float, float]  # the middle of the car
    facing: tuple[float, float]  # a unit vector out of its door
    levels: tuple[float, ...]
    car_width: Value
    car_depth: Value
    door_width: Value
    capacity: int = 8
    name: str = ""


@dataclass(frozen=True, slots=True)
class Control:
    """Something to reach, such as a lift's button or a bell."""

    id: str
    at: Vec
    operates: str | None = None  # the id of a door, a lift or a crossing that cannot be used without it


@dataclass(frozen=True, slots=True)
class Sign:
    """It tells whoever reads it where another part of the place is."""

    id: str
    at: Vec
    to: str


@dataclass(frozen=True, slots=True)
class Crossing:
    """A marked way over a carriageway that is an area. On a map of streets, a crossing is a `Way`."""

    id: str
    start: Vec
    end: Vec
    width: Value
    signals: bool = False
    green_seconds: Value = Value()
    name: str = ""


@dataclass(frozen=True, slots=True)
class Junction:
    """A node of the streets."""

    id: str
    at: Vec
    kind: Literal["plain", "kerb", "lift", "gate", "entrance", "bench"] = "plain"
    height: Value = Value()  # of a kerb
    width: Value = Value()  # of a gate, a door or the gap between bollards
    tags: tuple[tuple[str, str], ...] = ()
    low_side: tuple[str, ...] = ()  # the next junctions that lie at the foot of a kerb; `at` is on its top


@dataclass(frozen=True, slots=True)
class Way:
    """A path through junctions."""

    id: str
    junctions: tuple[str, ...]
    kind: Literal["path", "crossing", "steps", "escalator", "lift", "road"]
    width: Value = Value()
    slope: Value = Value()  # rise per metre, along the junctions
    steps: Value = Value()
    green_seconds: Value = Value()  # at a crossing with signals
    name: str = ""
    tags: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Site:
    """A changed site is made with `dataclasses.replace`."""

    source: str = ""
    format: str = "YAML"
    storeys: tuple[Storey, ...] = ()
    areas: tuple[Area, ...] = ()
    spaces: tuple[Space, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    doors: tuple[Doorway, ...] = ()
    inclines: tuple[Incline, ...] = ()
    lifts: tuple[Lift, ...] = ()
    seats: tuple[Seat, ...] = ()
    controls: tuple[Control, ...] = ()
    exits: tuple[Space, ...] = ()
    junctions: tuple[Junction, ...] = ()
    ways: tuple[Way, ...] = ()
    open_ground: bool = False  # what no area covers is ground at y = 0, as in a scene that is written out
    origin: tuple[float, float] | None = None  # the longitude and latitude of x = z = 0
    notes: tuple[str, ...] = ()  # sentences on what was assumed, mended or left out
    crossings: tuple[Crossing, ...] = ()
    signs: tuple[Sign, ...] = ()
