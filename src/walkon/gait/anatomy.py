"""A leg's joint angles, in the terms in which ranges are declared."""

import math

from walkon.geometry.easing import clamp
from walkon.geometry.rigid import Quat, Vec, about_x, inverse, mul, rotate
from walkon.kernels import routine


@routine
def hip_angles(pelvis: Quat, thigh: Quat, side: int) -> Vec:
    """Flexion, abduction and inward rotation, taken in that order, from rotations in the world."""
    outward, local = 1.0 - 2.0 * side, mul(inverse(pelvis), thigh)
    down, across, forward = (
        rotate(local, (0.0, -1.0, 0.0)),
        rotate(local, (1.0, 0.0, 0.0)),
        rotate(local, (0.0, 0.0, 1.0)),
    )
    abduction = math.asin(clamp(outward * down[0], -1.0, 1.0))
    return math.atan2(down[2], -down[1]), abduction, math.atan2(-outward * forward[0], across[0])


@routine
def ankle_angles(thigh: Quat, knee: float, foot: Quat, side: int) -> tuple[float, float]:
    """Dorsiflexion and eversion."""
    x, y, z = rotate(mul(inverse(foot), mul(thigh, about_x(knee))), (0.0, 1.0, 0.0))
    return math.asin(clamp(z, -1.0, 1.0)), math.atan2((1.0 - 2.0 * side) * x, y)
