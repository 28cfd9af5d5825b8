"""What every kind of effect offers a scene, and what it may ask of one."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np

from walkon.arrays import Floats, Row, Rows
from walkon.body.human.looks import linear
from walkon.body.model import Body
from walkon.geometry.rigid import Quat, Vec
from walkon.motion.effects import Look
from walkon.motion.take import Actor
from walkon.physics.masses import AIR, GRAVITY
from walkon.world.given import Given

TICK = 1.0 / 60.0  # seconds
AIR_KEYS = ("gravity", "wind", "drag", "square_drag", "turbulence", "eddies")


class Setting(Protocol):
    """The scene, at the end of the tick that is being worked out."""

    time: float
    ground: Rows

    def solids(self, points: Floats, margin: float) -> Rows:
        """The walls, things and limbs that may be near."""

    def point(self, given: Given) -> Vec:
        """The place of a thing or a person that is named, or a point."""

    def body(self, given: Given) -> Body:
        """Of a person who is named."""

    def joint(self, person: str, joint: int) -> tuple[Vec, Quat]: ...


class System:
    """`origin` is where it began, and its states are measured from there."""

    look: Look
    origin: Vec = (0.0, 0.0, 0.0)
    framed = True
    wearer: str | None = None  # who holds their arms a little clear of it

    def advance(self, setting: Setting) -> None:
        """By one tick."""

    def points(self) -> Floats:
        """Its masses in the world, (points, 3)."""
        return np.zeros((0, 3))

    def state(self, since: float) -> Floats:
        """For drawing, some seconds after its last tick."""
        return np.zeros((0, 3))

    def measures(self) -> dict[str, float]:
        return {}

    def dress(self, actor: Actor, states: Floats) -> Actor:
        """For one that changes a person's own skin."""
        return actor


def over(given: Given, preset: dict[str, object], keys: Iterable[str]) -> Given:
    """What a user gave, checked for its keys, on top of a preset."""
    given.mapping(("id", "kind", *keys))
    return Given(preset | {key: value for key, value in given.value.items() if value is not None}, given.keys)


def vector(given: Given, most: float = 1000.0) -> Vec:
    x, y, z = (each.number(-most, most) for each in given.items(3, 3, "[x, y, z]"))
    return x, y, z


def span(given: Given, low: float, high: float) -> tuple[float, float]:
    """One number stands for both."""
    ends = given.items(2, 2, "a number, or two") if given.is_list else [given, given]
    return ends[0].number(low, high), ends[1].number(low, high)


def color(given: Given) -> Floats:
    text = str(given.value)
    if len(text) != 7 or text[0] != "#" or text[1:].lower().strip("0123456789abcdef"):
        raise given.error(f'it is {text[:40]}, and must be a colour in quotes, such as "#b03030"')
    return linear(text)


def read_air(given: Given) -> Row:
    air = np.zeros(1, AIR)[0]
    air["gravity"], air["wind"] = (
        given.get("gravity", GRAVITY).number(-100, 100),
        vector(given.get("wind", (0, 0, 0)), 50),
    )
    for key, most in (("drag", 30), ("square_drag", 1), ("turbulence", 20)):
        air[key] = given.get(key, 0).number(0, most)
    air["eddies"] = given.get("eddies", 0.5).number(0.005, 100)
    return air
