"""The upper body's joint angles in a played GLB, in degrees, each read in every usual way."""

import numpy as np
from scipy.spatial.transform import Rotation

from measuring.measures import angle_between

DOWN = np.array([0.0, -1.0, 0.0])


def against(play, joint, base):
    return play.axes(base).transpose(0, 2, 1) @ play.axes(joint)


def twist(turns):
    _, y, _, w = Rotation.from_matrix(turns).as_quat(canonical=True).T
    return np.degrees(2 * np.arctan2(y, w))


def _chain(turns):
    yaw, pitch, roll = Rotation.from_matrix(turns).as_euler("YXZ", degrees=True).T
    return {"flexion": [pitch], "abduction": [-roll], "rotation": [yaw]}


def _limb(turns, outward):
    """Seen from the side and from the front, and the twist."""
    x, y, z = (turns @ DOWN).T
    return np.degrees(np.arctan2(z, -y)), np.degrees(np.arctan2(outward * x, -y)), -outward * twist(turns)


def readings(play, joint):
    """For each axis of a joint, a list of curves that should all lie in its range."""
    if joint in ("neck", "trunk"):
        return _chain(against(play, *(("skullbase", "vt1") if joint == "neck" else ("vt1", "sacroiliac"))))
    side, name = joint.split("_")
    outward = 1 if side == "l" else -1
    shoulder, elbow, wrist = (f"{side}_{node}" for node in ("shoulder", "elbow", "radiocarpal"))
    if name == "elbow":
        flexion = angle_between(play.at(elbow) - play.at(shoulder), play.at(wrist) - play.at(elbow))
        unbent = Rotation.from_euler("X", flexion[:, None], degrees=True).as_matrix() @ against(play, wrist, shoulder)
        return {"flexion": [flexion], "rotation": [-outward * twist(unbent)]}
    if name == "wrist":
        deviation, extension, _ = _limb(against(play, wrist, elbow), outward)
        return {"flexion": [-extension], "abduction": [deviation]}
    both = [_limb(against(play, shoulder, base), outward) for base in ("vt1", f"{side}_acromioclavicular")]
    return dict(zip(("flexion", "abduction", "rotation"), map(list, zip(*both, strict=True)), strict=True))


def angle(play, joint, axis="flexion"):
    return readings(play, joint)[axis][0]


def elevation(play, side):
    return angle_between(against(play, f"{side}_shoulder", "vt1") @ DOWN, DOWN)


def worst_excess(play, limit):
    """How far a joint leaves the ranges of an impairment such as {"joint": "neck", "rotation": [-20, 20]}."""
    found = readings(play, limit["joint"])
    ranges = {axis: ends for axis, ends in limit.items() if axis != "joint"}
    return max(max(low - c.min(), c.max() - high) for axis, (low, high) in ranges.items() for c in found[axis])


def fingertip(play, side):
    """The skin's furthest point along the index finger, (frames, 3)."""
    points, _, joints, skinned = play.part("skin")
    own = np.flatnonzero(joints == f"{side}_carpal_distal_interphalangeal_2")
    return skinned(own[[points[own, 1].argmin()]])[:, 0]


def worst_jolt(play):
    """The largest change in velocity of a wrist, an elbow or the head from one frame to the next, metres a frame."""
    joints = ("skullbase", "l_elbow", "r_elbow", "l_radiocarpal", "r_radiocarpal")
    return max(np.linalg.norm(np.diff(play.at(joint), 2, axis=0), axis=-1).max() for joint in joints)
