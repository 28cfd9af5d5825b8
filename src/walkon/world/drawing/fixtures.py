"""Lifts, seats, controls, signs, exits, crossings and gates."""

import math
from functools import cache

import numpy as np
import shapely

from walkon.geometry import solids
from walkon.geometry.mesh import Mesh
from walkon.geometry.rigid import Vec
from walkon.world.drawing.sheets import Sheets
from walkon.world.drawing.sketch import PAINT, Sketch, above, band, grown
from walkon.world.drawing.walls import CUT, DOOR_HEIGHT, frame
from walkon.world.elements import Seat
from walkon.world.furniture import DEPTH, chair
from walkon.world.levels import UNMEASURED_WIDTH
from walkon.world.paving import car_of
from walkon.world.site import Control, Lift, Sign, Space
from walkon.world.streets.network import Link

_STEEL, _DARK, _WHITE, _BLUE = (0.45, 0.48, 0.52), (0.04, 0.045, 0.05), (0.85, 0.85, 0.82), (0.02, 0.15, 0.55)
_YELLOW, _GREEN, _RED, _WOOD = (0.8, 0.58, 0.04), (0.03, 0.5, 0.16), (0.6, 0.04, 0.03), (0.42, 0.24, 0.1)
_STRIPE, _USUAL_CROSSING = 0.5, 2.6
_UNMARKED = ("unmarked", "no", "informal")


def draw_lift(sheets: Sheets, lift: Lift) -> None:
    """At each stop: the car's low sides, its corner posts and a doorway under the sign of two arrows."""
    car, out, width = car_of(lift), np.array(lift.facing), lift.door_width.value or UNMEASURED_WIDTH
    x, z = lift.at + out * (((shapely.get_coordinates(car) - lift.at) @ out).max() + 0.025)
    sides = grown(car, 0.05) - car - band((x, z) - 0.2 * out, (x, z) + 0.2 * out, width)
    for level in lift.levels:
        sketch = sheets.on(lift.id, level)
        # A map does not say which side the door is on.
        if not sheets.site.ways:
            sketch.block(sides, level, level + CUT + 0.01, _STEEL)
            frame(sketch, (x, level, z), lift.facing, width, _STEEL)
        corners = np.insert(shapely.get_coordinates(grown(car, 0.025)), 1, level + DOOR_HEIGHT, axis=1)
        sketch.tube(corners, 0.02, _STEEL, bend=0.03)
        for corner in corners[:-1]:
            sketch.tube([corner - (0.0, DOOR_HEIGHT, 0.0), corner], 0.02, _STEEL)
        sketch.place(_lift_sign(), (x, level + DOOR_HEIGHT + 0.17, z), math.atan2(*lift.facing))


def draw_seat(sheets: Sheets, seat: Seat) -> None:
    mesh = _bench(seat.height) if "bench" in seat.id.casefold() else _chair(round(seat.height, 3))
    sheets.on(seat.id, seat.at[1], "seats").place(mesh, seat.at, seat.facing)


def draw_control(sheets: Sheets, control: Control) -> None:
    """A button on a thin post, since the wall that would carry it is cut away."""
    _post(sheets, control, "controls", 0.012).place(solids.rounded_box((0.07, 0.1, 0.07), 0.015, _YELLOW), control.at)


def draw_sign(sheets: Sheets, sign: Sign) -> None:
    """It can be read from any side."""
    sketch = _post(sheets, sign, "signs", 0.025)
    sketch.place(solids.rounded_box((0.36, 0.36, 0.36), 0.02, _BLUE), sign.at)
    for size in ((0.37, 0.07, 0.22), (0.22, 0.07, 0.37)):
        sketch.place(solids.rounded_box(size, 0.004, _WHITE), sign.at)


def _post(sheets: Sheets, part: Control | Sign, kind: str, radius: float) -> Sketch:
    x, y, z = part.at
    below = (sheets.levels[n] for n in sheets.near(shapely.Point(x, z), 0.5) if sheets.levels[n] <= y)
    floor = max(below, default=min(y, 0.0))
    sketch = sheets.on(part.id, floor, kind)
    sketch.tube([(x, floor, z), part.at], radius, _STEEL)
    return sketch


def draw_exit(sheets: Sheets, way_out: Space) -> None:
    border = way_out.shape - grown(way_out.shape, -0.06)
    _paint(sheets, sheets.on(way_out.id, way_out.level, "exits"), border, way_out.level, _GREEN)


def draw_crossing(sheets: Sheets, name: str, line: list[Vec], width: float | None, signals: bool, marked: bool) -> None:
    """Stripes, and at each end a signal, which shows both its lamps."""
    width, level = width or _USUAL_CROSSING, min(point[1] for point in line)
    path, sketch = shapely.LineString([point[::2] for point in line]), sheets.on(name, level, "crossings")
    if path.length < _STRIPE:
        return
    count = int(path.length / (2.0 * _STRIPE))
    middles = path.length / 2.0 + 2.0 * _STRIPE * (np.arange(count) - (count - 1) / 2.0)
    ends = shapely.line_interpolate_point(path, middles[:, None] + (-_STRIPE / 2.0, _STRIPE / 2.0))
    for start, end in shapely.get_coordinates(ends).reshape(-1, 2, 2) if marked else ():
        _paint(sheets, sketch, band(start, end, width - 0.2), level, _WHITE)
    for (x, y, z), far in ((line[0], line[-1]), (line[-1], line[0])) if signals else ():
        heading = math.atan2(far[0] - x, far[2] - z)
        aside = (width / 2.0 + 0.15) * np.array([math.cos(heading), 0.0, -math.sin(heading)])
        sketch.place(_signal(), np.add((x, y, z), aside), heading)


def draw_street_crossing(sheets: Sheets, links: list[Link]) -> None:
    """Between its kerbs, if it has two."""
    way = links[0].way
    kerbs = [n for n, each in enumerate((links[0].start, *(link.end for link in links))) if each.kind == "kerb"]
    links = links[kerbs[0] : kerbs[-1]] if len(kerbs) > 1 else links
    line, kind = [links[0].ends[0], *(link.ends[1] for link in links)], dict(way.tags).get("crossing")
    draw_crossing(sheets, way.id, line, way.width.value, kind == "traffic_signals", kind not in _UNMARKED)


def draw_gate(sheets: Sheets, link: Link) -> None:
    """Two posts, at the end of a link."""
    gate, (x, _, z) = link.end, np.subtract(link.end.at, link.start.at) / link.run
    for side in (-1.0, 1.0):
        foot = gate.at + side * ((gate.width.value or 1.4) / 2.0 + 0.05) * np.array([z, 0.0, -x])
        sheets.on(gate.id, gate.at[1], "gates").tube([foot, np.add(foot, (0.0, 0.9, 0.0))], 0.05, _DARK)


def _paint(sheets: Sheets, sketch: Sketch, shape: shapely.Geometry, level: float, color: Vec) -> None:
    """On whatever ground is there at about this level."""
    for number in sheets.near(shape, 0.0):
        if abs(sheets.levels[number] - level) < 0.5:
            surface = sheets.surfaces[number]
            sketch.sheet(shape & surface.shape, above(surface.height, 3.0 * PAINT), color)
            shape = shape - surface.shape
    if sheets.site.open_ground:
        sketch.sheet(shape, 3.0 * PAINT, color)


_chair = cache(chair)


@cache
def _bench(height: float) -> Mesh:
    parts = [solids.rounded_box((1.5, 0.04, DEPTH), 0.012, _WOOD, (0.0, height - 0.02, 0.0))]
    parts.append(solids.rounded_box((1.5, 0.16, 0.03), 0.01, _WOOD, (0.0, height + 0.3, -0.235)))
    for x in (-0.62, 0.62):
        front = [(x, 0.0, 0.15), (x, height - 0.055, 0.15), (x, height - 0.055, -0.22)]
        parts += [solids.tube(front, 0.018, _DARK, bend=0.04, sides=6)]
        parts += [solids.tube([(x, 0.0, -0.2), (x, height + 0.36, -0.265)], 0.018, _DARK, sides=6)]
    return solids.merged(parts)


@cache
def _signal() -> Mesh:
    parts = [solids.tube([(0.0, 0.0, 0.0), (0.0, 2.2, 0.0)], 0.04, _STEEL, sides=8)]
    parts.append(solids.rounded_box((0.24, 0.5, 0.16), 0.03, _DARK, (0.0, 2.4, 0.0)))
    parts.append(solids.rounded_box((0.1, 0.16, 0.12), 0.02, _YELLOW, (0.0, 1.05, 0.02)))
    parts += [
        solids.rounded_box((0.15, 0.15, 0.2), 0.07, hue, (0.0, y, 0.01)) for y, hue in ((2.52, _RED), (2.28, _GREEN))
    ]
    return solids.merged(parts)


@cache
def _lift_sign() -> Mesh:
    sign = Sketch()
    sign.place(solids.rounded_box((0.44, 0.26, 0.03), 0.012, _BLUE), (0.0, 0.0, 0.0))
    up = np.array([(-0.18, -0.08, 0.017), (-0.02, -0.08, 0.017), (-0.1, 0.08, 0.017)])
    arrows = np.array([up, up * (-1.0, -1.0, 1.0)])
    sign.faces(np.concatenate([arrows, arrows * (-1.0, 1.0, -1.0)]), _WHITE)
    return sign.finished()[1]
