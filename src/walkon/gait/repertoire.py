"""Whole gaits: every cycle that the stepper chooses from, solved once and kept on disk."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from walkon.arrays import Row, Rows
from walkon.body.abilities import ABILITIES, healthy
from walkon.body.aids import CHAIRS
from walkon.body.condition import Condition
from walkon.body.equipment import Assistance
from walkon.caches import kept, source_stamp
from walkon.gait import cycles as c
from walkon.gait import normal, patterns
from walkon.gait.adapting.gait import adapted_gait
from walkon.gait.adapting.manner import USUAL_SPEED, Manner, in_walking
from walkon.gait.orders import FASTEST_RUN, FASTEST_WALK
from walkon.gait.solver import solve_cycle
from walkon.progress import tracked

_MOST_KEPT = 400  # gaits on disk, of a quarter of a megabyte each


@dataclass(frozen=True, slots=True, eq=False)
class Gait:
    """People whose legs are alike share one. Speeds are dimensionless."""

    rows: Callable[[], Rows]  # solved when first asked for
    pace: float = 1.0  # their own, as a share of an able adult's
    fastest_walk: float = FASTEST_WALK
    fastest_run: float | None = FASTEST_RUN


@cache
def normal_gait() -> Rows:
    return _kept("walkon.gait.solver", b"", _solve_normal)


NORMAL = Gait(normal_gait)


def gait_of(condition: Condition) -> Gait:
    if (aid := condition.fitted[0]) and aid.works_as in CHAIRS:
        return NORMAL
    return _gait(condition.abilities.tobytes(), condition.assistance)


def comfortable_speed(condition: Condition) -> float:
    """Age sets it, by measured speeds, and impairments and the aid scale it."""
    gait, at_their_age = gait_of(condition), _gait(condition.abilities_at_their_age.tobytes(), Assistance())
    speed = normal.comfortable_speed(condition.age if condition.ages_by_years else 0) / at_their_age.pace
    return speed if gait is NORMAL and at_their_age is NORMAL else min(speed, USUAL_SPEED) * gait.pace


@lru_cache(maxsize=256)
def _gait(abilities: bytes, assistance: Assistance) -> Gait:
    walking = in_walking(np.frombuffer(abilities, ABILITIES)[0], assistance)
    if walking == healthy() and assistance == Assistance():
        return NORMAL
    manner, key = Manner(walking, assistance), walking.tobytes() + repr(assistance).encode()
    rows = cache(lambda: _kept(adapted_gait.__module__, key, lambda: adapted_gait(normal_gait(), manner)))
    return Gait(rows, manner.pace, manner.top_speed, FASTEST_RUN * manner.pace**2 if manner.can_run else None)


def _kept(solver: str, key: bytes, solve: Callable[[], Rows]) -> Rows:
    """From the disk if this version of the solver has left it there whole."""
    version = source_stamp(solver) + source_stamp("walkon.gait.solver")
    name = hashlib.sha256(version.encode() + normal.COEFFICIENTS.read_bytes() + key).hexdigest()[:24]
    return np.frombuffer(kept(f"gait-{name}", lambda: solve().tobytes(), _MOST_KEPT), c.CYCLE).copy()


def _solve_normal() -> Rows:
    wanted = [
        patterns.backward(),
        patterns.on_the_spot(),
        *map(patterns.walking, c.WALK_SPEEDS),
        *map(patterns.running, c.RUN_SPEEDS),
    ]
    gait = np.zeros(c.ROWS, c.CYCLE)
    for row, pattern in enumerate(tracked(wanted, "Solving the gait", len(wanted)), c.BACKWARD):
        gait[row] = solve_cycle(pattern)
    gait[c.STANDING] = _standing(gait[c.ON_THE_SPOT].copy())
    return gait


def _standing(spot: Row) -> Row:
    """The mean posture of stepping on the spot. It keeps the swing's path, since a first step starts from it."""
    spot["body"] = spot["body"][:, :-1].mean(axis=(0, 1))
    spot["legs"][..., c.PITCH], spot["legs"][..., c.KNEE] = 0.0, patterns.STANDING_KNEE
    return spot
