"""How a shoe rolls over the ground: about the heel's edge, flat, about the ball, and last about the tip.

Pitch is positive toes-up. Offsets are forward and up from the footprint, the point below the ankle of the flat foot.
"""

import math

from walkon.arrays import Row
from walkon.geometry.easing import ease, mix, soft_max, soft_min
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
