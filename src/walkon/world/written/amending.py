"""Adds to a site, changes it and takes from it. A place that is written out is added to an empty site."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import shapely

from walkon.errors import suggest
from walkon.world.given import Given, Keys, PlaceError
from walkon.world.levels import HEADROOM
from walkon.world.points import PARTS, parts_of
from walkon.world.site import Junction, Obstacle, Site, Storey
from walkon.world.streets.heights import with_heights
from walkon.world.written import fittings, grounds, streets
from walkon.world.written.entries import Entry

MOST_ENTRIES = 200  # in each list
MOST_SIDES = 5000  # of all outlines and treads together, in a place that is written out


@dataclass(frozen=True, slots=True)
class _List:
    field: str  # of the site
    read: Callable[[Entry], Any]
    keys: str


_SHAPE = "outline at size facing level name"
# In the order of reading, since a part may stand on or name those before it.
LISTS = {
    "storeys": _List("storeys", grounds.storey, "level name"),
    "floors": _List("areas", grounds.floor, "outline level"),
    "nodes": _List("junctions", streets.node, "at kind height width tags"),
    "ways": _List("ways", streets.way, "nodes kind width slope steps signals green name tags"),
    "kerbs": _List("areas", grounds.kerb, "from to height width level"),
    "ramps": _List("inclines", grounds.ramp, "from to via width handrails name"),
    "stairs": _List("inclines", grounds.stairs, "from to via width steps handrails name"),
    "crossings": _List("crossings", grounds.crossing, "from to width signals green name"),
    "walls": _List("obstacles", fittings.wall, "from to thickness level height name"),
    "obstacles": _List("obstacles", fittings.obstacle, f"{_SHAPE} height kind"),
    "doors": _List("doors", fittings.door, "wall at level width threshold leaves outside name"),
    "lifts": _List("lifts", fittings.lift, "at facing levels car_width car_depth door_width capacity name"),
    "spaces": _List("spaces", grounds.space, _SHAPE),
    "exits": _List("exits", grounds.space, _SHAPE),
    "seats": _List("seats", fittings.seat, "at level facing height"),
    "controls": _List("controls", fittings.control, "at level height operates"),
    "signs": _List("signs", fittings.sign, "at level height to"),
}
_ON_STREETS = {
    "kerbs": _List("junctions", streets.kerb, "height"),
    "crossings": _List("ways", streets.crossing, "nodes width slope signals green name tags"),
}
KEYS = (*LISTS, "remove", "open_ground")


def amended(site: Site, changes: object, keys: Keys = ("place",)) -> Site:
    """What `remove` lists goes first, so that its ids can be used again. `keys` say where the changes were written."""
    whole = Given({} if changes is None else changes, keys).mapping(KEYS)
    site = replace(site, open_ground=whole.get("open_ground", site.open_ground).flag())
    removals = whole.get("remove", ())
    for each in (
        [removals] if isinstance(removals.value, str) else removals.items(0, 10 * MOST_ENTRIES, "a list of ids")
    ):
        site = _without(site, each)
    written: set[str] = set()
    for kind, usual in LISTS.items():
        entries = whole.get(kind, ()).items(0, MOST_ENTRIES, f"a list of at most {MOST_ENTRIES} {kind}")
        for number, given in enumerate(entries, 1):
            site = _with(site, _ON_STREETS.get(kind, usual) if site.ways else usual, given, number, written)
        if entries and kind in ("floors", "ramps", "stairs") and site.format == "YAML" and _sides(site) > MOST_SIDES:
            raise whole.error(f"its outlines, ramps and treads have more than {MOST_SIDES} sides in all")
        if kind == "floors" and whole.has("storeys", "floors"):
            site = replace(site, storeys=_storeys(site))
    # A map's heights are worked out from its steps and kerbs.
    return with_heights(site) if site.format == "OSM" and whole.has("nodes", "ways", "kerbs") else site


def _with(site: Site, rules: _List, given: Given, number: int, written: set[str]) -> Site:
    kind, parts = str(given.keys[-2]), getattr(site, rules.field)
    given.mapping(("id", *rules.keys.split()))
    taken = {part.id for part in (site.storeys if kind == "storeys" else parts_of(site))}
    while not given.has("id") and f"{kind}-{number}" in taken:
        number += 1
    named = given.get("id", f"{kind}-{number}")
    old = next((part for part in parts if part.id == named.name()), None)
    name, own = named.name(), f"{kind == 'storeys'} {named.name()}"
    # A node that is written out can still be listed as a kerb.
    if (name in taken and old is None) or (own in written and (kind, rules.field) != ("kerbs", "junctions")):
        raise named.error(f"'{name}' is already the id of another part of the place")
    written.add(own)
    try:
        made = rules.read(Entry(given, name, site, old))
    except PlaceError as error:
        known = [part for part in parts if f"{kind == 'storeys'} {part.id}" not in written]
        if old is None and known and given.has("id") and error.fault.endswith("is missing"):
            cause = f"{error.fault}, which a new part needs; none of the place's {kind} has the id '{name}'"
            raise given.error(f"{cause}. {_hint(name, known)}") from None
        raise
    new = {part.id: part for part in (made if isinstance(made, Iterator) else [made])}
    changes: dict[str, Any] = {rules.field: (*(new.pop(part.id, part) for part in parts), *new.values())}
    return replace(site, **changes)


def _hint(name: str, parts: list[Any]) -> str:
    for part in parts:
        if name.casefold() in (each.casefold() for each in getattr(part, "names", (getattr(part, "name", ""),))):
            return f"That is the name of '{part.id}'."
    return suggest(name, (part.id for part in parts))


def _without(site: Site, given: Given) -> Site:
    """A part takes its controls and signs with it, and a wall its doors. A kerb or a gate leaves a plain node."""
    name, parts = given.name(), [*parts_of(site), *site.storeys]
    if (old := next((part for part in parts if part.id == name), None)) is None:
        raise given.error(f"no part of the place has the id '{name}'. {_hint(name, parts)}")
    if isinstance(old, Junction) and old.kind in ("kerb", "gate", "entrance"):
        plain = Junction(old.id, old.at)
        return replace(site, junctions=tuple(plain if each is old else each for each in site.junctions))
    gone, others = {name}, [each for each in fittings.walls_of(site) if each is not old]
    if isinstance(old, Obstacle) and len(others) < len(fittings.walls_of(site)):
        for door in site.doors:
            point = shapely.Point(door.at[::2])
            holding = (each for each in (old, *others) if -1.0 < door.at[1] - each.level < each.height - 0.5)
            if [each for each in holding if each.shape.distance(point) < 0.01] == [old]:
                gone.add(door.id)
    gone |= {each.id for each in site.controls if each.operates in gone} | {
        each.id for each in site.signs if each.to in gone
    }
    fields = ("storeys",) if isinstance(old, Storey) else PARTS
    kept: dict[str, Any] = {key: tuple(each for each in getattr(site, key) if each.id not in gone) for key in fields}
    return replace(site, **kept)


def _sides(site: Site) -> int:
    corners = sum(int(shapely.count_coordinates(area.shape)) - 1 for area in site.areas)
    return corners + sum(4 * max(each.steps, len(each.line) - 1) for each in site.inclines)


def _storeys(site: Site) -> tuple[Storey, ...]:
    """A floor that is on no storey makes one."""
    storeys = list(site.storeys)
    for area in sorted(site.areas, key=lambda area: -area.shape.area):
        if (site.format == "YAML" or area.shape.area > 20.0) and all(
            abs(area.level - storey.level) >= HEADROOM for storey in storeys
        ):
            storeys.append(Storey(f"storey-at-{area.level:g}", f"Level {area.level:g} m", area.level))
    return tuple(sorted(storeys, key=lambda storey: storey.level))
