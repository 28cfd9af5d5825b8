"""From any way of giving a point in a place to [x, y, z]."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import shapely
from shapely.ops import polylabel

from walkon.errors import suggest
from walkon.geometry.rigid import Vec
from walkon.world.elements import Seat
from walkon.world.given import HIGHEST, Given, Keys
from walkon.world.levels import HEADROOM, ground_at
from walkon.world.site import (
    Area,
    Control,
    Crossing,
    Doorway,
    Incline,
    Junction,
    Lift,
    Obstacle,
    Sign,
    Site,
    Space,
    Way,
)

_BUILT = (
    "areas",
    "spaces",
    "exits",
    "obstacles",
    "doors",
    "inclines",
    "lifts",
    "seats",
    "controls",
    "crossings",
    "signs",
)
PARTS = (*_BUILT, "junctions", "ways")
FURTHEST_WRITTEN, FURTHEST_ON_A_PLAN = 100_000.0, 1e8
_NEAR_THE_GROUND = 0.25  # a plan's `level` this near a floor means the floor
_FORMS = "[x, z], [x, y, z], {plan: [x, y], level: height}, {space: name}, {node: id} or the id of a part"


def locate(site: Site, point: object, keys: Keys = ("at",)) -> Vec:
    """`keys` say where the point was written, for errors. Only [x, y, z] and a `level` can be off the ground."""
    return standing(site, Given(point, keys))


def standing(site: Site, given: Given, near: float | None = None) -> Vec:
    x, y, z = spot(site, given)
    return x, ground_at(site, x, z, near) if y is None else y, z


def spot(site: Site, given: Given) -> tuple[float, float | None, float]:
    """With no height, if none is given."""
    if given.is_list:
        if (count := len(given.value)) not in (2, 3):
            hint = "; a decimal comma makes two numbers of one, so write 1.5 and not 1,5" if count > 3 else ""
            raise given.error(f"a point is [x, y, z], or [x, z] on the ground, and this has {count} numbers{hint}")
        x, *y, z = given.items(2, 3, "a point")
        return _along(site, x), y[0].number(-HIGHEST, HIGHEST) if y else None, _along(site, z)
    if isinstance(given.value, str):
        return landmark(site, given.name()) or _free_middle(site, _space(site, given, None, f"A point is {_FORMS}. "))
    if not isinstance(given.value, Mapping):
        raise given.error(f"it must be a point: {_FORMS}")
    if sum(map(given.mapping(("plan", "space", "node", "level")).has, ("plan", "space", "node"))) != 1:
        raise given.error("a point has one of the keys plan, space and node")
    level = level_of(site, given.get("level")) if given.has("level") else None
    if given.has("space"):
        return _free_middle(site, _space(site, given.get("space"), level))
    if given.has("node"):
        return junction_of(site, given.get("node"), level).at
    east, north = (_along(site, each) for each in given.get("plan").items(2, 2, "[x, y] on the plan"))
    if level is not None and abs((ground := ground_at(site, east, -north, level)) - level) <= _NEAR_THE_GROUND:
        level = ground
    return east, level, 0.0 - north


def room_of(site: Site, given: Given) -> Area | Space | None:
    """The space or the floor that a point names, if it names one."""
    if isinstance(given.value, str):
        part = next((part for part in parts_of(site) if part.id == given.name()), None) or _space(site, given, None)
        return part if isinstance(part, Area | Space) else None
    if isinstance(given.value, Mapping) and given.has("space"):
        return _space(site, given.get("space"), level_of(site, given.get("level")) if given.has("level") else None)
    return None


def level_of(site: Site, given: Given) -> float:
    """A height, or the id or name of a storey."""
    if not (isinstance(given.value, str) and site.storeys):
        return given.number(-HIGHEST, HIGHEST)
    try:
        return given.number(-HIGHEST, HIGHEST)
    except ValueError:
        for storey in site.storeys:
            if _folded(given.value) in (_folded(storey.id), _folded(storey.name)):
                return storey.level
    hint = suggest(given.value, (storey.name for storey in site.storeys))
    raise given.error(f"'{given.value[:40]}' is neither a height nor a storey. {hint}")


def junction_of(site: Site, given: Given, level: float | None = None) -> Junction:
    """A lift's node has a stop on each level."""
    name = given.name().removeprefix("node/")
    stops = [each for each in site.junctions if name in (each.id, each.id.partition("@")[0])]
    if not stops:
        hint = suggest(name, (each.id for each in site.junctions)) if site.junctions else "The place has no streets."
        raise given.error(f"no path or street has a node '{name}'. {hint}")
    return min(stops, key=lambda each: each.id != name if level is None else abs(each.at[1] - level))


def parts_of(site: Site) -> Iterator[Any]:
    """Everything with an id, but for storeys."""
    return (part for field in PARTS for part in getattr(site, field))


def landmark(site: Site, name: str) -> Vec | None:
    """The point that an id stands for, which is on the ground at the part's middle. A control is where it is."""
    match next((part for part in parts_of(site) if part.id == name), None):
        case Doorway(at=at) | Seat(at=at) | Control(at=at) | Sign(at=at) | Junction(at=at):
            return at
        case Area() | Space() as part:
            return _free_middle(site, part)
        case Obstacle(shape=shape, level=y):
            x, z = shape.centroid.coords[0]
        case Lift(at=(x, z), levels=levels):
            y = ground_at(site, x, z)
            return x, min(levels, key=lambda level: abs(level - y), default=y), z
        case Crossing(start=start, end=end):
            x, y, z = np.add(start, end) / 2.0
        case Incline(line=line, steps=steps):
            x, y, z = _part_way(line, (steps // 2 + 0.5) / steps if steps else 0.5)
        case Way(junctions=names):
            places = {each.id: each.at for each in site.junctions}
            if not (line := tuple(places[each] for each in names if each in places)):
                return None
            x, y, z = _part_way(line, 0.5)
        case _:
            return None
    return float(x), ground_at(site, float(x), float(z), float(y)), float(z)


def _along(site: Site, given: Given) -> float:
    furthest = FURTHEST_WRITTEN if site.format == "YAML" else FURTHEST_ON_A_PLAN
    return given.number(-furthest, furthest)


def _part_way(line: tuple[Vec, ...], share: float) -> list[float]:
    points = np.array(line)
    along = np.r_[0.0, np.cumsum(np.linalg.norm(np.diff(points[:, ::2], axis=0), axis=1))]
    return [float(np.interp(share * along[-1], along, axis)) for axis in points.T]


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _space(site: Site, given: Given, level: float | None, advice: str = "") -> Space:
    wanted = given.name()
    rooms = (*site.spaces, *site.exits, *(Space(area.id, (), area.shape, area.level) for area in site.areas))
    rooms = tuple(room for room in rooms if level is None or abs(room.level - level) < HEADROOM / 2.0)
    tests: tuple[Callable[[Space], bool], ...] = (
        lambda room: room.id == wanted,
        lambda room: _folded(wanted) in map(_folded, (room.id, *room.names, " ".join(room.names))),
    )
    found = next(filter(None, ([room for room in rooms if test(room)] for test in tests)), [])
    if not found:
        names = [name for room in rooms for name in room.names or (room.id,)]
        names += [part.id for part in parts_of(site)] if advice else []
        what = f"{'nothing' if advice else 'no space'}{'' if level is None else f' at level {level:g}'}"
        raise given.error(f"{what} is called '{wanted}'. {advice}{suggest(wanted, names)}")
    if len(found) > 1:
        listed = "; ".join(f"{' '.join(room.names)} at level {room.level:g} (id {room.id})" for room in found[:5])
        raise given.error(f"{len(found)} spaces are called '{wanted}'. Give a `level`, or one's id: {listed}")
    return found[0]


def _free_middle(site: Site, part: Area | Space) -> Vec:
    """The middle of its bounds if there is room to stand there, and else its roomiest point."""
    near = [each for each in site.obstacles if part.level + 0.05 - each.height < each.level < part.level + 1.8]
    taken = [each.shape for each in near if each.shape.intersects(part.shape)]
    if isinstance(part, Area):
        others = (each for each in site.areas if 0.002 < abs(each.level - part.level) < HEADROOM)
        taken += [each.shape for each in others if each.shape.area < part.shape.area]
    free = shapely.make_valid(part.shape) - shapely.union_all(shapely.make_valid(np.array(taken, dtype=object)))
    pieces = [piece for piece in shapely.get_parts(free) if piece.area > 0.01] or shapely.get_parts(part.shape)
    middle = part.shape.envelope.centroid
    if not any(piece.contains(middle.buffer(0.4)) for piece in pieces):
        middle = polylabel(max(pieces, key=lambda piece: piece.area), 0.02)
    return middle.x, ground_at(site, middle.x, middle.y, part.level), middle.y
