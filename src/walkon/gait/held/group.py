"""Everybody's canes, crutches, frames, rollators and braces."""

import math
from collections.abc import Callable, Iterator
from copy import copy
from functools import cache
from pkgutil import resolve_name

import numpy as np

from walkon.arrays import Bools, Floats, Row, Rows
from walkon.body.aids import Aid
from walkon.body.equipment import KINDS
from walkon.gait.cycles import STANDING
from walkon.gait.group import Walkers
from walkon.gait.held import models, planning, posing
from walkon.gait.held import rows as r
from walkon.gait.held.fitting import fit
from walkon.motion.take import Placed
from walkon.tables import Table

_STILL_FITS = 0.015  # metres; an aid that is further from its height after a change of posture is exchanged


class HeldAids:
    def __init__(self, walkers: Walkers) -> None:
        self._walkers, self._holdings = walkers, Table(r.HOLDING)
        self._aids: dict[int, Aid] = {}
        self._next_gone = math.inf  # when the next aid that is being put away has gone

    def equip(self, person: int, aid: Aid | None, abilities: Row, now: float, at_once: bool) -> str | None:
        """Take up an aid of this family, or put it away. Also called when abilities change. May return a warning."""
        walkers, had = self._walkers, self._aids.pop(person, None)
        if aid is None and had is None:
            return None
        walkers.advance(now, person)
        new = np.zeros(1, r.HOLDING)[0]
        if aid:
            state, self._aids[person] = walkers.states.rows[person], aid
            gait = state["changes"][0] if state["changes_left"] else state["gait"]
            fit(new, aid, walkers.sizes.rows[person], abilities, walkers.cycles[gait + STANDING])
        if had:
            old = self._current(person)
            if aid == had and abs(new["height"] - old["height"]) < _STILL_FITS * old["scale"]:
                old["moves_with"] = new["moves_with"]
                return None
            # One that was still being taken up goes back from where it had got to.
            risen = min(now - old["since"], r.CHANGE_SECONDS)
            old["until"] = -math.inf if at_once else now + risen - r.CHANGE_SECONDS
            self._next_gone = min(self._next_gone, old["until"] + r.CHANGE_SECONDS)
        if aid:
            since = now + (1.0 - r.HANDS_SHARE) * r.CHANGE_SECONDS if had else now  # The hands wait for the old to go.
            since = max(since, float(state["began"]) - r.CHANGE_SECONDS)  # They may still be rising from a chair.
            new["person"], new["since"], new["until"] = person, -math.inf if at_once else since, math.inf
            self._holdings.append()
            self._holdings.rows[-1], walkers.follower = new, self
            self.follow()
        return None

    def hands_in_use(self, person: int, moving: bool) -> tuple[int, ...]:
        """Someone who stands with both hands on an aid can spare either."""
        aid = self._aids.get(person)
        if aid is None or aid.works_as == "ankle-brace":
            return ()
        hands = tuple(np.flatnonzero(self._current(person)["sides"]).tolist())
        return hands if moving or len(hands) == 1 else ()

    def safe_until(self, first: int, end: int) -> float:
        return planning.safe_until(self._holdings.rows, self._walkers.states.rows, first, end)

    def follow(self) -> None:
        """Plan for the steps that have just begun."""
        walkers, holdings = self._walkers, self._holdings.rows
        foreseen = np.zeros(len(walkers.states), bool)
        if planning.find_unplanned(holdings, walkers.states.rows, foreseen):
            ahead = _one_step_on(walkers, foreseen) if foreseen.any() else walkers
            steps = walkers.states.rows, walkers.feet.rows, ahead.states.rows, ahead.feet.rows
            planning.plan_steps(holdings, *steps, walkers.sizes.rows, walkers.cycles, walkers.ground)

    def lift_by(self, person: int, metres: float) -> None:
        rows = self._holdings.rows
        for row in np.flatnonzero(rows["person"] == person):
            rows["rests"][row, ..., r.Y] += metres
            rows["track"][row, :, r.Y] += metres

    def real_strikes(self, strikes: Rows) -> Rows:
        """Without those of legs that are held up."""
        raised = self._holdings.rows[self._holdings.rows["raised_leg"] >= 0][:, None]
        unreal = (raised["person"] == strikes["person"]) & (raised["raised_leg"] == strikes["side"])
        unreal &= (raised["since"] < strikes["time"]) & (strikes["time"] < raised["until"] + r.CHANGE_SECONDS)
        return strikes[~unreal.any(axis=0)]

    def advance(self, now: float) -> None:
        """After the stepper has."""
        if now >= self._next_gone:
            holdings = self._holdings
            holdings.keep(holdings.rows[holdings.rows["until"] + r.CHANGE_SECONDS > now])
            self._next_gone = holdings.rows["until"].min(initial=math.inf) + r.CHANGE_SECONDS

    def carry(self, now: float) -> None:
        """Adjust the base postures, before gaze and gestures."""
        if len(self._holdings):
            group = self._walkers
            tables = group.states.rows, group.sizes.rows, group.abilities.rows, group.cycles, group.postures.rows
            posing.carry_aids(self._holdings.rows, *tables, now)

    def support(self, now: float, offsets: Floats, roots: Floats, rotations: Floats) -> None:
        """Adjust the root and legs once the stepper has posed them, before the spine is."""
        if len(self._holdings):
            group = self._walkers
            tables = group.states.rows, group.feet.rows, group.sizes.rows, group.abilities.rows, group.cycles
            posing.lean_on_aids(self._holdings.rows, *tables, group.postures.rows, offsets, roots, rotations, now)

    def grip(self, now: float) -> None:
        """Put hands on grips, once the spine is posed and the arms hang, before gestures blend over them."""
        if len(self._holdings):
            group = self._walkers
            posing.grip_aids(self._holdings.rows, group.sizes.rows, group.abilities.rows, group.postures.rows, now)

    def placed(self) -> Iterator[Placed]:
        """Every piece of equipment in the frame that was posed last."""
        for holding in self._holdings.rows:
            person, shown, braced = int(holding["person"]), float(holding["shown"]), holding["kind"] == r.BRACE
            if shown == 0.0:
                continue
            # The parts of a rollator grow together, out of the point between its grips.
            places = holding["places"]
            if holding["kind"] == r.ROLLATOR:
                places = places[0] + shown * (places - places[0])
            for piece, (name, mesh) in enumerate(_pieces(holding, self._walkers.sizes.rows[person])):
                if not braced or holding["sides"][piece // 2]:
                    place, turn = places[piece].tolist(), holding["turns"][piece].tolist()
                    yield Placed(person, name, mesh, tuple(place), tuple(turn), shown)

    def _current(self, person: int) -> Row:
        rows = self._holdings.rows
        return rows[np.flatnonzero(rows["person"] == person)[-1]]


def _pieces(holding: Row, size: Row) -> models.Pieces:
    kind, height, k, grip_out, base_out = holding[["kind", "height", "scale", "grip_out", "base_out"]].item()
    model = _model(int(holding["model"]))
    if kind == r.BRACE:
        return model(*size[["shank", "ankle", "foot_half_width", "heel", "arm_radius", "thigh_radius"]].item())
    if kind == r.CRUTCHES:
        return model(height, k, size["forearm"], size["arm_radius"])
    return model(height, k, grip_out, base_out) if kind in (r.FRAME, r.ROLLATOR) else model(height, k)


@cache
def _model(number: int) -> Callable[..., models.Pieces]:
    model: Callable[..., models.Pieces] = resolve_name(str(list(KINDS.values())[number].model))
    return model


def _one_step_on(walkers: Walkers, chosen: Bools) -> Walkers:
    """A copy of the group in which the chosen have begun their next step."""
    ahead = copy(walkers)
    ahead.follower, ahead.states, ahead.feet = None, copy(walkers.states), copy(walkers.feet)
    ahead.states.rows, ahead.feet.rows = walkers.states.rows.copy(), walkers.feet.rows.copy()
    ahead.take_strikes()  # From here on it has a list of its own.
    for person in np.flatnonzero(chosen).tolist():
        state = ahead.states.rows[person]
        ahead.advance(float(state["began"] + state["seconds"]), person)
    return ahead
