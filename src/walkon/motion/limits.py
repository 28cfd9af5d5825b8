"""The backstop on the trunk's and neck's range, for when layers add up to more than a body can do."""

import math

from walkon.arrays import Rows
from walkon.geometry.easing import soft_clamp
from walkon.kernels import kernel
from walkon.motion import posture as p

# The least and most pitch, yaw and roll against the part below.
_TRUNK = tuple((math.radians(low), math.radians(high)) for low, high in ((-30, 80), (-45, 45), (-35, 35)))
_NECK = tuple((math.radians(low), math.radians(high)) for low, high in ((-60, 55), (-78, 78), (-45, 45)))
_SOFTNESS = math.radians(6)


@kernel
def limit_spines(postures: Rows) -> None:
    for person in range(len(postures)):
        angles = postures[person].angles
        for axis in range(3):
            pelvis, (low, high) = angles[p.PELVIS_PITCH + axis], _TRUNK[axis]
            chest = pelvis + soft_clamp(angles[p.CHEST_PITCH + axis] - pelvis, low, high, _SOFTNESS)
            low, high = _NECK[axis]
            angles[p.CHEST_PITCH + axis] = chest
            angles[p.HEAD_PITCH + axis] = chest + soft_clamp(angles[p.HEAD_PITCH + axis] - chest, low, high, _SOFTNESS)
