"""Check what a caller hands to a scene, once, where it enters."""

from numbers import Integral, Real
from typing import Any

from walkon.behavior.acts.targets import FURTHEST
from walkon.errors import InputError
from walkon.geometry.rigid import Vec

LONGEST_ID = 100
LONGEST_SECONDS = 86_400.0


def number(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{name} is {value!r}; it must be a number from {low:g} to {high:g}.")
    return float(value)


def whole_number(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} is {value!r}; it must be a whole number.")
    return int(value)


def point(name: str, value: Any) -> Vec:
    """[x, y, z], or [x, z] on the floor."""
    if isinstance(value, str | bytes) or not hasattr(value, "__len__") or len(value) not in (2, 3):
        raise InputError(f"{name} is {value!r}; it must be [x, y, z], or [x, z] on the floor.")
    x, *middle, z = (number(f"a coordinate of {name}", part, -FURTHEST, FURTHEST) for part in value)
    return x, middle[0] if middle else 0.0, z


def identifier(value: object) -> str:
    if (
        not isinstance(value, str)
        or not 0 < len(value) <= LONGEST_ID
        or value != value.strip()
        or not value.isprintable()
    ):
        raise InputError(f"an id is printable text of 1 to {LONGEST_ID} characters, not {value!r}.")
    return value
