"""A few seconds of somebody meeting a barrier."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
import shapely

from walkon.behavior.acts.itineraries import STOPPING
from walkon.behavior.wayfinding import Table, Wayfinder
from walkon.gait.walker import Walker
from walkon.geometry.rigid import Vec
from walkon.scene.recording import Recording
from walkon.scene.scene import Scene
from walkon.world.routing.faces import polygons_of
from walkon.world.routing.router import Router
from walkon.world.site import Area, Obstacle, Site
from walkon.world.travel import Barrier, Leg, Route, Traveller

_BEFORE, _BEYOND = 3.8, 2.5  # metres of the route
_AROUND, _ABOVE = 9.0, 3.0  # metres of the site that are kept
_LOOKING, _LONGEST = 2.0, 20.0  # seconds
_OF_NO_USE = ("id", "at", "facing", "chair", "walks", "voice")
_Shaped = TypeVar("_Shaped", Area, Obstacle)


def replay(
    site: Site, person_id: str, arguments: Mapping[str, Any], route: Route, barrier: Barrier, fps: float = 30
) -> Recording:
    """They come up to it, and stop and look at it or else pass it. `arguments` are those of `Scene.add_person`.

    A barrier that the route avoids is met on an unimpaired walker's way.
    """
    if barrier not in route.barriers:
        route = Router(site).route(Traveller(), route.legs[0].points[0], route.legs[-1].points[-1])
    legs = _about(route.legs, barrier)
    points = [point for leg in legs for point in leg.points]
    scene = Scene(place=_cropped(site, barrier.at))
    scene._stage.wayfinder = _Retracer(site, Route(barrier.effect, legs, (barrier,)))

    (x, y, z), onward = points[0], next((at for at in points if math.dist(at[::2], points[0][::2]) > 0.3), barrier.at)
    start = x, scene._stage.walkers.place.height_at(x, z, y), z
    traits = {name: value for name, value in arguments.items() if name not in _OF_NO_USE}
    name = f"{person_id}_" if person_id in scene._stage.things else person_id
    person = scene.add_person(name, start, _facing(start, onward), **traits)
    looks = f'<gaze target="{_text(barrier.at)}" start="go:end-1.5" end="go:end+{_LOOKING}"/>'
    person.do(f'<locomotion id="go" target="{_text(points[-1])}"/>' + looks * (barrier.effect in STOPPING))
    scene.step(0.0)
    return scene.run(min(max(scene._director.horizon, _LOOKING), _LONGEST), fps)


class _Retracer(Wayfinder):
    """It has one route, whatever is asked of it."""

    insists = True

    def __init__(self, site: Site, route: Route) -> None:
        super().__init__(site)
        self._route = route

    def route(self, walker: Walker, start: Vec, goals: Sequence[Vec], tables: tuple[Table, ...]) -> Route:
        return self._route


def _about(legs: Sequence[Leg], barrier: Barrier) -> tuple[Leg, ...]:
    """The legs from a little before a barrier to a little beyond, with no wait, and no ride but that of its lift."""
    pieces = [piece for leg in legs if leg.kind != "rest" for piece in _pieces(leg)]
    away = [min(math.dist(at, barrier.at) for at in piece.points) for piece in pieces]
    met = next((number for number, piece in enumerate(pieces) if _is_lift(piece, barrier)), int(np.argmin(away)))
    before, beyond = _within(pieces[:met][::-1], _BEFORE)[::-1], _within(pieces[met + 1 :], _BEYOND)
    return (*before, pieces[met], *beyond)


def _is_lift(leg: Leg, barrier: Barrier) -> bool:
    return leg.kind == "lift" and leg.element == barrier.element


def _pieces(leg: Leg) -> Iterator[Leg]:
    if leg.kind == "lift":
        yield leg
        return
    for start, end in pairwise(leg.points):
        points = np.linspace(start, end, max(math.ceil(math.dist(start, end) / 0.25), 1) + 1).tolist()
        yield from (replace(leg, points=(tuple(a), tuple(b)), seconds=0.0) for a, b in pairwise(points))


def _within(pieces: list[Leg], metres: float) -> list[Leg]:
    kept = []
    for piece in pieces:
        if piece.kind == "lift" or metres <= 0.0:
            break
        kept.append(piece)
        metres -= math.dist(*piece.points)
    return kept


def _cropped(site: Site, at: Vec) -> Site:
    """So that the recording is small, and quick to make."""
    window = shapely.box(at[0] - _AROUND, at[2] - _AROUND, at[0] + _AROUND, at[2] + _AROUND)

    def is_near(points: Iterable[Vec]) -> bool:
        line = np.array(list(points))
        level = line[:, 1].min() - _ABOVE < at[1] < line[:, 1].max() + _ABOVE
        return bool(level and window.intersects(shapely.LineString([*line[:, ::2], line[-1, ::2] + 1e-6])))

    def clipped(parts: Sequence[_Shaped]) -> tuple[_Shaped, ...]:
        near = (each for each in parts if abs(each.level - at[1]) < _ABOVE and each.shape.intersects(window))
        cut = (replace(each, shape=polygons_of(shapely.make_valid(each.shape) & window)) for each in near)
        return tuple(each for each in cut if not each.shape.is_empty)

    places = {each.id: each.at for each in site.junctions}
    ways = tuple(way for way in site.ways if is_near(places[name] for name in way.junctions if name in places))
    joined = {name for way in ways for name in way.junctions}
    return replace(
        site,
        areas=clipped(site.areas),
        obstacles=clipped(site.obstacles),
        spaces=(),
        exits=(),
        doors=tuple(each for each in site.doors if is_near([each.at])),
        seats=tuple(each for each in site.seats if is_near([each.at])),
        signs=tuple(each for each in site.signs if is_near([each.at])),
        controls=tuple(each for each in site.controls if is_near([each.at])),
        inclines=tuple(each for each in site.inclines if is_near(each.line)),
        lifts=tuple(each for each in site.lifts if is_near([(each.at[0], at[1], each.at[1])])),
        ways=ways,
        junctions=tuple(each for each in site.junctions if each.id in joined),
    )


def _facing(start: Vec, onward: Vec) -> float:
    return math.degrees(math.atan2(onward[0] - start[0], onward[2] - start[2]))


def _text(point: Vec) -> str:
    return " ".join(f"{each:.4f}" for each in point)
