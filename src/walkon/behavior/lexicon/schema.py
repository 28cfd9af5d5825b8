"""What a lexicon's file may hold."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from walkon.arguments import choice
from walkon.behavior.lexicon.entries import ANCHORS, KINDS, POSED_PARTS
from walkon.documents import Number, Section, Text, Whole, between, counted, one_of
from walkon.geometry.rigid import Vec, length, unit

MOST_KEYS, MOST_REPETITIONS, MOST_ENTRIES = 8, 8, 1000
_DIRECTIONS = {"out": (0, 1), "in": (0, -1), "up": (1, 1), "down": (1, -1), "forward": (2, 1), "back": (2, -1)}


def _direction(text: object) -> Vec:
    """The sum of its words, so that "up up forward" is mostly up."""
    if not isinstance(text, str):
        raise ValueError(f"it must be words from {', '.join(_DIRECTIONS)}")
    total = [0.0, 0.0, 0.0]
    for word in re.split(r"[\s-]+", text.strip()):
        axis, sign = _DIRECTIONS[choice("a direction", word, _DIRECTIONS)]
        total[axis] += sign
    vector = total[0], total[1], total[2]
    if length(vector) == 0.0:
        raise ValueError("its words cancel one another")
    return unit(vector)


def _named(entries: Any) -> Any:
    if entries is not None and not isinstance(entries, dict):
        raise ValueError("it must be a mapping from names to their entries")
    return entries or {}


_Share = Annotated[Number, between(0, 1)]
_Signed = Annotated[Number, between(-1, 1)]
_Offset = Annotated[tuple[Annotated[Number, between(-2, 2)], ...], counted(3, 3, "numbers")]
_Degrees = Annotated[Number, between(-45, 45)]
_Turn = Annotated[tuple[_Degrees, ...], counted(3, 3, "angles")]
_Direction = Annotated[Vec, BeforeValidator(_direction)]
_Words = Annotated[tuple[Text, ...], counted(0, 100, "words")]


class HandSection(Section):
    index: _Share = 0.0
    middle: _Share = 0.0
    ring: _Share = 0.0
    little: _Share = 0.0
    thumb: _Signed = 0.0
    spread: _Share = 0.0
    knuckles: _Share = 0.0
    thumb_opposed: _Signed = 0.0
    thumb_out: _Signed = 0.0


class KeySection(Section):
    anchor: Annotated[Text, one_of(ANCHORS)] | None = None
    at: _Offset | None = None
    move: _Offset | None = None
    by: Annotated[Text, one_of(("wrist", "palm", "fingertip"))] | None = None
    palm: _Direction | None = None
    fingers: _Direction | None = None
    hand: Text | None = None
    elbow: Annotated[Number, between(-60, 120)] | None = None
    shoulder: Annotated[tuple[_Degrees, ...], counted(2, 2, "angles")] | None = None
    trunk: _Turn | None = None
    head: _Turn | None = None
    seconds: Annotated[Number, between(0.05, 5)] | None = None


_Keys = Annotated[tuple[KeySection, ...], counted(1, MOST_KEYS, "keys")]


class NamedSection(Section):
    also: _Words = ()
    words: _Words = ()


class GestureSection(NamedSection):
    kind: Annotated[Text, one_of(KINDS)] = "emblem"
    hands: Annotated[Text, one_of(("one", "both", "left", "right"))] = "one"
    with_other_hand: Text = ""
    keys: _Keys
    other: _Keys = ()
    stroke: Annotated[Whole, between(1, MOST_KEYS)] | None = None
    repetition: Annotated[Whole, between(1, MOST_REPETITIONS)] = 1
    hold: Annotated[Number, between(0, 60)] = 0.25


class PoseSection(NamedSection):
    part: Annotated[Text, one_of(POSED_PARTS)] = "arms"
    key: KeySection | None = None
    other: KeySection | None = None
    seated: KeySection | None = None


_Entries = BeforeValidator(_named), counted(0, MOST_ENTRIES, "entries")


class LexiconSection(Section):
    walkon: Whole
    hand_shapes: Annotated[dict[str, HandSection], *_Entries] = Field(default_factory=dict)
    gestures: Annotated[dict[str, GestureSection], *_Entries] = Field(default_factory=dict)
    poses: Annotated[dict[str, PoseSection], *_Entries] = Field(default_factory=dict)
