"""Noise without state: a value depends only on its key and place, never on who else drew one."""

import hashlib
import math

import numpy as np

from walkon.geometry.easing import ease, mix
from walkon.kernels import routine


def noise_key(seed: int, name: str) -> int:
    """The key of one named individual. Add small numbers to it for independent streams."""
    return int.from_bytes(hashlib.sha256(f"{seed}:{name}".encode(errors="replace")).digest()[:7], "little")


@routine
def scatter(key: int, index: int) -> float:
    """An independent value from -1 to 1 for each key and index, by SplitMix64's mixing function."""
    bits = np.uint64(key) * np.uint64(0xD1342543DE82EF95) + np.uint64(index) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64(bits >> np.uint64(11))) / 2.0**52 - 1.0


@routine
def drift(key: int, x: float, dwell: float) -> float:
    """A smooth wander from -1 to 1 that reaches a new value once per unit of `x`, and rests there for `dwell` of it."""
    x += scatter(key, -1)  # Different keys must not turn at the same moments.
    cell = math.floor(x) + 2
    return mix(scatter(key, cell), scatter(key, cell + 1), ease(x + 2 - cell, dwell, 1.0))
