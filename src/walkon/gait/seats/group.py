"""Everybody who is on a seat, or on the way to or from one."""

from collections.abc import Iterator

import numpy as np

from walkon.arrays import Floats
from walkon.gait.group import Walkers
from walkon.gait.seats import posing
from walkon.gait.seats.spells import STOOL
from walkon.geometry.easing import ease
from walkon.geometry.rigid import about_y
from walkon.motion.take import Placed
from walkon.world.furniture import stool

_APPEARING_SECONDS = 0.4


class Seats:
    def __init__(self, walkers: Walkers) -> None:
        self._walkers, self._now = walkers, 0.0

    def is_taken(self, seat: int, person: int, now: float) -> bool:
        """By anybody else, who may still be on their way to it."""
        spells = self._walkers.spells.rows
        held = (spells["seat"] == seat) & (spells["rises_at"] > now)
        return bool(np.delete(held, person, axis=0).any())

    def carry(self, now: float) -> None:
        """Adjust the base postures, before gaze and gestures."""
        group, self._now = self._walkers, now
        if len(group.sitters):
            tables = group.states.rows, group.feet.rows, group.sizes.rows, group.abilities.rows, group.postures.rows
            posing.lower_bodies(group.sitters, group.spells.rows, *tables, now)

    def support(self, now: float, offsets: Floats, roots: Floats, rotations: Floats) -> None:
        """The stepper has posed the legs as they were to be."""

    def grip(self, now: float) -> None:
        group = self._walkers
        if len(group.sitters):
            tables = group.sizes.rows, group.abilities.rows, group.postures.rows
            posing.rest_hands(group.sitters, group.spells.rows, *tables, now)

    def placed(self) -> Iterator[Placed]:
        """The stools in the frame that was posed last."""
        spells, now = self._walkers.spells.rows, self._now
        for person, slot in np.argwhere(spells["seat"] == STOOL).tolist() if len(self._walkers.sitters) else ():
            spell = spells[person, slot]
            first, last = float(spell["sits_at"]), float(spell["rises_at"] + spell["rise_seconds"])
            scale = ease(now - first, 0.0, _APPEARING_SECONDS) * ease(last - now, 0.0, _APPEARING_SECONDS)
            if scale > 0.0:
                x, y, z, heading = spell["place"].tolist()
                yield Placed(person, "stool", stool(float(spell["height"])), (x, y, z), about_y(heading), scale)
