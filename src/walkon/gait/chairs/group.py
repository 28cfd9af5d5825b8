"""Everybody's chairs. Each spell that someone spends in one is a row, from sitting down to standing up."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Floats, Row
from walkon.body.aids import SIDE_NAMES, Aid
from walkon.body.needs import arm_trouble
from walkon.gait.chairs import driving, hands, pieces, sitting
from walkon.gait.chairs.chair import CHAIR, HEIGHT, SITTING_SECONDS, stand_off
from walkon.gait.chairs.fitting import fit_build, fit_driver
from walkon.gait.chairs.models import chair_meshes
from walkon.gait.chairs.rider import Rider, Riser, as_record
from walkon.gait.group import Walkers
from walkon.gait.walker import Walker
from walkon.geometry.mesh import Mesh
from walkon.motion.take import Placed
from walkon.tables import Table

_LONG_AGO = -1e9  # seconds


@dataclass(slots=True, eq=False)
class _Spell:
    person: int
    rider: Rider
    abilities: Row  # for which the chair was built
    meshes: dict[int, tuple[str, Mesh]] | None = None  # made when first shown


class Chairs:
    def __init__(self, walkers: Walkers) -> None:
        self._walkers = walkers
        self._chairs = Table(CHAIR)
        self._seated: dict[int, _Spell] = {}  # by person
        self._rising: list[_Spell] = []
        self._posed_at = 0.0

    def equip(self, person: int, aid: Aid | None, abilities: Row, now: float, at_once: bool) -> str | None:
        """Take a chair, or leave it. Also called when abilities change.

        A change stops the person. What then takes their orders knows how far along their route they were.
        """
        spell = self._seated.get(person)
        had = bool(spell.rider.chair.build.powered) if spell else None
        wants = aid.works_as == "power-chair" if aid else None
        if had != wants:
            waypoint = _waypoint(self.rider(person) or Walker(self._walkers, person), now)
            if spell:
                self._leave(spell, now, at_once)
            spell = self._take(person, abilities, wants, now, at_once) if wants is not None else None
            (spell.rider.chair if spell else self._walkers.states.rows[person])["waypoint"] = waypoint
        if spell and aid:
            self._fit(spell.rider, aid, abilities, now if had == wants and not at_once else _LONG_AGO)
        return None

    def hands_in_use(self, person: int, moving: bool) -> tuple[int, ...]:
        if not moving or person not in self._seated:
            return ()
        chair = self._seated[person].rider.chair
        return tuple(side for side in range(2) if not chair.build.powered or chair.joystick[1, side] * chair.handed[1])

    def advance(self, now: float) -> None:
        if not self._seated and not self._rising:
            return
        driving.drive(self._chairs.rows, 0, len(self._chairs), self._walkers.ground, now)
        for spell in [spell for spell in self._rising if now >= spell.rider.chair.rises_at + SITTING_SECONDS]:
            self._rising.remove(spell)
            posture = self._walkers.postures.rows[spell.person]
            posture["seated"] = posture["resting"] = posture["lowered"] = posture["gripping"] = 0.0

    def carry(self, now: float) -> None:
        """Adjust the base postures, before gaze and gestures."""
        self._posed_at = now
        if self._seated or self._rising:
            sitting.seat_trunks(*self._tables(), now)

    def support(self, now: float, offsets: Floats, roots: Floats, rotations: Floats) -> None:
        """Adjust the root and legs once the stepper has posed them, before the spine is."""
        if self._seated or self._rising:
            sitting.seat_legs(*self._tables(), now, roots, rotations)

    def grip(self, now: float) -> None:
        """Put hands on grips, once the spine is posed and the arms hang, before gestures blend over them."""
        if self._seated or self._rising:
            hands.place_hands(*self._tables(), now)

    def placed(self) -> Iterator[Placed]:
        """Every piece of equipment in the frame that was posed last."""
        if not self._seated and not self._rising:
            return
        poses, walkers = np.zeros((len(self._chairs), pieces.PIECES, 8)), self._walkers
        pieces.place_pieces(*self._tables()[:3], self._posed_at, poses)
        for spell in (*self._rising, *self._seated.values()):
            if spell.meshes is None:
                size, key = as_record(walkers.sizes.rows, spell.person), int(walkers.states.rows[spell.person]["key"])
                spell.meshes = chair_meshes(spell.rider.chair, size, spell.abilities, key)
            own = poses[spell.rider.row].tolist()
            for piece, (name, mesh) in spell.meshes.items():
                x, y, z, qx, qy, qz, qw, scale = own[piece]
                if scale > 0.0:
                    yield Placed(spell.person, name, mesh, (x, y, z), (qx, qy, qz, qw), scale)

    def rider(self, person: int) -> Walker | None:
        """What takes this person's locomotion orders, if they are in a chair or getting out of one."""
        if person in self._seated:
            return self._seated[person].rider
        left = next((spell for spell in reversed(self._rising) if spell.person == person), None)
        return Riser(self._walkers, person, left.rider) if left else None

    def _tables(self) -> tuple[Row, Row, Row, Row]:
        walkers = self._walkers
        return self._chairs.rows, walkers.sizes.rows, walkers.abilities.rows, walkers.postures.rows

    def _take(self, person: int, abilities: Row, powered: bool, now: float, at_once: bool) -> _Spell:
        """At once, the chair is below them. Else they stop, and it appears behind them."""
        legs = Walker(self._walkers, person)
        if legs.going:
            legs.stop(now)
        stopped = legs.double()
        stands_at = max(stopped.finish(), now)
        x, z, heading = stopped.place(stands_at)

        chair = self._chairs.append()
        fit_build(chair["build"], legs.size, abilities, powered)
        chair["person"], chair["sits_at"], chair["rises_at"] = person, _LONG_AGO if at_once else stands_at, math.inf
        chair["began"], chair["path"][1, HEIGHT] = chair["sits_at"] + SITTING_SECONDS, stopped.level
        rider = Rider(self._walkers, person, self._chairs, len(self._chairs) - 1)
        behind = 0.0 if at_once else stand_off(rider.chair, as_record(self._walkers.sizes.rows, person))
        rider.stand_at((x - behind * math.sin(heading), z - behind * math.cos(heading), heading))
        spell = self._seated[person] = _Spell(person, rider, abilities.copy())
        return spell

    def _leave(self, spell: _Spell, now: float, at_once: bool) -> None:
        """The chair stops, and then they stand up in front of it."""
        del self._seated[spell.person]
        chair, legs = spell.rider.chair, Walker(self._walkers, spell.person)
        spell.rider.stop(now)
        stopped = spell.rider.double()
        rises_at = max(stopped.finish(), now)
        if now <= chair.sits_at:
            chair.sits_at = math.inf
            return
        chair.rises_at = _LONG_AGO if at_once else rises_at
        self._rising.append(spell)
        state = self._walkers.states.rows[spell.person]
        if now > chair.sits_at + SITTING_SECONDS:
            state["level"] = stopped.level
            legs.stand_at(stopped.station if at_once else stopped.standing_place)
        state["began"] = chair.rises_at + SITTING_SECONDS

    def _fit(self, rider: Rider, aid: Aid, abilities: Row, since: float) -> None:
        chair = rider.chair
        fit_driver(chair, rider.size, abilities, rider.condition.age)
        if chair.build.powered:
            side = SIDE_NAMES.index(aid.side or "right")
            chair.joystick[0], chair.handed[0] = chair.joystick[1], chair.handed[1]
            chair.joystick[1], chair.handed[1] = np.eye(2)[side], arm_trouble(abilities, side, aid.name) is None
            chair.refitted = since


def _waypoint(mover: Walker, now: float) -> int:
    mover.advance(now)
    return mover.waypoints_passed if mover.going else 0
