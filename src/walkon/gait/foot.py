"""How a shoe rolls over the ground: about the heel's edge, flat, about the ball, and last about the tip.

Pitch is positive toes-up. Offsets are forward and up from the footprint, the point below the ankle of the flat foot.
"""

import math

from walkon.arrays import Row
from walkon.geometry.easing import ease, mix, soft_max, soft_min
from walkon.geometry.rigid import Quat, Vec, normalized, rotate
from walkon.kernels import routine

_MOST_TOE_BEND = math.radians(34)
_PIVOT_BLUR = math.radians(30)


@routine
def toe_bend(pitch: float, swing: float) -> float:
    """How far the toes bend up. They lie flat as the heel rises, and are straight in mid-swing (0 to 1)."""
    return soft_min(max(-pitch, 0.0), _MOST_TOE_BEND, 0.25) * (1.0 - ease(swing, 0.0, 0.45) + ease(swing, 0.7, 1.0))


@routine
def roll(size: Row, pitch: float, swing: float) -> tuple[float, float, float]:
    """The ankle's offset forward and up, and the height of the sole's lowest point, which is 0 on the ground."""
    sine, cosine = math.sin(pitch), math.cos(pitch)
    toe_pitch = pitch + toe_bend(pitch, swing)
    toes = size.tip - size.ball
    toe_drop = toes * math.sin(toe_pitch)
    on_heel_forward = size.heel * (cosine - 1.0) - size.ankle * sine
    on_heel_up = size.heel * sine + size.ankle * cosine
    on_toe_forward = size.tip - toes * math.cos(toe_pitch) - size.ball * cosine - size.ankle * sine
    on_toe_up = -toe_drop - size.ball * sine + size.ankle * cosine
    # In the air the pivot passes from toe to heel gradually, or the ankle's path would have a corner.
    blur = _PIVOT_BLUR * 4.0 * swing * (1.0 - swing)
    on_heel = ease(pitch, -blur, blur)
    up = mix(on_toe_up, on_heel_up, on_heel)
    return mix(on_toe_forward, on_heel_forward, on_heel), up, up - soft_max(on_heel_up, on_toe_up, 0.02 * blur * toes)


@routine
def ground_tilt(foot: Row) -> Quat:
    """The rotation from level ground to that below a foot."""
    by_x, by_z = foot.ground[1], foot.ground[2]
    return normalized((-by_z, 0.0, by_x, 1.0 + math.sqrt(1.0 + by_x * by_x + by_z * by_z)))


@routine
def ankle_offset(foot: Row, forward: float, up: float) -> Vec:
    """An offset from `roll` in the world, on the ground below the foot."""
    return rotate(ground_tilt(foot), (forward * math.sin(foot.yaw), up, forward * math.cos(foot.yaw)))


@routine
def lay_on_ground(foot: Row, forward: float, up: float) -> None:
    """Move an ankle that has this offset on a level floor at y = 0 to the ground below the foot."""
    foot.ankle[1] += foot.ground[0]
    if foot.ground[1] or foot.ground[2]:
        x, y, z = ankle_offset(foot, forward, up)
        foot.ankle[0] += x - forward * math.sin(foot.yaw)
        foot.ankle[1] += y - up
        foot.ankle[2] += z - forward * math.cos(foot.yaw)
