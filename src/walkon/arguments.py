"""Check what a caller hands to walkon, once, where it enters."""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

from walkon.errors import InputError, suggest
from walkon.text import read_number

FURTHEST = 100_000.0  # metres from the origin; single precision in the written files is coarser than 1 cm beyond
LONGEST_ID = 100
LONGEST_SECONDS = 86_400.0


def number(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{name} is {value!r}; it must be a number from {low:g} to {high:g}.")
    return float(value)


def written_number(name: str, value: object, low: float, high: float) -> float:
    """It may still be text, as from a file."""
    return number(name, read_number(value) if isinstance(value, str) else value, low, high)


def whole_number(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} is {value!r}; it must be a whole number.")
    return int(value)


def point(name: str, value: Any) -> tuple[float, float, float]:
    """[x, y, z], or [x, z] on the floor."""
    if isinstance(value, str | bytes) or not hasattr(value, "__len__") or len(value) not in (2, 3):
        raise InputError(f"{name} is {value!r}; it must be [x, y, z], or [x, z] on the floor.")
    x, *middle, z = (number(f"a coordinate of {name}", part, -FURTHEST, FURTHEST) for part in value)
    return x, middle[0] if middle else 0.0, z


def choice(name: str, value: object, among: Iterable[str]) -> str:
    """In any letter case, and with a space, - or _ between its words."""
    choices = {_plain(each): each for each in among}
    if (word := _plain(str(value))) not in choices:
        hint = suggest(word[:60], choices.values())
        raise InputError(f"{name} is '{str(value)[:60]}', which is not one that walkon knows here. {hint}")
    return choices[word]


def _plain(word: str) -> str:
    return word.strip().casefold().replace("_", "-").replace(" ", "-")


def identifier(value: object) -> str:
    if (
        not isinstance(value, str)
        or not 0 < len(value) <= LONGEST_ID
        or value != value.strip()
        or not value.isprintable()
    ):
        raise InputError(f"an id is printable text of 1 to {LONGEST_ID} characters, not {value!r}.")
    return value
