"""The average figure that cycles are solved on: from where its pelvis and feet are, to its joints."""

import math

import numpy as np

from walkon.arrays import Floats, Row
from walkon.gait.anatomy import ankle_angles, hip_angles
from walkon.gait.curves import ARCHETYPE
from walkon.gait.foot import roll
from walkon.geometry.easing import mix
from walkon.geometry.rigid import about_x, about_y, add, length, mul, rotate, small_turn, sub
from walkon.kernels import kernel
from walkon.motion.limbs import aim_limb, limb_length

# What `measure_leg` gives. The gap is by how much the ankle lies beyond the leg's reach, and `lowest` is the sole's
# height. The last two are how far the knee is ahead of the middle of the pelvis, and how far the hip is above it.
HIP_FLEXION, HIP_ABDUCTION, DORSIFLEXION, GAP, LOWEST, KNEE_AHEAD, HIP_LIFT = range(7)


def measure_leg(pelvis: Floats, leg: Floats, swing: Floats, side: int, toe_out: float) -> Floats:
    """(7, batch, samples), from arrays of (channels, batch, samples).

    `pelvis` holds pitch, yaw and roll. `leg` holds the foot's pitch, the knee's flexion, the footprint's place
    outward and ahead of the pelvis, the pelvis's height and the foot's lift.
    """
    measured = np.empty((HIP_LIFT + 1, *leg.shape[1:]))
    _measure(ARCHETYPE, np.concatenate([pelvis, leg]), swing, side, toe_out, measured)
    return measured


@kernel
def _measure(size: Row, given: Floats, swing: Floats, side: int, toe_out: float, out: Floats) -> None:
    outward = 1.0 - 2.0 * side
    yaw = outward * toe_out
    hinge = mix(yaw, 0.0, 0.3)
    for trial in range(given.shape[1]):
        for sample in range(given.shape[2]):
            # Each trial of a Jacobian changes a short stretch of one curve.
            same = trial > 0
            for channel in range(len(given)):
                same &= given[channel, trial, sample] == given[channel, 0, sample]
            if same:
                for channel in range(len(out)):
                    out[channel, trial, sample] = out[channel, 0, sample]
                continue
            at = given[:, trial, sample]
            pelvis = mul(about_y(at[1]), small_turn(at[0], 0.0, at[2]))
            pitch, knee, aside, ahead, height, lift = at[3], at[4], at[5], at[6], at[7], at[8]
            hip = rotate(pelvis, (outward * size.hip, 0.0, 0.0))
            forward, up, lowest = roll(size, pitch, swing[sample])
            ankle = (outward * aside + forward * math.sin(yaw), up + lift - height, ahead + forward * math.cos(yaw))
            toward = sub(ankle, hip)
            thigh = aim_limb(size.thigh, size.shank, knee, toward, (math.cos(hinge), 0.0, -math.sin(hinge)))
            found = out[:, trial, sample]
            found[HIP_FLEXION], found[HIP_ABDUCTION], _ = hip_angles(pelvis, thigh, side)
            found[DORSIFLEXION], _ = ankle_angles(thigh, knee, mul(about_y(yaw), about_x(-pitch)), side)
            found[GAP], found[LOWEST] = length(toward) - limb_length(size.thigh, size.shank, knee), lowest + lift
            found[KNEE_AHEAD] = add(hip, rotate(thigh, (0.0, -size.thigh, 0.0)))[2]
            found[HIP_LIFT] = hip[1]
