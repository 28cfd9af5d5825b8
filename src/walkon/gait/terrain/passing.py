"""What ground a person can pass, and how they take a step up or down. The thresholds are design choices."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from walkon.arrays import Floats, Row
from walkon.body import abilities as a
from walkon.body.aids import CHAIRS, Aid, kind_of
from walkon.body.needs import leg_trouble
from walkon.gait.orders import Point
from walkon.motion.limbs import limb_length
from walkon.world.ground import BARE
from walkon.world.place import Feature, Place

EITHER = -1  # in place of a side

_HIGHEST_STEP = 0.42  # leg lengths
_STEEPEST, _STEEPEST_WITH_FRAME = 25.0, 10.0  # degrees
_FRAMES, _HIGHEST_FOR_FRAME = ("walker", "rollator"), 0.16
_UNDERFOOT = 0.4  # leg lengths
_TROUBLE = 0.35  # of a leg, from which stairs are taken one at a time
_FREE_KNEE, _FREE_HIP = math.radians(100), math.radians(75)  # the flexion that step over step needs
_SPARE_BEND = math.radians(14)  # a leg bends this much more in the air than when it has landed
_DORSIFLEXION = math.radians(27)
LIP = 0.025  # leg lengths that anyone who walks can step over


@dataclass(frozen=True, slots=True)
class Footing:
    """`up` and `down` are the sides that go first, when steps are taken one at a time."""

    up: int
    down: int
    highest: float  # metres, up or down
    steepest: float  # rise per metre
    frame: str | None  # the aid that keeps them off stairs
    knees: Floats  # the least and the most flexion of each
    ankles: tuple[float, ...]  # the dorsiflexion at which each heel rises


@dataclass(frozen=True, slots=True)
class Barrier:
    reason: str  # step, drop, stairs, slope, wall, or any other kind of barrier that a route has
    element: str
    message: str


def footing_of(size: Row, abilities: Row, aid: Aid | None) -> Footing:
    steps = [_highest_step(size, abilities, side) for side in range(2)]
    bends = [abilities["ranges"][[a.KNEE[side], a.HIP[side]], a.FLEXION, a.POSITIVE] for side in range(2)]
    stiff = [knee < _FREE_KNEE or hip < _FREE_HIP for knee, hip in bends]
    troubles = [leg_trouble(abilities, side) for side in range(2)]
    leans = aid is not None and aid.works_as in ("cane", "crutches", *_FRAMES)
    if aid is not None and aid.works_as in ("cane", "crutches") and aid.side in ("left", "right"):
        troubles[(aid.side == "right") != (aid.works_as == "cane")] += 0.01  # the leg that it spares
    sound = max((1, 0), key=lambda side: steps[side] if any(stiff) else -troubles[side])
    singly = any(stiff) or leans or max(troubles) >= _TROUBLE or size["leg"] < 0.55

    frame = f"a {aid.name}" if aid is not None and aid.works_as in _FRAMES else None
    if aid is not None and aid.pattern == "swing-through":
        frame = "crutches that are swung through"
    highest = min(steps[sound], _HIGHEST_FOR_FRAME if frame else math.inf)
    steepest = _STEEPEST_WITH_FRAME if frame else _STEEPEST * (1.0 - 0.55 * min(max(troubles), 1.0))
    up, down = (sound, 1 - sound) if singly else (EITHER, EITHER)
    knees = abilities["ranges"][a.KNEE, a.FLEXION]
    ankles = tuple(min(_DORSIFLEXION, abilities["ranges"][ankle, a.FLEXION, a.POSITIVE] - 0.05) for ankle in a.ANKLE)
    return Footing(up, down, highest, math.tan(math.radians(steepest)), frame, knees, ankles)


def objection(footing: Footing, feature: Feature) -> str | None:
    """Why someone on foot cannot pass, or None."""
    if feature.kind == "slope":
        steep, most = (math.degrees(math.atan(gradient)) for gradient in (feature.gradient, footing.steepest))
        return f"it slopes by {steep:.1f} degrees, and they manage {most:.1f}" if steep > most else None
    if feature.kind == "stairs" and footing.frame:
        return f"stairs cannot be taken with {footing.frame}"
    if abs(feature.rise) > footing.highest:
        way = "rises" if feature.rise > 0.0 else "drops"
        return f"it {way} by {abs(feature.rise):.2f} m, and they manage {footing.highest:.2f} m"
    return None


def room_ahead(size: Row, aid: Aid | None) -> float:
    """The metres by which an aid that goes in front makes someone stop sooner."""
    return kind_of(aid).ahead * float(size["leg"])


def off_stairs(place: Place, size: Row, aid: Aid | None, at: Point, level: float) -> str | None:
    """Why an aid cannot be taken up here, if it keeps people off stairs and there are some underfoot."""
    if aid is None or (aid.works_as not in (*_FRAMES, *CHAIRS) and aid.pattern != "swing-through"):
        return None
    room = _UNDERFOOT * float(size["leg"])
    for x, z in ((room, 0.0), (-room, 0.0), (0.0, room), (0.0, -room)):
        for feature in place.profile(at, (at[0] + x, at[1] + z), level)[0]:
            if feature.kind == "stairs":
                return f"aid '{aid.name}' cannot be taken up on the stairs '{feature.element}'."
    return None


def first_barrier(
    place: Place, route: Sequence[Point], level: float, objects: Callable[[Feature], str | None], clearance: float
) -> tuple[tuple[Point, ...], Barrier | None]:
    """Where someone at the route's first point goes: its other points, or as far as `clearance` before a barrier."""
    gone = 0.0
    for start, end in pairwise(route):
        features, level = place.profile(start, end, level)
        for feature in features:
            if why := "there is no door there" if feature.kind == "wall" else objects(feature):
                reason = "drop" if feature.kind == "step" and feature.rise < 0.0 else str(feature.kind)
                barrier = Barrier(reason, feature.element, f"'{feature.element}' cannot be passed: {why}.")
                return cut_short(route, gone + feature.distance - clearance), barrier
        gone += math.dist(start, end)
    return tuple(route[1:]), None


def no_footing(place: Place, point: Point) -> Barrier:
    """For someone who could get no further than a point, whatever edge is nearest to it."""
    edges = place.edges[place.edges["element"] != BARE] if (place.edges["element"] != BARE).any() else place.edges
    distances = np.linalg.norm(edges["middle"] - point, axis=1) - edges["half_length"]
    across = abs(((edges["middle"] - point) * edges["normal"]).sum(axis=1))
    name = place.names[edges["element"][np.maximum(distances, across).argmin()]]
    return Barrier("step", name, f"'{name}' cannot be passed: they find no footing on the way that they were given.")


def cut_short(route: Sequence[Point], distance: float) -> tuple[Point, ...]:
    """From its second point on, as far as so many metres along it."""
    kept = []
    for start, end in pairwise(route):
        length = math.dist(start, end)
        if distance <= length:
            share = max(distance, 0.0) / max(length, 1e-9)
            kept.append((start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])))
            break
        kept.append(end)
        distance -= length
    return tuple(kept)


def _highest_step(size: Row, abilities: Row, side: int) -> float:
    """That this leg can fold for and lift the body up."""
    joints = [a.KNEE[side], a.HIP[side]]
    knee, hip = abilities["ranges"][joints, a.FLEXION, a.POSITIVE]
    bend = max(min(knee, 1.35 * hip) - _SPARE_BEND, 0.0)
    folding = size["thigh"] + size["shank"] - limb_length(size["thigh"], size["shank"], bend)
    strength = abilities["strength"][joints, a.FLEXION, a.NEGATIVE].min()
    lifting = _HIGHEST_STEP * size["leg"] * min(0.1 + 1.2 * strength, 1.0)
    return float(max(min(folding, lifting), LIP * size["leg"]))
