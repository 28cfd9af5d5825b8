"""An ankle brace worn over the trouser leg and shoe: a calf shell on two uprights, hinged to a stirrup."""

import math
from functools import lru_cache

import numpy as np

from walkon.arrays import Floats, Row
from walkon.body import hanim
from walkon.gait.held.models import Pieces
from walkon.geometry.mesh import Mesh
from walkon.geometry.rigid import Vec, add, mul, put_quat, put_vec, quat_at, rotate, vec_at
from walkon.geometry.solids import merged, mirrored, moved, rounded_box, tube, turned
from walkon.kernels import routine

_SHELL, _STRAP, _STEEL = (0.85, 0.85, 0.82), (0.02, 0.16, 0.42), (0.45, 0.47, 0.5)
_UPRIGHT = (0.0, 0.0, math.sqrt(0.5), math.sqrt(0.5))


@routine
def place_brace(holding: Row, offsets: Floats, root: Vec, pose: Floats) -> None:
    """Both pieces of a leg have their origin at its ankle."""
    for side in range(2):
        place, turn = root, quat_at(pose, hanim.ROOT)
        for joint in range(hanim.HIP[side], hanim.ANKLE[side] + 1):
            place = add(place, rotate(turn, vec_at(offsets, joint)))
            put_quat(holding.turns, 2 * side, turn)
            turn = mul(turn, quat_at(pose, joint))
        put_quat(holding.turns, 2 * side + 1, turn)
        put_vec(holding.places, 2 * side, place)
        put_vec(holding.places, 2 * side + 1, place)


@lru_cache(maxsize=64)
def braces(shank: float, ankle: float, foot_out: float, heel: float, arm_radius: float, thigh_radius: float) -> Pieces:
    k = shank / 0.43
    # A clothed calf, as it follows from the other girths of the default human.
    low_out, calf_out = 0.5 * arm_radius + 0.067 * shank + 0.007 * k, 1.5 * arm_radius + 0.006 * k
    calf = np.array([0.07 * thigh_radius, 0.62 * shank, 0.55 * (thigh_radius - 0.2 * shank)])
    low = np.array([0.02 * thigh_radius, 0.2 * shank, 0.06 * thigh_radius])
    hinge_out = max(low_out, foot_out) + 0.004 * k

    upper = [
        _band(calf, calf_out, 0.1 * k, 0.1, _SHELL),
        _band(calf, calf_out + 0.004 * k, 0.04 * k, 0.1, _STRAP),
        _band(low, low_out, 0.05 * k, 0.03, _SHELL),
        _band(low, low_out + 0.003 * k, 0.026 * k, 0.03, _STRAP),
    ]
    lower = []
    for out in (1.0, -1.0):
        hinge, aside = np.array([out * hinge_out, 0.0, 0.0]), np.array([out, 0.0, 0.0])
        upright = [hinge, low + aside * (low_out + 0.006 * k), calf + aside * (calf_out + 0.007 * k)]
        upper.append(tube(upright, 0.0085 * k, _STEEL, bend=0.05 * k, sides=8))
        upper.append(tube([hinge - 0.004 * k * aside, hinge + 0.005 * k * aside], 0.019 * k, _SHELL, sides=14))
        sole = np.array([out * (0.84 * foot_out + 0.003 * k), 0.03 * k - ankle, 0.0])
        lower.append(
            tube([hinge, np.add(hinge, (0, -0.4 * ankle, 0)), sole], 0.008 * k, _STEEL, bend=0.02 * k, sides=8)
        )
        lower.append(rounded_box((0.01 * k, 0.034 * k, 0.085 * k), 0.005 * k, _SHELL, np.add(sole, (0, 0, 0.01 * k))))
    turn = np.linspace(-math.pi / 2, math.pi / 2, 11)[:, None]
    cup = np.sin(turn) * (0.84 * foot_out + 0.002 * k, 0, 0) - np.cos(turn) * (0, 0, heel + 0.002 * k)
    lower += [tube(np.add(cup, (0, rise * k - ankle, 0)), 0.0065 * k, _SHELL, sides=6) for rise in (0.022, 0.031, 0.04)]
    shin, foot = merged(upper), merged(lower)
    return ("l_brace", shin), ("l_brace_foot", foot), ("r_brace", mirrored(shin)), ("r_brace_foot", mirrored(foot))


def _band(middle: Floats, half_width: float, height: float, flare: float, color: Vec) -> Mesh:
    """An oval sleeve, deeper than it is wide, that widens upward by `flare` metres a metre."""
    below, above = half_width - flare * height / 2, half_width + flare * height / 2
    outline = [(-height / 2, 0.8 * below), *[(-height / 2, below)] * 2, *[(height / 2, above)] * 2]
    sleeve = moved(turned([*outline, (height / 2, 0.8 * above)], color, sides=20), rotation=_UPRIGHT)
    sleeve.positions[:, 2] *= 1.2
    return moved(sleeve, middle)
