"""Euler angles. `quat.from_euler` goes the other way."""

import numpy as np

from walkon.arrays import Floats

ORDERS = ("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX")
_LOCKED = 1e-5


def from_matrices(matrices: Floats, order: str) -> Floats:
    """Radians (frames, 3) about the axes in `order`, whose rotations multiply from left to right to the matrices."""
    i, j, k = map("XYZ".index, order)
    handed = 1.0 if order in "XYZXY" else -1.0
    middle_cosine = np.hypot(matrices[:, j, k], matrices[:, k, k])
    middle = np.arctan2(handed * matrices[:, i, k], middle_cosine)
    # In lock the first angle is free, so it keeps its latest value. The last angle is whatever the first leaves over.
    latest = np.maximum.accumulate(np.where(middle_cosine > _LOCKED, np.arange(len(matrices)), 0))
    first = np.arctan2(-handed * matrices[latest, j, k], matrices[latest, k, k])
    left_over = np.cos(first)[:, None] * matrices[:, j] + handed * np.sin(first)[:, None] * matrices[:, k]
    last = np.arctan2(handed * left_over[:, i], left_over[:, j])
    return np.stack([first, middle, last], axis=1)


def continuous(angles: Floats) -> Floats:
    """Every rotation has two sets of angles, give or take full turns. Take the one nearest to the frame before."""
    twins = np.pi + angles * (1.0, -1.0, 1.0)
    crosses = np.cos(twins[1:] - angles[:-1]).sum(axis=1) > np.cos(angles[1:] - angles[:-1]).sum(axis=1)
    takes_twin = np.concatenate([[0], np.cumsum(crosses)]) % 2 == 1
    return np.asarray(np.unwrap(np.where(takes_twin[:, None], twins, angles), axis=0))
