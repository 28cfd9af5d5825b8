"""Walls, obstacles, doors, lifts, seats, controls and signs."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from walkon.errors import suggest
from walkon.world.elements import Seat
from walkon.world.levels import HEADROOM, ground_at, heights_at
from walkon.world.points import level_of, spot
from walkon.world.site import Control, Doorway, Lift, Obstacle, Shape, Sign, Site, Value
from walkon.world.written.entries import Entry

USUAL_SEAT, WALL_HEIGHT = 0.45, 2.5
_KINDS: tuple[Any, ...] = ("furniture", "column", "railing", "wall", "other")
_USUAL_CAR = {"car_width": 1.1, "car_depth": 1.4, "door_width": 0.9}  # type 2 of EN 81-70
_SIGN_HEIGHT = 1.9
_NEAR_A_WALL = 0.3  # for a door that names none


def wall(entry: Entry) -> Obstacle:
    """With neither a level nor a height, it stands on the lowest ground and bars every storey."""
    site, level = entry.site, entry.level()
    if entry.keeps("from", "to", "thickness"):
        shape, level = entry.old.shape, entry.old.level if level is None else level
    else:
        shape = entry.band(entry.get("thickness", 0.2).number(0.01, 5))
        level = spot(site, entry.get("from"))[1] if level is None else level
    if level is None and (entry.old is not None or not site.open_ground):
        level = entry.was("level", ground_at(site, *shape.centroid.coords[0]))
    height = entry.was("height", WALL_HEIGHT)
    if level is None:
        along = shapely.get_coordinates(shape.segmentize(max(shape.length / 40.0, 0.5)))
        grounds = [ground_at(site, x, z) for x, z in along.tolist()]
        tops = (*grounds, *(area.level for area in site.areas), *(each.line[-1][1] for each in site.inclines))
        level = min(grounds)
        height = max(tops) - level + WALL_HEIGHT
    height = entry.get("height").number(0.01, 1000) if entry.has("height") else height
    return Obstacle(entry.id, entry.was("kind", "wall"), shape, level, height, entry.label)


def obstacle(entry: Entry) -> Obstacle:
    kind = entry.get("kind", entry.was("kind", "furniture")).choice(_KINDS)
    usual = WALL_HEIGHT if kind in ("wall", "column") else 0.9
    height = entry.get("height").number(0.01, 1000) if entry.has("height") else entry.was("height", usual)
    return Obstacle(entry.id, kind, *entry.footprint(0.5), height, entry.label)


def door(entry: Entry) -> Iterator[Doorway]:
    """In a wall that bars every storey, a door with no level opens on each."""
    width, threshold = entry.figure("width", 0.1, 100, None), entry.figure("threshold", 0, 0.5, Value(0.0, "given"))
    rest = width, threshold, entry.count("leaves", 0, 8), entry.truth("outside"), entry.label
    if entry.keeps("at", "wall", "level"):
        yield Doorway(entry.id, entry.old.at, entry.old.through, entry.old.depth, *rest)
        return
    site, given = entry.site, entry.get("at", entry.was("at", None))
    x, y, z = spot(site, given)
    y = entry.level() if entry.has("level") else entry.was("at", (x, y, z))[1] if y is None else y
    host = _wall_of(entry, x, y, z)
    (x, z), through, depth, room = _across(host.shape, x, z)
    if (away := math.dist((x, z), spot(site, given)[::2])) > depth / 2 + (0.05 if entry.has("wall") else _NEAR_A_WALL):
        raise given.error(f"it is {away:.2f} m from the line of the wall '{host.id}'")
    if site.format == "YAML" and (width.value or 0.0) / 2 > room + 1e-6:
        raise given.error(f"a door {width.value:g} m wide here runs past the end of the wall '{host.id}'")
    levels = [height for height in heights_at(site, x, z) if -0.5 < height - host.level < host.height - 1.0]
    if y is not None or not levels:
        levels = [ground_at(site, x, z, host.level if y is None else y)]
    for number, level in enumerate(levels):
        yield Doorway(f"{entry.id}@{level:g}" if number else entry.id, (x, level, z), through, depth, *rest)


def lift(entry: Entry) -> Lift:
    site = entry.site
    at = entry.old.at if entry.keeps("at") else spot(site, entry.get("at"))[::2]
    facing = entry.old.facing if entry.keeps("facing") else entry.heading()
    given = entry.get("levels", entry.was("levels", [storey.level for storey in site.storeys]))
    listed = given.items(2, 200, "a list of 2 to 200 heights or storeys")
    if len(levels := sorted({level_of(site, each) for each in listed})) < 2:
        raise given.error("a lift needs two different levels")
    width, depth, opening = (entry.figure(key, 0.3, 10, Value(usual, "assumed")) for key, usual in _USUAL_CAR.items())
    capacity = entry.count("capacity", 1, 200) or 8
    return Lift(entry.id, at, facing, tuple(levels), width, depth, opening, capacity, entry.label)


def seat(entry: Entry) -> Seat:
    at = entry.old.at if entry.keeps("at", "level") else entry.on_the_ground("at")
    facing = entry.old.facing if entry.keeps("facing") else math.radians(entry.get("facing", 0).number(-3600, 3600))
    height = entry.old.height if entry.keeps("height") else entry.get("height", USUAL_SEAT).number(0.15, 0.9)
    return Seat(entry.id, at, facing, height)


def control(entry: Entry) -> Control:
    site, made = entry.site, Control(entry.id, _raised(entry, None), entry.was("operates", None))
    if not entry.has("operates"):
        return made
    named = entry.get("operates")
    known = [each.id for parts in (site.doors, site.lifts, site.crossings, site.ways) for each in parts]
    if named.name() not in known:
        raise named.error(f"no door, lift or crossing is called '{named.value}'. {suggest(named.name(), known)}")
    return replace(made, operates=named.name())


def sign(entry: Entry) -> Sign:
    site, named = entry.site, entry.get("to", entry.was("to", None))
    known = [each.id for parts in (site.inclines, site.lifts, site.seats) for each in parts]
    if named.name() not in known:
        raise named.error(f"no ramp, stairs, lift or seat is called '{named.value}'. {suggest(named.name(), known)}")
    return Sign(entry.id, _raised(entry, _SIGN_HEIGHT), named.name())


def _raised(entry: Entry, usual: float | None) -> tuple[float, float, float]:
    x, y, z = spot(entry.site, entry.get("at", entry.was("at", None)))
    if entry.has("height") or y is None:
        near = entry.level() if entry.has("level") or y is None else y - 0.5
        y = ground_at(entry.site, x, z, near) + entry.get("height", usual).number(0, 5)
    return x, y, z


def walls_of(site: Site) -> list[Obstacle]:
    return [each for each in site.obstacles if each.kind != "furniture"]


def _wall_of(entry: Entry, x: float, y: float | None, z: float) -> Obstacle:
    walls = walls_of(entry.site)
    if entry.has("wall"):
        named, by_id = entry.get("wall"), {each.id: each for each in walls}
        if named.name() not in by_id:
            raise named.error(f"no wall is called '{named.value}'. {suggest(named.name(), by_id)}")
        return by_id[named.name()]
    level, point = ground_at(entry.site, x, z, y), shapely.Point(x, z)
    standing = (each for each in walls if each.level - HEADROOM / 2 < level < each.level + each.height - 0.5)
    nearest = min(standing, key=lambda each: each.shape.distance(point), default=None)
    if nearest is None or nearest.shape.distance(point) > _NEAR_A_WALL:
        raise entry.get("at").error(f"there is no wall within {_NEAR_A_WALL:g} m of it at level {level:g}")
    return nearest


def _across(shape: Shape, x: float, z: float) -> tuple[tuple[float, float], tuple[float, float], float, float]:
    """The middle of the shortest cut through a wall near a point, its direction and its length, and how far the wall
    runs on either side."""
    nearest = np.array(shapely.shortest_line(shape, shapely.Point(x, z)).coords[0])
    rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(shape))]
    runs = np.concatenate([np.diff(ring, axis=0) for ring in rings])
    angles = np.unique((np.arctan2(runs[:, 1], runs[:, 0]) % math.pi).round(14))
    grown = shape.buffer(1e-7, join_style="mitre")

    def cut(point: Any, way: Any) -> shapely.LineString:
        line = shapely.LineString([point - shape.length * way, point + shape.length * way])
        return min(shapely.get_parts(line & grown), key=shapely.Point(point).distance)

    ways = np.column_stack([-np.sin(angles), np.cos(angles)]).round(12)
    chord, through = min(((cut(nearest, way), way) for way in ways), key=lambda each: each[0].length)
    middle, along = np.array(chord.centroid.coords[0]), through[::-1] * (1.0, -1.0)
    ends = (shapely.get_coordinates(cut(middle, along)) - (x, z)) @ along
    at = middle + ((x, z) - middle) @ along * along
    return tuple(at.round(6).tolist()), tuple(through.tolist()), round(chord.length, 6), min(-ends.min(), ends.max())
