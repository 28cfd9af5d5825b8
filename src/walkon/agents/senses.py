"""An agent's sensor, which sees from the sellion, and where its effectors are."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from walkon.body import hanim
from walkon.body.sites import BEFORE_THE_EYES
from walkon.geometry.rigid import Quat, Vec, add, inverse, rotate, scale, sub
from walkon.motion.joints import joint_in_world
from walkon.scene.items import aspects_of, people_of
from walkon.scene.scene import Scene
from walkon.world.ground import OVERHEAD
from walkon.world.place import Place

RANGE, MOST_PERCEPTS = 30.0, 50  # metres; and the nearest so many
_ASIDE, _UP, _DOWN = 90.0, 50.0, 75.0  # degrees from where the head points
_CLEAR = 0.15  # metres; a switch is not hidden by its own wall, nor a seat by its floor
_GROUND_EVERY = 0.25  # metres along a line of sight


@dataclass(frozen=True, slots=True)
class Percept:
    """Something seen, with its physical, semantic and access aspects."""

    id: str
    at: Vec
    distance: float  # from the sellion
    bearing: float  # degrees to the left of where the head points
    size: Vec | None
    holder: str | None
    semantic: dict[str, str]
    access: dict[str, tuple[str, ...]]  # the functions of each point

    def __str__(self) -> str:
        side = "left" if self.bearing > 0 else "right"
        way = "ahead" if abs(self.bearing) < 5 else f"{abs(self.bearing):.0f} degrees {side}"
        parts = [f"{self.id}: {self.distance:.1f} m, {way}, at {spelt(self.at)}"]
        parts += [f"held by {self.holder}"] * bool(self.holder)
        parts += [", ".join(f"{key} {value}" for key, value in self.semantic.items())] * bool(self.semantic)
        parts += (f"{point} offers {', '.join(functions)}".strip() for point, functions in self.access.items())
        return "; ".join(parts)


def spelt(point: Vec) -> str:
    return ",".join(f"{round(part, 2) + 0.0:g}" for part in point)


class Sensor:
    """As the person is posed at this moment."""

    def __init__(self, scene: Scene, person: str) -> None:
        self._scene, self._stage, self._person = scene, scene._stage, person
        self._pose = self._stage.posed()
        self.sellion, self._head = self._sellion_of(person)

    def oneself(self) -> dict[str, Any]:
        handle, row = self._scene._people[self._person], self._stage.people[self._person]
        held = self._stage.things.in_hands(row)
        hands = {
            name: {"at": self._fingertip(row, side), "holds": held.get(side)}
            for name, side in (("left", hanim.LEFT), ("right", hanim.RIGHT))
        }
        return {"id": self._person, "at": handle.at, "facing": handle.facing, "sellion": self.sellion, **hands}

    def percepts(self) -> list[Percept]:
        """The nearest first."""
        things, aspects, people = self._stage.things, aspects_of(self._scene), self._scene._people
        # A door or a seat is named by the ground below it, and is seen where it stands up from that.
        points = {name: things.middle(name) for name in aspects}
        for name in points.keys() & things.fixed:
            points[name] = add(points[name], (0.0, 0.5 * (aspects[name].semantic.get("kind") != "button"), 0.0))
        points |= {name: self._sellion_of(name)[0] for name in people_of(self._scene) if name != self._person}
        found: list[Percept] = []
        for distance, name in sorted((math.dist(point, self.sellion), name) for name, point in points.items()):
            if distance > RANGE or len(found) == MOST_PERCEPTS:
                break
            x, y, z = rotate(inverse(self._head), sub(points[name], self.sellion))
            bearing, above = math.degrees(math.atan2(x, z)), math.degrees(math.atan2(y, math.hypot(x, z)))
            if abs(bearing) > _ASIDE or not -_DOWN <= above <= _UP:
                continue
            if _hidden(self._stage.walkers.place, self.sellion, points[name]):
                continue
            if name in people:
                found.append(Percept(name, people[name].at, distance, bearing, None, None, self._facts(name), {}))
                continue
            shape, hand, own = things.shapes.get(name), things.holder(name), aspects[name]
            physical = shape.size if shape else None, list(people)[hand[0]] if hand else None
            access = {point.id: point.functions for point in own.access}
            found.append(Percept(name, things[name], distance, bearing, *physical, dict(own.semantic), access))
        return found

    def _facts(self, person: str) -> dict[str, str]:
        aid = self._stage.walkers.conditions[self._stage.people[person]].fitted[0]
        return {"kind": "person", **({"aid": aid.name} if aid else {})}

    def _joint(self, row: int, joint: int) -> tuple[Vec, Quat]:
        return joint_in_world(self._pose.offsets, self._pose.roots, self._pose.rotations, row, joint)

    def _sellion_of(self, person: str) -> tuple[Vec, Quat]:
        row = self._stage.people[person]
        (skull, head), (x, y, z) = self._joint(row, hanim.SKULL), self._pose.offsets[row, list(hanim.EYE)].mean(axis=0)
        ahead = BEFORE_THE_EYES * float(self._stage.mover(row).size["leg"])
        return add(skull, rotate(head, (float(x), float(y), float(z) + ahead))), head

    def _fingertip(self, row: int, side: int) -> Vec:
        """No joint marks it. With its pulp, the index finger's last bone is about as long as the one before."""
        last = hanim.THUMB[side] + 5
        at, turn = self._joint(row, last)
        return add(at, rotate(turn, tuple(self._pose.offsets[row, last].tolist())))


def _hidden(place: Place, eye: Vec, point: Vec) -> bool:
    """By a wall or another obstacle, or by the ground or a storey's floor."""
    way, across = sub(point, eye), math.dist(eye[::2], point[::2])
    for wall, metres in place.walls.met(eye[::2], point[::2]) if place.walls and across > _CLEAR else ():
        height = eye[1] + way[1] * metres / across - wall.level
        if wall.kind != "railing" and metres < across - _CLEAR and 0.0 < height < wall.height:
            return True
    if not len(place.ground):
        return False
    way = add(way, (0.0, _CLEAR, 0.0))
    shares = np.linspace(0.0, 1.0, 2 + int(across / _GROUND_EVERY)).tolist()
    for first, second in pairwise(add(eye, scale(way, share)) for share in shares):
        low, high = sorted((first[1], second[1]))
        if low < place.height_met(second[0], second[2], high - OVERHEAD) <= high:
            return True
    return False
