"""Check a place that is written out, whether in a file or in Python."""

import math
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from walkon.errors import InputError, suggest
from walkon.text import read_number
from walkon.world.elements import Door, Flight, Floor, Seat, Wall
from walkon.world.place import Place
from walkon.world.polygons import area, crosses_itself, turn, without_straight_corners

MOST_ELEMENTS, MOST_CORNERS, MOST_STEPS = 200, 200, 100  # of each kind; of an outline; of a flight
MOST_SIDES = 5000  # of all outlines and treads together
FURTHEST, HIGHEST = 100_000.0, 1000.0
USUAL_SEAT = 0.45
_USUAL_RISER = 0.17
_KEYS = {
    "floors": ("id", "outline", "level"),
    "ramps": ("id", "from", "to", "width"),
    "stairs": ("id", "from", "to", "width", "steps"),
    "walls": ("id", "from", "to", "thickness", "level"),
    "doors": ("id", "wall", "at", "width"),
    "seats": ("id", "at", "facing", "height"),
}


class PlaceError(InputError):
    """`keys` lead from the scene to the value at fault, so that a file can give its line."""

    def __init__(self, fault: str, keys: tuple[str | int, ...]) -> None:
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)
        super().__init__(f"{path[1:]}: {fault}")
        self.fault, self.keys = fault, keys


class _Value:
    """A part of the description, and the keys that lead to it. Numbers from a file are still text."""

    def __init__(self, value: Any, *keys: str | int) -> None:
        self.value, self.keys = value, keys

    def error(self, fault: str) -> PlaceError:
        return PlaceError(fault, self.keys)

    def mapping(self, known: Sequence[str]) -> "_Value":
        if not isinstance(self.value, Mapping):
            raise self.error(f"it must be a mapping with keys from {', '.join(known)}")
        for key in self.value:
            if key not in known:
                raise PlaceError(f"there is no such key. {suggest(str(key), known)}", (*self.keys, str(key)))
        return self

    def has(self, key: str) -> bool:
        return self.value.get(key) is not None

    def get(self, key: str, default: object = None) -> "_Value":
        if not self.has(key) and default is None:
            raise self.error(f"the key '{key}' is missing")
        return _Value(self.value[key] if self.has(key) else default, *self.keys, key)

    def items(self, least: int, most: int, what: str) -> list["_Value"]:
        if not isinstance(self.value, list | tuple | np.ndarray) or not least <= len(self.value) <= most:
            raise self.error(f"it must be {what}")
        return [_Value(item, *self.keys, number) for number, item in enumerate(self.value)]

    def number(self, low: float, high: float) -> float:
        try:
            value = read_number(self.value) if isinstance(self.value, str) else self.value
        except ValueError as error:
            raise self.error(str(error)) from None
        if isinstance(value, bool) or not isinstance(value, Real) or not low <= value <= high:  # type: ignore[operator]
            raise self.error(f"it is {str(self.value)[:40]}, and must be a number from {low:g} to {high:g}")
        return float(value)

    def point(self, least: int = 2, most: int = 3) -> tuple[float, float | None, float]:
        shapes = " or ".join(("[x, z]", "[x, y, z]")[least - 2 : most - 1])
        x, *y, z = self.items(least, most, f"a point, {shapes}")
        height = y[0].number(-HIGHEST, HIGHEST) if y else None
        return x.number(-FURTHEST, FURTHEST), height, z.number(-FURTHEST, FURTHEST)

    def name(self) -> str:
        name = self.value
        if not isinstance(name, str) or not 0 < len(name) <= 100 or name != name.strip() or not name.isprintable():
            raise self.error(f"an id is printable text of 1 to 100 characters, not {str(name)[:40]!r}")
        return name


def read_place(description: object) -> Place:
    """From the mapping that a scene holds under `place`. None is an endless floor at y = 0."""
    if description is None:
        return Place()
    whole = _Value(description, "place")
    if isinstance(description, str) or hasattr(description, "__fspath__"):
        raise whole.error("a place from a file is not supported by this version of walkon; write out its floors")
    whole.mapping(tuple(_KEYS))
    taken: set[str] = set()

    def each(kind: str) -> Iterator[tuple[str, _Value]]:
        entries = whole.get(kind, ()).items(0, MOST_ELEMENTS, f"a list of at most {MOST_ELEMENTS} {kind}")
        for number, entry in enumerate(entries, 1):
            given = entry.mapping(_KEYS[kind]).get("id", f"{kind}-{number}")
            if (name := given.name()) in taken:
                raise given.error(f"'{name}' is already the id of another part of the place")
            taken.add(name)
            yield name, entry

    floors = [_floor(*entry) for entry in each("floors")]
    flights = [_flight(*entry, kind == "stairs") for kind in ("ramps", "stairs") for entry in each(kind)]
    if sum(len(floor.outline) for floor in floors) + sum(4 * max(one.steps, 1) for one in flights) > MOST_SIDES:
        raise whole.error(f"its outlines, ramps and treads have more than {MOST_SIDES} sides in all")
    walls = {name: _wall(name, entry) for name, entry in each("walls")}
    place = Place(floors, flights, list(walls.values()), [_door(*entry, walls) for entry in each("doors")])
    place.seats = {name: _seat(name, entry, place) for name, entry in each("seats")}
    return place


def _floor(name: str, entry: _Value) -> Floor:
    given = entry.get("outline")
    corners = given.items(3, MOST_CORNERS, f"a list of 3 to {MOST_CORNERS} points")
    outline = without_straight_corners([(x, z) for x, _, z in (corner.point(2, 2) for corner in corners)])
    if len(outline) > 3 and crosses_itself(outline):
        raise given.error("it crosses or touches itself; give the corners in order round the floor")
    if abs(area(outline)) < 1e-3:
        raise given.error("it encloses no area")
    return Floor(name, outline if area(outline) > 0 else outline[::-1], entry.get("level", 0).number(-HIGHEST, HIGHEST))


def _flight(name: str, entry: _Value, stepped: bool) -> Flight:
    ends = [(x, y or 0.0, z) for x, y, z in (entry.get(key).point(3, 3) for key in ("from", "to"))]
    low, high = sorted(ends, key=lambda end: end[1])
    flight = Flight(name, low, high, entry.get("width").number(0.3, 100))
    if flight.run < 0.1:
        raise entry.get("to").error("on the plan it must be at least 0.1 m from 'from'")
    if not stepped:
        return flight
    if flight.rise < 0.01:
        raise entry.get("to").error("stairs must rise or fall by at least 0.01 m; a point is [x, y, z], with y up")
    given = entry.get("steps", max(round(flight.rise / _USUAL_RISER), 1))
    if not (steps := given.number(1, MOST_STEPS)).is_integer():
        raise given.error(f"it must be a whole number, and is {steps:g}")
    if flight.run / steps < 0.1:
        raise given.error(f"{steps:g} steps in {flight.run:.2f} m leave treads of under 0.1 m")
    return Flight(name, low, high, flight.width, int(steps))


def _wall(name: str, entry: _Value) -> Wall:
    (x, y, z), (to_x, _, to_z) = entry.get("from").point(), entry.get("to").point()
    level = entry.get("level").number(-HIGHEST, HIGHEST) if entry.has("level") else y
    wall = Wall(name, (x, z), (to_x, to_z), entry.get("thickness", 0.2).number(0.01, 5), level)
    if wall.length < 0.01:
        raise entry.get("to").error("it must be at least 0.01 m from 'from'")
    return wall


def _door(name: str, entry: _Value, walls: Mapping[str, Wall]) -> Door:
    named, given = entry.get("wall"), entry.get("at")
    if (wall := walls.get(named.name())) is None:
        raise named.error(f"no wall is called '{named.value}'. {suggest(named.value, walls)}")
    (x, _, z), width = given.point(), entry.get("width").number(0.1, 100)
    (from_x, from_z), (to_x, to_z) = wall.start, wall.end
    along = ((x - from_x) * (to_x - from_x) + (z - from_z) * (to_z - from_z)) / wall.length
    if (away := abs(turn(wall.start, wall.end, (x, z))) / wall.length) > wall.thickness / 2 + 0.05:
        raise given.error(f"it is {away:.2f} m from the line of the wall '{wall.id}'")
    if not width / 2 - 1e-6 <= along <= wall.length - width / 2 + 1e-6:
        raise given.error(f"a door {width:g} m wide here runs past the end of the wall '{wall.id}'")
    return Door(name, wall, along, width)


def _seat(name: str, entry: _Value, place: Place) -> Seat:
    x, y, z = entry.get("at").point()
    facing = math.radians(entry.get("facing", 0).number(-3600, 3600))
    return Seat(name, (x, place.height_at(x, z, y), z), facing, entry.get("height", USUAL_SEAT).number(0.15, 0.9))
