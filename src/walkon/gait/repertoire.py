"""A whole gait: every cycle that the stepper chooses from, solved once and kept on disk."""

import contextlib
import hashlib
import os
from functools import cache

import numpy as np

from walkon.arrays import Row, Rows
from walkon.caches import cache_folder, source_stamp
from walkon.gait import cycles as c
from walkon.gait import normal, patterns
from walkon.gait.solver import solve_cycle
from walkon.progress import tracked


@cache
def normal_gait() -> Rows:
    version = hashlib.sha256(source_stamp(__name__).encode() + normal.COEFFICIENTS.read_bytes()).hexdigest()[:16]
    path = cache_folder() / f"gait-{version}.bin"
    with contextlib.suppress(OSError):
        kept = path.read_bytes()
        if hashlib.sha256(kept[32:]).digest() == kept[:32]:
            return np.frombuffer(kept, c.CYCLE, offset=32).copy()
    gait = _solve()
    with contextlib.suppress(OSError):  # Without the cache, the next run merely solves again.
        staged = path.with_suffix(f".{os.getpid()}")
        staged.write_bytes(hashlib.sha256(gait.tobytes()).digest() + gait.tobytes())
        staged.replace(path)
    return gait


def _solve() -> Rows:
    wanted = [
        patterns.backward(),
        patterns.on_the_spot(),
        *map(patterns.walking, c.WALK_SPEEDS),
        *map(patterns.running, c.RUN_SPEEDS),
    ]
    gait = np.zeros(c.LAST_RUN + 1, c.CYCLE)
    for row, pattern in enumerate(tracked(wanted, "Solving the gait", len(wanted)), c.BACKWARD):
        gait[row] = solve_cycle(pattern)
    gait[c.STANDING] = _standing(gait[c.ON_THE_SPOT].copy())
    return gait


def _standing(spot: Row) -> Row:
    """The mean posture of stepping on the spot. It keeps the swing's path, since a first step starts from it."""
    spot["body"] = spot["body"][:, :-1].mean(axis=(0, 1))
    spot["legs"][..., c.PITCH], spot["legs"][..., c.KNEE] = 0.0, patterns.STANDING_KNEE
    return spot
