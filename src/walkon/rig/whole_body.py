"""Whole-body IK: damped least squares over every hinge at once, within a person's ranges and over their feet."""

import math
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Floats, Ints, Row, Rows
from walkon.body import abilities as a
from walkon.body import hanim
from walkon.body.hanim import JOINT_COUNT, PARENTS
from walkon.body.skeleton import Skeleton
from walkon.geometry import euler, quat
from walkon.rig.hinges import GOAL, HINGE, solve

_X, _Y, _Z = range(3)
# A segment's share of the body's mass, and the joints between which its middle lies (after Dempster, in Winter 2009).
_MASSES = [(0.142, hanim.ROOT, hanim.VL5), (0.139, hanim.VL5, hanim.VL1), (0.216, hanim.VT6, hanim.VT6)]
_MASSES += [(0.081, hanim.SKULL, hanim.SKULL)] + [
    (mass, upper[side], lower[side])
    for side in range(2)
    for mass, upper, lower in (
        *((0.1, hanim.HIP, hanim.KNEE), (0.0465, hanim.KNEE, hanim.ANKLE), (0.0145, hanim.ANKLE, hanim.ANKLE)),
        *((0.028, hanim.SHOULDER, hanim.ELBOW), (0.016, hanim.ELBOW, hanim.WRIST), (0.006, hanim.WRIST, hanim.WRIST)),
    )
]
_COLLAR, _PELVIS = math.radians(15.0), math.radians(100.0)
_STRAIGHT = math.radians(6.0)  # A straight limb cannot tell which way shortens it, so it starts this bent.


@dataclass(frozen=True, slots=True, eq=False)
class Solution:
    root: Floats  # (poses, 3)
    rotations: Floats  # (poses, joints, 4), each in its parent's frame
    misses: Floats  # (poses, goals), metres


def hinges_of(abilities: Row) -> Rows:
    """A joint's hinges follow one another, outermost first. `ease` is how readily each gives way."""
    rows: list[tuple[int, int, float, float, float]] = []

    def add(joint: int, limb: int, ease: float, *axes: tuple[int, int, float]) -> None:
        for axis, movement, sign in axes:
            low, high = sorted(sign * abilities["ranges"][limb, movement])
            rows.append((joint, axis, low, high, ease))

    rows += [
        (hanim.ROOT, _Y, -math.inf, math.inf, 0.3),
        *((hanim.ROOT, axis, -_PELVIS, _PELVIS, 0.2) for axis in (_X, _Z)),
    ]
    for chain, joints in ((a.TRUNK, (hanim.VL5, hanim.VL1, hanim.VT6)), (a.NECK, (hanim.VC4, hanim.SKULL))):
        share = 1.0 / len(joints)
        for joint in joints:
            add(joint, chain, 0.15, (_Y, a.ROTATION, share), (_X, a.FLEXION, share), (_Z, a.ABDUCTION, -share))
    for side, out in enumerate((1.0, -1.0)):
        ball = (_X, a.FLEXION, -1.0), (_Z, a.ABDUCTION, out), (_Y, a.ROTATION, -out)
        add(hanim.HIP[side], a.HIP[side], 1.0, *ball)
        add(hanim.KNEE[side], a.KNEE[side], 1.0, (_X, a.FLEXION, 1.0))
        add(hanim.ANKLE[side], a.ANKLE[side], 1.0, *ball[:2])
        rows += [(hanim.CLAVICLE[side], axis, -_COLLAR, _COLLAR, 0.3) for axis in (_Y, _Z)]
        add(hanim.SHOULDER[side], a.SHOULDER[side], 2.0, *ball)
        add(hanim.ELBOW[side], a.ELBOW[side], 2.0, ball[0], ball[2])
        add(hanim.WRIST[side], a.WRIST[side], 1.0, (_Z, a.FLEXION, -out), (_X, a.ABDUCTION, -1.0))
    return np.array(sorted(rows, key=lambda row: row[0]), HINGE)


def goals_for(joints: Ints, places: Floats) -> Rows:
    """(poses, goals), from places (poses, goals, 3). Set `turn` and `turned` to ask for a rotation too."""
    goals = np.zeros(places.shape[:2], GOAL)
    goals["joint"], goals["place"], goals["turn"] = joints, places, quat.identity()
    return goals


def reach(
    skeleton: Skeleton,
    hinges: Rows,
    root: Floats,
    rotations: Floats,
    goals: Rows,
    support: Floats | None = None,
    tolerance: float = 1e-4,
) -> Solution:
    """From one pose to as many as `goals` has rows. The centre of mass stays near the line `support` (2, 3), if any.

    Goals that are `firm` and the balance win over the others where not all can be met.
    """
    angles = np.tile(np.clip(_angles(hinges, rotations), hinges["low"], hinges["high"]), (len(goals), 1))
    roots, result = np.tile(root, (len(goals), 1)), np.tile(rotations.astype(float), (len(goals), 1, 1))
    needed = np.zeros(JOINT_COUNT, bool)
    needed[[*hinges["joint"], *goals["joint"][0]]] = True
    for joint in range(JOINT_COUNT - 1, 0, -1):
        needed[PARENTS[joint]] |= needed[joint]
    masses, centres, rest = np.zeros(JOINT_COUNT), np.zeros((JOINT_COUNT, 3)), skeleton.rest_positions()
    for mass, start, end in _MASSES if support is not None else ():
        masses[start], centres[start] = mass, 0.45 * (rest[end] - rest[start])
    body = np.flatnonzero(needed), skeleton.offsets.astype(float), masses, centres
    misses, line = np.zeros(goals.shape), np.zeros((0, 3)) if support is None else np.array(support, dtype=float)
    solve(*body, hinges, goals, line, tolerance, roots, angles, result, misses)
    return Solution(roots, result, misses)


def _angles(hinges: Rows, rotations: Floats) -> Floats:
    angles = np.zeros(len(hinges))
    for joint in np.unique(hinges["joint"]):
        own = np.flatnonzero(hinges["joint"] == joint)
        order = "".join(dict.fromkeys("XYZ"[axis] for axis in (*hinges["axis"][own], _Y, _X, _Z)))
        angles[own] = euler.from_matrices(quat.to_matrix(rotations[None, joint].astype(float)), order)[0, : len(own)]
        if joint in (*hanim.KNEE, *hanim.ELBOW) and abs(angles[own[0]]) < _STRAIGHT:
            angles[own[0]] = _STRAIGHT if joint in hanim.KNEE else -_STRAIGHT
    return angles
