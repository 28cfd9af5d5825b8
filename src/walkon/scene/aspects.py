"""What can be known of a thing and done with it, besides its place and shape: REVE's semantic and access aspects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from walkon import arguments
from walkon.errors import InputError, suggest
from walkon.geometry.rigid import Vec
from walkon.text import read_number
from walkon.world.shapes import Shape

OFFERED = ("press", "open", "pick-up", "sit")
MOST_FACTS, MOST_POINTS, LONGEST_FACT = 50, 20, 200
_KEYS = ("id", "functions", "offset", "operates")
_FURTHEST = 20.0  # metres from the thing


@dataclass(frozen=True, slots=True)
class AccessPoint:
    """Where an effector meets a thing, and the functions that it can use there."""

    id: str
    functions: tuple[str, ...]
    offset: Vec | None = None  # from the thing's `at`, along its own axes; None for the thing itself
    operates: str | None = None  # the id of what a press opens


@dataclass(frozen=True, slots=True)
class Aspects:
    semantic: dict[str, str] = field(default_factory=dict)  # functions change it
    access: tuple[AccessPoint, ...] = ()


def read_aspects(shape: Shape | None, semantic: object = None, access: object = None) -> Aspects:
    """With no `access`, a thing offers what its shape allows. A bare point may stand for a button, too."""
    if access is None:
        access = ("press", "pick-up") if shape is None else ("pick-up",) * shape.portable
    points = _points(access)
    functions = {function for point in points for function in point.functions}
    if shape and not shape.portable and "pick-up" in functions:
        raise InputError(f"access offers pick-up, but this {shape.kind} is too large for one hand.")
    facts = {"kind": shape.kind} if shape else {}
    return Aspects(facts | ({"state": "closed"} if "open" in functions else {}) | _facts(semantic), points)


def _facts(given: object) -> dict[str, str]:
    if given is None:
        return {}
    if not isinstance(given, Mapping) or len(given) > MOST_FACTS:
        raise InputError(f"semantic is a mapping of up to {MOST_FACTS} facts, such as {{kind: bell, colour: red}}.")
    facts = {}
    for key, value in given.items():
        fact = f"{key}{value}"
        if not isinstance(value, str | Real) or len(fact) > LONGEST_FACT or not fact.isprintable():
            cause = f"must be a number or a line of text, of up to {LONGEST_FACT} characters with its key"
            raise InputError(f"semantic '{str(key)[:40]}' {cause}.")
        facts[str(key).lower()] = str(value).strip()
    return facts


def _points(given: object) -> tuple[AccessPoint, ...]:
    entries = _listed(given)
    if len(entries) > MOST_POINTS:
        raise InputError(f"access has more than the limit of {MOST_POINTS} entries.")
    own = [each for each in entries if not isinstance(each, Mapping | AccessPoint)]
    points = [AccessPoint("", _functions(own))] if own else []
    points += (each if isinstance(each, AccessPoint) else _point(each) for each in entries if each not in own)
    if len({point.id for point in points}) < len(points):
        raise InputError("access has several points, so each needs an id of its own.")
    return tuple(points)


def _point(entry: Mapping[str, Any]) -> AccessPoint:
    if unknown := [str(key) for key in entry if key not in _KEYS]:
        raise InputError(f"access has no key '{unknown[0][:40]}'. {suggest(unknown[0], _KEYS)}")
    functions, operates = _functions(_listed(entry.get("functions", ()))), entry.get("operates")
    if not functions:
        raise InputError(f"access has a point with no functions. Choose from: {', '.join(OFFERED)}.")
    if operates is not None and "press" not in functions:
        raise InputError("access has 'operates', which is what a press opens, on a point that offers no press.")
    name = arguments.identifier(entry["id"]) if "id" in entry else ""
    offset = None if entry.get("offset") is None else _offset(entry["offset"])
    return AccessPoint(name, functions, offset, None if operates is None else arguments.identifier(operates))


def _offset(given: object) -> Vec:
    if len(parts := _listed(given)) != 3:
        raise InputError("access has an offset that is not [x, y, z].")
    numbers = (read_number(part) if isinstance(part, str) else part for part in parts)
    x, y, z = (arguments.number("access offset", number, -_FURTHEST, _FURTHEST) for number in numbers)
    return x, y, z


def _functions(given: Sequence[object]) -> tuple[str, ...]:
    names = ["-".join(str(each).lower().replace("_", " ").split()) for each in given]
    if unknown := [name for name in names if name not in OFFERED]:
        raise InputError(f"access offers '{unknown[0][:40]}', which is not a function. {suggest(unknown[0], OFFERED)}")
    return tuple(dict.fromkeys(names))


def _listed(given: object) -> Sequence[Any]:
    return given if isinstance(given, list | tuple) else [given]
