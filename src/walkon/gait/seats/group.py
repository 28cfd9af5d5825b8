"""Everybody who is on a seat, or on the way to or from one."""

from collections.abc import Iterator

import numpy as np

from walkon.arrays import Floats
from walkon.gait.group import Walkers
from walkon.gait.seats import posing
from walkon.gait.seats.fitting import Unfit, fit_spell
from walkon.gait.seats.spells import STOOL, current, depth
from walkon.gait.walker import Walker
from walkon.geometry.easing import ease
from walkon.geometry.rigid import about_y
from walkon.motion.take import Placed
from walkon.world.furniture import stool

_APPEARING_SECONDS = 0.4
_WORTH_MOVING = 0.005  # metres
_ON_HEEL = 0.03  # leg lengths by which a foot that rolls onto its heel brings the ankle back


class Seats:
    def __init__(self, walkers: Walkers) -> None:
        self._walkers, self._now = walkers, 0.0

    def is_taken(self, seat: int, person: int, now: float) -> bool:
        """By anybody else, who may still be on their way to it."""
        spells = self._walkers.spells.rows
        held = (spells["seat"] == seat) & (spells["rises_at"] > now)
        return bool(np.delete(held, person, axis=0).any())

    def refit(self, person: int, now: float) -> None:
        """After a change of condition. A knee that now bends less has its foot put out, or else they get up."""
        walker = Walker(self._walkers, person)
        spell = current(walker.spells, now)
        if spell is None or depth(spell, now) < 1.0:
            return
        try:
            fitted, _ = fit_spell(walker.size, walker.condition, float(spell["height"]))
        except Unfit:
            walker.stop(now)
            return
        needed = fitted["back"] + fitted["forward"] - spell["back"]
        if (needed > spell["forward"] + _WORTH_MOVING).any():
            spell["forward_before"], spell["refitted"] = spell["forward"], now
            further = needed + _ON_HEEL * walker.size["leg"]
            spell["forward"] = np.where(needed > spell["forward"] + _WORTH_MOVING, further, spell["forward"])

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
