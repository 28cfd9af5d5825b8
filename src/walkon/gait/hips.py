"""The backstop on a hip whose foot has no footprint to keep: a leg that is held up, or one in a wheelchair."""

from walkon.arrays import Row
from walkon.body import abilities as a
from walkon.gait.anatomy import hip_angles
from walkon.geometry.easing import clamp
from walkon.geometry.rigid import NO_TURN, Quat, about_x, about_y, about_z, mul
from walkon.kernels import routine


@routine
def hip_allows(thigh: Quat, abilities: Row, side: int) -> Quat:
    """A thigh's rotation against the pelvis, with each of its three angles held to its range."""
    ranges, outward = abilities.ranges[a.HIP[side]], 1.0 - 2.0 * side
    flexion, abduction, inward = hip_angles(NO_TURN, thigh, side)
    flexion = clamp(flexion, ranges[a.FLEXION, 0], ranges[a.FLEXION, 1])
    abduction = clamp(abduction, ranges[a.ABDUCTION, 0], ranges[a.ABDUCTION, 1])
    inward = clamp(inward, ranges[a.ROTATION, 0], ranges[a.ROTATION, 1])
    return mul(mul(about_x(-flexion), about_z(outward * abduction)), about_y(-outward * inward))
