"""What the file of a fuzzy cognitive map may hold."""

import math
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from walkon.arguments import choice
from walkon.documents import Number, OneOrMore, Section, Text, Whole, between
from walkon.mind.dynamics import ACTIVATIONS
from walkon.text import read_number

MOST_CONCEPTS, MOST_LINKS, STRONGEST = 200, 5000, 100.0
KINDS = ("perceptive", "affordance", "internal", "motor")


def _corners(given: Any) -> tuple[float, ...]:
    """{above: [a, b]}, {below: [c, d]}, or both."""
    if not isinstance(given, dict) or not given or not given.keys() <= {"above", "below"}:
        raise ValueError("a condition is {above: [from, to]}, {below: [from, to]}, or both")
    corners: list[float] = []
    for key, end in (("above", -math.inf), ("below", math.inf)):
        if not isinstance(pair := given.get(key, [None, None]), list) or len(pair) != 2:
            raise ValueError(f"{key} takes the two values between which the condition's truth changes")
        corners += [end if key not in given else read_number(str(each)) for each in pair]
    if corners != sorted(corners):
        raise ValueError("a condition's values must rise, from those of above to those of below")
    return tuple(corners)


_Weight = Annotated[Number, between(-STRONGEST, STRONGEST)]


class ConceptEntry(Section):
    id: Text
    kind: Annotated[Text, AfterValidator(lambda kind: choice("kind", kind, KINDS))] = "internal"
    sensor: Text | None = None
    when: Annotated[tuple[dict[str, Annotated[tuple[float, ...], BeforeValidator(_corners)]], ...], OneOrMore] = ()
    bias: _Weight = 0.0
    says: Text | None = None


class LinkEntry(Section):
    start: Annotated[tuple[Text, ...], OneOrMore] = Field(alias="from")
    to: Annotated[tuple[Text, ...], OneOrMore]
    weight: _Weight
    bounds: tuple[_Weight, _Weight] | None = None


class MapFile(Section):
    walkon: Whole
    activation: Annotated[Text, AfterValidator(lambda kind: choice("activation", kind, ACTIVATIONS))] = "continuous"
    gain: _Weight = 5.0
    concepts: tuple[ConceptEntry, ...]
    links: tuple[LinkEntry, ...] = ()
    effectors: dict[str, dict[str, Number]] = Field(default_factory=dict)
