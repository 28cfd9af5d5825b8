"""The handle on a thing in a scene."""

import math
from collections.abc import Mapping, Sequence

from walkon import arguments
from walkon.behavior.stage import Stage
from walkon.geometry.rigid import Vec
from walkon.scene.aspects import Aspects


class Thing:
    """Made by `Scene.add_thing`. Setting `at` or `facing` moves it at once, out of any hand."""

    def __init__(self, stage: Stage, name: str, aspects: Mapping[str, Aspects]) -> None:
        self._stage, self._id, self._aspects = stage, name, aspects

    @property
    def id(self) -> str:
        return self._id

    @property
    def at(self) -> tuple[float, float, float]:
        """Where it is now: the middle of its base, if it has a shape."""
        return self._stage.things[self._id]

    @at.setter
    def at(self, at: Sequence[float]) -> None:
        things = self._stage.things
        things.move(self._id, standing_point(self._stage, at, self._id in things.shapes, self._id))

    @property
    def facing(self) -> float:
        """Degrees anticlockwise from +Z, from -180 to 180."""
        return math.degrees(self._stage.things.heading(self._id))

    @facing.setter
    def facing(self, degrees: float) -> None:
        self._stage.things.move(self._id, self.at, heading_of(degrees))

    @property
    def holder(self) -> str | None:
        """The id of the person who has it in their hand."""
        hand = self._stage.things.holder(self._id)
        return list(self._stage.people)[hand[0]] if hand else None

    @property
    def semantic(self) -> dict[str, str]:
        """What those who sense it learn, such as its `kind` and `state`. Change it in place."""
        return self._aspects[self._id].semantic

    @property
    def access(self) -> dict[str, tuple[str, ...]]:
        """The functions of each access point. One with no id is under ""."""
        return {point.id: point.functions for point in self._aspects[self._id].access}

    def __repr__(self) -> str:
        return f"<Thing {self._id!r}>"


def standing_point(stage: Stage, at: Sequence[float], shaped: bool, name: str = "") -> Vec:
    """[x, z] is on the floor; or for a thing with a shape, on a table or a box that is there."""
    x, y, z = arguments.point("at", at)
    if len(at) == 2:
        y = stage.things.surface_at(x, z, apart_from=name) if shaped else stage.walkers.place.height_at(x, z)
    return x, y, z


def heading_of(degrees: object) -> float:
    return math.radians(arguments.number("facing", degrees, -3600, 3600))
