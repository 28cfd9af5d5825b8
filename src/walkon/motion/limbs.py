"""Inverse kinematics of a limb: two bones that hang along -Y, with a hinge about X between them."""

import math

from walkon.geometry.easing import clamp
from walkon.geometry.rigid import Quat, Vec, about_x, cross, dot, from_axes, length, mul, normalized, scale, sub, unit
from walkon.kernels import routine


@routine
def limb_length(upper: float, lower: float, bend: float) -> float:
    """The distance between a limb's ends when its hinge is bent by `bend` from straight."""
    return math.sqrt(upper * upper + lower * lower + 2.0 * upper * lower * math.cos(bend))


@routine
def limb_bend(upper: float, lower: float, distance: float) -> float:
    """The bend, from 0 to pi, that puts a limb's ends this far apart, or as nearly as it can."""
    return math.acos(clamp((distance * distance - upper * upper - lower * lower) / (2.0 * upper * lower), -1.0, 1.0))


@routine
def upper_bone_lead(upper: float, lower: float, bend: float) -> float:
    """The angle between the upper bone and the line through the limb's ends."""
    return math.atan2(lower * math.sin(bend), upper + lower * math.cos(bend))


@routine
def aim_limb(upper: float, lower: float, bend: float, toward: Vec, hinge: Vec) -> Quat:
    """The upper bone's rotation that puts the limb's end along `toward`, with the hinge's axis nearest `hinge`.

    `bend` is signed as a rotation about X: positive for a knee, negative for an elbow.
    `hinge` must not be parallel to `toward`.
    """
    up = scale(unit(toward), -1.0)
    across = unit(sub(hinge, scale(up, dot(hinge, up))))
    return mul(from_axes(across, up, cross(across, up)), about_x(-upper_bone_lead(upper, lower, bend)))


@routine
def swing_between(start: Vec, end: Vec) -> Quat:
    """The least rotation that takes one direction to another."""
    x, y, z = cross(start, end)
    return normalized((x, y, z, length(start) * length(end) + dot(start, end) + 1e-12))
