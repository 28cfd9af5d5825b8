"""What a mind asks of its body, one at a time."""

from dataclasses import dataclass
from typing import Literal

from walkon.geometry.rigid import Vec
from walkon.world.travel import Leg


@dataclass(frozen=True, slots=True)
class Intent:
    does: Literal["go", "look-round", "wait", "sit", "rest", "ask", "read", "open", "press", "pick-up", "give"]
    target: str | None = None  # the id of a thing, a part of the place or a person
    at: Vec | None = None
    seconds: float = 0.0
    legs: tuple[Leg, ...] = ()  # of a walk, as they expect it
