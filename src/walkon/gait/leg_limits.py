"""The backstop on the legs' ranges: the nearest pose within them, with every planted foot still on its footprint.

Cycles are solved within the ranges for an average figure on a straight path, so this has little to do there. It takes
up other proportions, turns, stray steps and changes of condition. It also locks back a knee that snaps.
"""

import math

import numpy as np

from walkon.arrays import Floats, Ints, Row, Rows
from walkon.body import abilities as a
from walkon.body import hanim
from walkon.gait import cycles as c
from walkon.gait.anatomy import ankle_angles, hip_angles
from walkon.gait.foot import roll, toe_bend
from walkon.geometry.easing import clamp, ease, mix
from walkon.geometry.rigid import (
    Quat,
    Vec,
    about_x,
    about_y,
    add,
    inverse,
    length,
    mul,
    put_quat,
    put_vec,
    quat_at,
    rotate,
    scale,
    small_turn,
    sub,
    vec_at,
)
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.limbs import aim_limb, limb_bend, limb_length

# What may change, in leg lengths and radians: the pelvis's place and turn, and then these for each leg.
_PELVIS, _PER_LEG = 6, 6
_KNEE, _PITCH, _SWIVEL, _ASIDE, _UP, _AHEAD = range(_PER_LEG)
# How readily each gives: the square of a change that costs the same.
_GIVE = np.array([0.5, 1.0, 0.5, 30.0, 30.0, 20.0, *(300.0, 150.0, 200.0, 4.0, 4.0, 6.0) * 2])
_UNKNOWNS = len(_GIVE)
# What is bounded, for each leg. After the hip's three angles:
_DORSIFLEXION, _EVERSION, _KNEE_FLEXION, _GAP, _LIFT = range(3, 8)
_BOUNDS = 8
_SLACK = 0.08  # Ranges that cannot all be met give a little, and the feet do not.
_ROUNDS, _SWEEPS = 7, 20
_TRUSTED_SHIFT, _TRUSTED_TURN = 0.04, 0.25
_SETTLED = 2e-4  # a change after which the next would be about its square
_NUDGE, _MOST_GAP = 1e-5, 0.0002

# A leg as the stepper left it. The ground is the foot's rotation with its pitch taken out.
_LEG = np.dtype(
    [("ankle", "f8", (1, 3)), ("hinge", "f8", (1, 3)), ("ground", "f8", (1, 4)), ("knee", "f8")], align=True
)


def limit_legs(people: Ints, tables: tuple[Rows, Rows, Rows, Rows], roots: Floats, rotations: Floats) -> None:
    """`tables` are everybody's feet, sizes, abilities and postures."""
    _limit_legs(people, *tables, roots, rotations, np.zeros(2, _LEG))


@kernel
def _limit_legs(
    people: Ints, feet: Rows, sizes: Rows, abilities: Rows, postures: Rows, roots: Floats, rotations: Floats, legs: Rows
) -> None:
    change, aim, pulls = np.zeros(len(_GIVE)), np.zeros(len(_GIVE)), np.zeros(2 * _BOUNDS)
    bounds, values, slopes = np.zeros((2 * _BOUNDS, 2)), np.zeros((2, 2 * _BOUNDS)), np.zeros((2 * _BOUNDS, len(_GIVE)))
    for person in people:
        size, pose, root = sizes[person], rotations[person], vec_at(roots, person)
        pelvis, inside = quat_at(pose, hanim.ROOT), True
        for place in range(len(change)):
            change[place] = 0.0
        for side in range(2):
            foot, first = feet[person, side], side * _BOUNDS
            thigh, turned = _note_leg(legs[side], foot, size, side, root, pose)
            _note_bounds(abilities[person], foot, postures[person], legs[side].knee, side, bounds[first:])
            _put_angles(pelvis, thigh, legs[side].knee, turned, side, values[0, first:])
            for bound in range(first, first + _GAP):
                inside &= bounds[bound, 0] <= values[0, bound] <= bounds[bound, 1]
                pulls[bound] = 0.0
            pulls[first + _GAP] = pulls[first + _LIFT] = 0.0
        if inside:
            continue
        for _ in range(_ROUNDS):
            _linearise(legs, feet[person], size, root, pelvis, change, values, slopes)
            _project(bounds, values[0], slopes, pulls, values[1], aim)
            if _move_toward(aim, change) < _SETTLED:
                break
        _put_pose(legs, feet[person], size, root, pelvis, change, postures[person], pose)
        put_vec(roots, person, add(root, scale((change[0], change[1], change[2]), size.leg)))


@routine
def _note_leg(leg: Row, foot: Row, size: Row, side: int, root: Vec, pose: Floats) -> tuple[Quat, Quat]:
    """Returns the rotations of the thigh and the foot in the world."""
    pelvis, hinge = quat_at(pose, hanim.ROOT), quat_at(pose, hanim.KNEE[side])
    thigh = mul(pelvis, quat_at(pose, hanim.HIP[side]))
    shank = mul(thigh, hinge)
    turned = mul(shank, quat_at(pose, hanim.ANKLE[side]))
    hip = add(root, rotate(pelvis, ((1.0 - 2.0 * side) * size.hip, 0.0, 0.0)))
    put_vec(leg.ankle, 0, add(add(hip, rotate(thigh, (0.0, -size.thigh, 0.0))), rotate(shank, (0.0, -size.shank, 0.0))))
    put_vec(leg.hinge, 0, rotate(thigh, (1.0, 0.0, 0.0)))
    put_quat(leg.ground, 0, mul(turned, about_x(foot.channels[c.PITCH])))
    leg.knee = 2.0 * math.atan2(hinge[0], hinge[3])
    return thigh, turned


@routine
def _note_bounds(abilities: Row, foot: Row, posture: Row, knee: float, side: int, bounds: Floats) -> None:
    for end in range(2):
        for axis in range(3):
            bounds[axis, end] = abilities.ranges[a.HIP[side], axis, end]
        bounds[_DORSIFLEXION, end] = abilities.ranges[a.ANKLE[side], a.FLEXION, end]
        bounds[_EVERSION, end] = abilities.ranges[a.ANKLE[side], a.ABDUCTION, end]
        bounds[_KNEE_FLEXION, end] = abilities.ranges[a.KNEE[side], a.FLEXION, end]
        bounds[_GAP, end], bounds[_LIFT, end] = 0.0, end
    least, most = bounds[_KNEE_FLEXION, 0], bounds[_KNEE_FLEXION, 1]
    locked = min(4.0 * abilities.snaps_knee[side], 1.0) * (1.0 - posture.still) * (1.0 - ease(knee, 0.25, 0.6))
    locked *= ease(foot.stance, 0.08, 0.32) - ease(foot.stance, 0.6, 0.92)
    if locked > 0.0 and least < 0.0:
        bounds[_KNEE_FLEXION, 0] = bounds[_KNEE_FLEXION, 1] = mix(min(knee, most), 0.9 * least, locked)


@routine
def _put_angles(pelvis: Quat, thigh: Quat, knee: float, foot: Quat, side: int, values: Floats) -> None:
    values[0], values[1], values[2] = hip_angles(pelvis, thigh, side)
    values[_DORSIFLEXION], values[_EVERSION] = ankle_angles(thigh, knee, foot, side)
    values[_KNEE_FLEXION] = knee


@routine
def _changed(
    leg: Row, foot: Row, size: Row, side: int, root: Vec, pelvis: Quat, change: Floats
) -> tuple[Quat, Vec, Vec, Vec, Quat]:
    """The pelvis's rotation, the hip's place, the way from it to the ankle, the knee's axis and the foot's rotation."""
    own, ground, pitch = change[_PELVIS + side * _PER_LEG :], quat_at(leg.ground, 0), foot.channels[c.PITCH]
    pelvis = mul(pelvis, small_turn(change[3], change[4], change[5]))
    hip = add(root, scale((change[0], change[1], change[2]), size.leg))
    hip = add(hip, rotate(pelvis, ((1.0 - 2.0 * side) * size.hip, 0.0, 0.0)))
    # The foot rolls as it does in a step, so its sole neither slides nor comes any nearer the ground.
    before, after = roll(size, pitch, foot.swing), roll(size, pitch + own[_PITCH], foot.swing)
    rolled = (0.0, after[1] - after[2] - before[1] + before[2], after[0] - before[0])
    free = size.leg * ease(foot.swing, 0.04, 0.35) * ease(1.0 - foot.swing, 0.06, 0.35)
    ankle = add(vec_at(leg.ankle, 0), rotate(ground, add(rolled, scale((own[_ASIDE], own[_UP], own[_AHEAD]), free))))
    hinge = rotate(about_y(own[_SWIVEL]), vec_at(leg.hinge, 0))
    return pelvis, hip, sub(ankle, hip), hinge, mul(ground, about_x(-pitch - own[_PITCH]))


@routine
def _linearise(
    legs: Rows, feet: Rows, size: Row, root: Vec, pelvis: Quat, change: Floats, values: Floats, slopes: Floats
) -> None:
    """Each bounded value is then about values[0] + slopes @ change."""
    for side in range(2):
        first, own = side * _BOUNDS, _PELVIS + side * _PER_LEG
        for trial in range(-1, _PELVIS + _PER_LEG):
            place, nudged = trial if trial < _PELVIS else own + trial - _PELVIS, int(trial >= 0)
            change[place] += _NUDGE * nudged
            turned, _, toward, hinge, foot = _changed(legs[side], feet[side], size, side, root, pelvis, change)
            knee, found = legs[side].knee + change[own + _KNEE], values[nudged, first:]
            _put_angles(turned, aim_limb(size.thigh, size.shank, knee, toward, hinge), knee, foot, side, found)
            found[_GAP] = (length(toward) - limb_length(size.thigh, size.shank, knee)) / size.leg
            found[_LIFT] = change[own + _UP]
            change[place] -= _NUDGE * nudged
            for bound in range(first, first + _BOUNDS * nudged):
                slopes[bound, place] = (values[1, bound] - values[0, bound]) / _NUDGE
        # A flat foot lifts its ankle whichever way it rolls, and such a corner would mislead.
        slopes[first + _GAP, own + _PITCH] = 0.0
    for bound in range(len(slopes)):
        for place in range(len(change)):
            values[0, bound] -= slopes[bound, place] * change[place]


@routine
def _project(bounds: Floats, values: Floats, slopes: Floats, pulls: Floats, gives: Floats, change: Floats) -> None:
    """The least change that meets the bounds, by Hildreth's method: each bound's pull is set in turn."""
    for place in range(len(change)):
        change[place] = 0.0
        for bound in range(len(pulls)):
            change[place] += _GIVE[place] * slopes[bound, place] * pulls[bound]
    for bound in range(len(pulls)):
        gives[bound] = 1e-9
        for place in range(_UNKNOWNS):
            gives[bound] += _GIVE[place] * slopes[bound, place] ** 2
    for _ in range(_SWEEPS):
        moved = 0.0
        for bound in range(len(pulls)):
            value, give = values[bound], gives[bound]
            for place in range(_UNKNOWNS):
                value += slopes[bound, place] * change[place]
            let_go = value - give * pulls[bound]
            pull = (clamp(let_go, bounds[bound, 0], bounds[bound, 1]) - let_go) / (
                give + _SLACK * (bound % _BOUNDS < _GAP)
            )
            if pull != pulls[bound]:
                step, pulls[bound] = pull - pulls[bound], pull
                moved = max(moved, abs(step) * give)
                for place in range(_UNKNOWNS):
                    change[place] += _GIVE[place] * slopes[bound, place] * step
        if moved < 0.01 * _SETTLED:
            break


@routine
def _move_toward(aim: Floats, change: Floats) -> float:
    """No further than the slopes can be trusted. Returns the largest change that was wanted."""
    furthest, largest = 1.0, 0.0
    for place in range(len(change)):
        largest = max(largest, abs(aim[place] - change[place]))
        furthest = max(furthest, abs(aim[place] - change[place]) / (_TRUSTED_SHIFT if place < 3 else _TRUSTED_TURN))
    for place in range(len(change)):
        change[place] += (aim[place] - change[place]) / furthest
    return largest


@routine
def _put_pose(
    legs: Rows, feet: Rows, size: Row, root: Vec, pelvis: Quat, change: Floats, posture: Row, pose: Floats
) -> None:
    for axis in range(3):
        posture.angles[p.PELVIS_PITCH + axis] += change[3 + axis]
    for side in range(2):
        foot, own = feet[side], _PELVIS + side * _PER_LEG
        turned, hip, toward, hinge, foot_turn = _changed(legs[side], foot, size, side, root, pelvis, change)
        # Whatever is left unsolved goes to the knee, so that the foot holds.
        knee, reach = legs[side].knee + change[own + _KNEE], length(toward)
        least, most = (
            limb_bend(size.thigh, size.shank, reach + _MOST_GAP),
            limb_bend(size.thigh, size.shank, reach - _MOST_GAP),
        )
        knee = math.copysign(clamp(abs(knee), least, most), knee)
        thigh = aim_limb(size.thigh, size.shank, knee, toward, hinge)
        put_vec(posture.hips, side, hip)
        put_vec(posture.knees, side, add(hip, rotate(thigh, (0.0, -size.thigh, 0.0))))
        put_quat(pose, hanim.ROOT, turned)
        put_quat(pose, hanim.HIP[side], mul(inverse(turned), thigh))
        put_quat(pose, hanim.KNEE[side], about_x(knee))
        put_quat(pose, hanim.ANKLE[side], mul(inverse(mul(thigh, about_x(knee))), foot_turn))
        put_quat(pose, hanim.TOE[side], about_x(-toe_bend(foot.channels[c.PITCH] + change[own + _PITCH], foot.swing)))
