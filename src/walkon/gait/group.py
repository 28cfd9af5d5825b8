"""Everybody's walking state."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Protocol

import numpy as np

from walkon.arrays import Bools, Floats, Ints, Row, Rows
from walkon.body.abilities import ABILITIES
from walkon.body.condition import Condition
from walkon.body.dimensions import DIMENSIONS
from walkon.gait import stepper
from walkon.gait.leg_limits import limit_legs
from walkon.gait.legs import pose_legs
from walkon.gait.pool import GaitPool
from walkon.gait.repertoire import NORMAL, comfortable_speed, gait_of
from walkon.gait.seats import spells
from walkon.gait.stride import sample_strides
from walkon.gait.terrain.climbing import follow_grounds
from walkon.gait.trips import Trip
from walkon.gait.walkers import FOOT, FOOT_STRIKE, STANDS, WALKER
from walkon.motion.posture import POSTURE
from walkon.tables import Table
from walkon.threads import by_rows, in_parts
from walkon.world.place import Place


class Follower(Protocol):
    """What must see every step begin, as held aids must."""

    def safe_until(self, first: int, end: int) -> float: ...
    def follow(self) -> None: ...
    def lift_by(self, person: int, metres: float) -> None: ...
    def real_strikes(self, strikes: Rows) -> Rows: ...


class Walkers:
    """A row for each person in each table."""

    def __init__(self, place: Place, original: "Walkers | None" = None) -> None:
        """With an `original`, this holds doubles of its people."""
        self.place, self.ground = place, place.ground
        self.terrain = (place.ground, place.edges) if len(place.ground) else None
        self.states, self.feet, self.sizes = Table(WALKER), Table(FOOT, 2), Table(DIMENSIONS)
        self.postures, self.abilities = Table(POSTURE), Table(ABILITIES)
        self.spells, self.sitters = Table(spells.SPELL, spells.SLOTS), np.zeros(0, np.int64)  # who has had a spell
        self.conditions: list[Condition] = []
        self.comfortable: list[float] = []
        self.follower: Follower | None = None
        self.limited = np.zeros(0, np.int64)  # whose legs might leave their ranges: by a deficit, or on terrain
        # By person: where they are while a clip has their feet, and None at any other time.
        self.detours: dict[int, Callable[[float], tuple[float, float, float] | None]] = {}
        self.trips: dict[int, Trip] = {}  # by person, of their legs
        self.drives: dict[int, Trip] = {}  # and of their chair
        self.haunts = Table(np.float64, 2, 2)  # the least and the most x and z of each one's latest order
        self.forecasts: dict[int, Floats] = {}  # by person: the track of that order, once somebody has asked for it
        self.led = Table(np.bool_)  # whether each one's orders come from a crowd
        self.original = original
        self._strikes: list[Rows] = []

    @cached_property
    def pool(self) -> GaitPool:
        return self.original.pool if self.original else GaitPool(self.states)

    @property
    def cycles(self) -> Rows:
        return self.pool.rows

    def add(self, size: Row, key: int, condition: Condition, level: float) -> int:
        """Returns their row. They have yet to be stood somewhere."""
        for table in (self.states, self.feet, self.sizes, self.postures, self.spells, self.haunts, self.led):
            table.append()
        self.sizes.rows[-1], self.states.rows[-1]["key"] = size, key
        self.abilities.append()
        self.conditions.append(condition)
        self.comfortable.append(0.0)
        self.states.rows[-1]["gait"] = self.set_condition(len(self.states) - 1, condition)
        self.states.rows[-1]["level"] = level
        return len(self.states) - 1

    def set_condition(self, person: int, condition: Condition) -> int:
        """Returns the first row of the gait that goes with it."""
        self.conditions[person], self.comfortable[person] = condition, comfortable_speed(condition)
        self.abilities.rows[person] = condition.abilities
        gait = gait_of(condition)
        if gait is not NORMAL or self.terrain:
            self.limited = np.union1d(self.limited, [person])
        return self.pool.first_row(gait)

    def advance(self, now: float, person: int | None = None) -> None:
        """Take every step that begins by `now`: everybody's, or one person's."""
        first, end = (0, len(self.states)) if person is None else (person, person + 1)
        until = -math.inf
        while self.follower and until < now:
            self.follower.follow()
            until = min(self.follower.safe_until(first, end), now)
            self._take_steps(first, end, until)
        if self.follower:
            self.follower.follow()
        else:
            self._take_steps(first, end, now)

    def _take_steps(self, first: int, end: int, now: float) -> None:
        tables = self.states.rows, self.feet.rows, self.sizes.rows, self.postures.rows, self.cycles

        def step(part: slice) -> list[Rows]:
            found = []
            while True:
                strikes = np.empty(part.stop - part.start + 16, FOOT_STRIKE)
                if noted := stepper.advance(*tables, first + part.start, first + part.stop, now, strikes, self.terrain):
                    found.append(strikes[:noted].copy())
                if noted < len(strikes):
                    return found

        for found in in_parts(end - first, step):
            self._strikes += found

    def still(self, people: Ints) -> Bools:
        """Whether each stands, with no order."""
        states = self.states.rows
        return np.asarray((states["state"][people] == STANDS) & ~states["going"][people])

    def sample(self, now: float) -> None:
        """Write everybody's base posture."""
        states, feet, sizes, cycles, postures = (
            self.states.rows,
            self.feet.rows,
            self.sizes.rows,
            self.cycles,
            self.postures.rows,
        )
        in_parts(
            len(states), lambda part: sample_strides(states[part], feet[part], sizes[part], cycles, now, postures[part])
        )
        if self.terrain:
            follow_grounds(self.states.rows, self.feet.rows, self.sizes.rows, now, self.postures.rows)

    def pose(self, roots: Floats, rotations: Floats) -> None:
        """Place everybody's root and legs."""
        by_rows(pose_legs, self.states.rows, self.feet.rows, self.sizes.rows, self.postures.rows, roots, rotations)
        if len(self.limited):
            tables = self.feet.rows, self.sizes.rows, self.abilities.rows, self.postures.rows
            in_parts(len(self.limited), lambda part: limit_legs(self.limited[part], tables, roots, rotations), 100)

    def take_strikes(self) -> list[Rows]:
        """The foot strikes since this was last called."""
        strikes, self._strikes = self._strikes, []
        return [self.follower.real_strikes(batch) for batch in strikes] if self.follower else strikes
