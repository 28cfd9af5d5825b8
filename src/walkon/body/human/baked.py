"""The data that `scripts/bake_human.py` makes from MakeHuman's CC0 assets, and how it is laid out.

Each archetype has a short row of numbers, enough for a skeleton, and a long list of points. Both are for a height of 1.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from walkon.arrays import Bytes, Floats
from walkon.body import hanim
from walkon.body.model import TRUNK_SECTIONS

PATH = Path(__file__).with_name("human.npz")

# Columns of an archetype's numbers.
JOINTS = slice(0, 3 * hanim.JOINT_COUNT)  # in the neutral pose
LIMBS = slice(JOINTS.stop, JOINTS.stop + 5)  # heel, toe tip, foot half width, thigh radius, arm radius
TRUNK = slice(LIMBS.stop, LIMBS.stop + 4 * TRUNK_SECTIONS)
CROWN = slice(TRUNK.stop, -1)  # heights of the vertices that may be the highest
VOLUME = -1

SCALP_GRID = (25, 40)  # from the crown down, and from the face round by the left
SCALP_REACH = np.radians(144.0)
BROW_GRID = (12, 5)  # from the nose outward, and upward

_STEP = 2e-5


def scalp_directions() -> Floats:
    """The directions from the middle of the skull to the scalp's points, (*SCALP_GRID, 3)."""
    down = np.linspace(0.0, SCALP_REACH, SCALP_GRID[0])[:, None]
    around = np.linspace(0.0, 2 * np.pi, SCALP_GRID[1], endpoint=False)
    parts = np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def pack(shapes: Floats) -> Bytes:
    """Shapes (shapes, points, 3) as bytes that deflate well: small differences, in planes of like significance."""
    steps = np.round(shapes.transpose(0, 2, 1) / _STEP).astype(np.int32)
    changes = np.diff(np.diff(steps, axis=0, prepend=0), axis=2, prepend=0)
    unsigned = 2 * abs(changes) - (changes < 0)
    return np.stack([(unsigned >> shift) & 255 for shift in (0, 8, 16)]).astype(np.uint8)


@cache
def shapes(name: str) -> Floats:
    """What `pack` was given."""
    with np.load(PATH) as archive:
        planes = archive[name]
    _, count, _, points = planes.shape
    result = np.empty((count, points, 3), dtype=np.float32)
    steps = np.zeros((3, points), dtype=np.int32)
    for index in range(count):
        low, middle, high = planes[:, index].astype(np.int32)
        unsigned = low | middle << 8 | high << 16
        steps += ((unsigned >> 1) ^ -(unsigned & 1)).cumsum(axis=1, dtype=np.int32)
        result[index] = steps.T * _STEP
    result.flags.writeable = False
    return result


@cache
def array(name: str) -> NDArray[Any]:
    with np.load(PATH) as archive:
        result: NDArray[Any] = archive[name]
    result.flags.writeable = False
    return result


def mask(name: str) -> Floats:
    """From 0 to 1 at each vertex of the skin."""
    return np.asarray(array("mask_" + name) / 255.0)


@cache
def point_sets() -> dict[str, slice]:
    """Where each named set lies among the points. The clothes come last; faces and expressions omit them."""
    ends = np.cumsum(array("set_sizes")).tolist()
    return {str(name): slice(*span) for name, *span in zip(array("set_names"), [0, *ends[:-1]], ends, strict=True)}
