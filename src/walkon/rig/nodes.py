"""What a rig is made of."""

import math
from dataclasses import dataclass, field
from typing import TypeAlias

from walkon.arguments import number
from walkon.arrays import Floats
from walkon.errors import InputError, suggest
from walkon.rig.curves import LARGEST, Key
from walkon.rig.expressions import Expression

MOVES, TURNS = ("tx", "ty", "tz"), ("rx", "ry", "rz")
CHANNELS = (*MOVES, *TURNS, "scale", "visible")
KINDS = ("null", "joint", "control")
SHAPES = ("ring", "box", "ball", "diamond")
TYPES = ("float", "int", "bool", "enum", "vector", "string")
CONSTRAINTS = ("position", "orientation", "parent", "aim", "scale")

Vector: TypeAlias = tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class Attribute:
    type: str = "float"
    default: float = 0.0
    limits: tuple[float, float] = (-math.inf, math.inf)
    options: tuple[str, ...] = ()  # of an enum
    text: str = ""  # of a string, which is a note and drives nothing

    @property
    def whole(self) -> bool:
        return self.type != "float"

    def read(self, plug: str, value: object) -> float:
        """A value that a user gives, which must be within the limits."""
        if self.type == "string":
            raise InputError(f"{plug} is a string, which is part of the rig and not of a pose.")
        if isinstance(value, str) and self.type in ("enum", "bool"):
            words = self.options or ("false", "true")
            if value.lower() not in words:
                raise InputError(f"{plug} has no option '{value}'. {suggest(value, words)}")
            return float(words.index(value.lower()))
        low, high = max(self.limits[0], -LARGEST), min(self.limits[1], LARGEST)
        result = number(plug, float(value) if isinstance(value, bool) else value, low, high)
        if self.whole and not result.is_integer():
            raise InputError(f"{plug} is {value!r}; it must be a whole number.")
        return result


@dataclass(frozen=True, slots=True)
class Constraint:
    kind: str
    targets: dict[str, Expression]  # each with its weight
    keep_offset: bool = True
    axis: Vector = (0.0, 0.0, 1.0)  # of an aim that keeps no offset
    up: str | None = None  # the node whose twist an aim takes


@dataclass(frozen=True, slots=True)
class Limb:
    """Two bones that reach for a handle, in the plane of a pole."""

    top: str
    middle: str
    end: str
    handle: str
    pole: str
    backward: str | None = None  # a plug that bends the hinge past straight, away from the pole
    twist: Expression | None = None  # degrees by which the plane is turned from the pole


@dataclass(frozen=True, slots=True)
class Driver:
    """A connection is an expression of one plug, and driven keys are a curve applied to that."""

    expression: Expression
    keys: tuple[Key, ...] = ()


@dataclass(slots=True, eq=False)
class Node:
    """Its place and orient are those at rest, in the world. Its channels move it from there, along its own axes."""

    parent: str | None
    kind: str
    at: Floats  # (3,)
    orient: Floats  # (4,)
    order: str  # of its rotations, outermost first
    shape: str
    size: float
    free: tuple[str, ...]  # the channels that an animator may set
    attributes: dict[str, Attribute]
    constraints: list[Constraint] = field(default_factory=list)


def channels() -> dict[str, Attribute]:
    own = {"scale": Attribute(default=1.0), "visible": Attribute("bool", 1.0, (0.0, 1.0))}
    return {name: own.get(name, Attribute()) for name in CHANNELS}
