"""What the parts of a place are called, and where a point is, in a planner's terms."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from walkon.arrays import Floats, Ints
from walkon.formats.places.projection import to_degrees
from walkon.geometry.rigid import Vec
from walkon.world.site import Site, Space
from walkon.world.streets.network import links_of

_BELOW = 1.2  # ground this far under a storey still belongs to it
_STOREY = 2.0  # floors further apart than this get a plan each
_AT_A_DOOR, _NEAR_A_ROOM, _NEAR_A_STREET = 0.6, 3.0, 60.0
_REVIT = re.compile(r":\d+(:\d+)?$")  # its names end with the element's number
_GLOBAL_ID = re.compile(r"[0-3][0-9A-Za-z_$]{21}")
_WAYS = {"path": "path", "crossing": "crossing", "steps": "steps", "escalator": "escalator", "lift": "lift"}


@dataclass(frozen=True, slots=True)
class Sheet:
    """A storey, or all the streets: what one plan shows."""

    id: str
    name: str
    level: float


class Gazetteer:
    def __init__(self, site: Site) -> None:
        self.site, self.sheets = site, _sheets(site)
        self._things: dict[str, tuple[str, str]] = {
            **{each.id: ("floor", "") for each in site.areas},
            **{each.id: ("room", " ".join(each.names)) for each in site.spaces},
            **{each.id: (each.kind.replace("other", "obstacle"), each.name) for each in site.obstacles},
            **{each.id: ("opening" if each.leaves == 0 else "door", each.name) for each in site.doors},
            **{each.id: ("stairs" if each.steps else "ramp", each.name) for each in site.inclines},
            **{each.id: ("lift", each.name) for each in site.lifts},
            **{each.id: ("control", "") for each in site.controls},
            **{each.id: ("sign", "") for each in site.signs},
            **{each.id: ("crossing", "") for each in site.crossings},
            **{each.id: (each.kind.replace("plain", "junction"), "") for each in site.junctions},
            **{each.id: (_WAYS.get(each.kind, "road"), each.name) for each in site.ways},
        }
        self._ways = {way.id for way in site.ways}
        self.streets = _streets(site)
        named = [space for space in site.spaces if space.names]
        self._rooms = {sheet: [each for each in named if self.sheet_at(each.level) == sheet] for sheet in self.sheets}

    def kind(self, element: str) -> str:
        return self._things.get(element, ("", ""))[0]

    def thing(self, element: str) -> str:
        """Such as: door “entrance”. An id that a program made up is left out."""
        kind, name = self._things.get(element, ("", ""))
        name = name or (element if self.site.format == "YAML" or not (kind or _GLOBAL_ID.match(element)) else "")
        if self.global_id(element) and _REVIT.search(name):
            name = ": ".join(dict.fromkeys(_REVIT.sub("", name).split(":")))
        return " ".join(filter(None, (kind, name and f"“{_short(name)}”"))) or "the ground"

    def reference(self, element: str) -> str:
        """How to find it in the file."""
        if self.global_id(element):
            return f"IFC GlobalId {element}"
        if self.site.format == "OSM" and element.lstrip("-")[:1].isdigit():
            return f"OSM {'way' if element in self._ways else 'node'} {element}"
        return element and f"id {element}"

    def global_id(self, element: str) -> str | None:
        found = _GLOBAL_ID.match(element) if self.site.format.startswith("IFC") else None
        return found[0] if found else None

    def sheet_at(self, level: float) -> Sheet:
        return next((each for each in reversed(self.sheets) if each.level <= level + _BELOW), self.sheets[0])

    def sheet_numbers(self, levels: Floats) -> Ints:
        return np.digitize(levels + _BELOW, [each.level for each in self.sheets[1:]])

    def storey_name(self, storey: str) -> str:
        return next((each.name for each in self.sheets if each.id == storey), storey)

    def door_at(self, at: Vec) -> str | None:
        return next((door.id for door in self.site.doors if math.dist(door.at, at) < _AT_A_DOOR), None)

    def near(self, at: Vec) -> str:
        """The name of the nearest street or room, if one is near."""
        if self.streets:
            gaps = shapely.distance(list(self.streets.values()), shapely.Point(at[::2]))
            return list(self.streets)[int(gaps.argmin())] if gaps.min() < _NEAR_A_STREET else ""
        rooms = self._rooms[self.sheet_at(at[1])]
        gaps = shapely.distance([room.shape for room in rooms], shapely.Point(at[::2]))
        # A door is as near to the corridor as to the room that it serves.
        near = ((math.ceil(gap / 0.5 - 1e-9), room.shape.area, room) for gap, room in zip(gaps, rooms, strict=True))
        rank, _, room = min(near, key=lambda each: each[:2], default=(math.inf, 0.0, None))
        return room_name(room) if room and 0.5 * rank <= _NEAR_A_ROOM else ""

    def where(self, at: Vec) -> str:
        """The storey and the room or street, as far as there are any."""
        near = self.near(at)
        parts = (self.sheet_at(at[1]).name if len(self.sheets) > 1 else "", near and f"by {near}")
        return ", ".join(filter(None, parts))

    def on_map(self, at: Vec) -> tuple[float, float]:
        """Longitude and latitude, or else x and y on the plan's own axes."""
        if self.site.origin is None:
            return round(at[0], 3) + 0.0, round(-at[2], 3) + 0.0
        longitude, latitude = to_degrees(np.array(at[::2]), self.site.origin).tolist()
        return round(longitude, 7), round(latitude, 7)

    def in_file(self, at: Vec) -> tuple[float, float]:
        """The two coordinates on the ground, as the user's file gives them."""
        return (round(at[0], 3), round(at[2], 3)) if self.site.format == "YAML" else self.on_map(at)

    def coordinates(self, at: Vec) -> str:
        x, y = self.in_file(at)
        if self.site.origin is not None:
            return f"latitude {y:.6f}, longitude {x:.6f}"
        return f"x {x:z.2f}, {'z' if self.site.format == 'YAML' else 'y'} {y:z.2f}, level {at[1]:z.2f}"

    def address(self, element: str, at: Vec) -> str:
        return " · ".join(filter(None, (self.where(at), self.coordinates(at), self.reference(element))))


def room_name(room: Space) -> str:
    return _short(" ".join(dict.fromkeys(room.names)) or room.id)


def _short(name: str) -> str:
    return name if len(name) <= 80 else name[:79] + "…"


def _streets(site: Site) -> dict[str, shapely.Geometry]:
    pieces = defaultdict(list)
    for link in (link for links in links_of(site) for link in links if link.way.name):
        pieces[_short(link.way.name)].append((link.start.at[::2], link.end.at[::2]))
    return {name: shapely.line_merge(shapely.MultiLineString(own)) for name, own in pieces.items()}


def _sheets(site: Site) -> list[Sheet]:
    if site.ways:
        return [Sheet("streets", "Streets", 0.0)]
    if site.storeys:
        storeys = sorted(site.storeys, key=lambda storey: storey.level)
        return [Sheet(each.id, _short(each.name or each.id), each.level) for each in storeys]
    levels = sorted({area.level for area in site.areas}) or [0.0]
    lowest = [levels[0], *(level for below, level in pairwise(levels) if level - below > _STOREY)]
    return [Sheet(f"{level:z.2f}", f"Level {level:z.2f} m" if len(lowest) > 1 else "Plan", level) for level in lowest]
