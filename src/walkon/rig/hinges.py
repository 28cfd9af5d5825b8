"""The kernel of whole-body IK. The unknowns are the root's place and the hinges' angles."""

import math

import numpy as np

from walkon.arrays import Floats, Ints, Rows
from walkon.body import hanim
from walkon.geometry.easing import clamp
from walkon.geometry.rigid import (
    NO_TURN,
    Vec,
    add,
    as_quat,
    as_vec,
    cross,
    dot,
    inverse,
    length,
    mul,
    put_quat,
    put_vec,
    quat_at,
    rotate,
    scale,
    sub,
    vec_at,
)
from walkon.kernels import kernel, routine

HINGE = np.dtype([("joint", "i8"), ("axis", "i8"), ("low", "f8"), ("high", "f8"), ("ease", "f8")])
GOAL = np.dtype([("joint", "i8"), ("place", "f8", 3), ("turn", "f8", 4), ("turned", "?"), ("firm", "?")], align=True)

_PARENTS = hanim.PARENTS
_TRIES, _SETTLING = 60, 30  # steps toward all goals, and then those in which the firm ones have the last word
_LEVER = 0.3  # metres that a radian counts for
_ROOT_EASE = 0.05
_SWAY = 0.025  # metres by which the centre of mass may be off its line


@kernel
def solve(
    joints: Ints,
    offsets: Floats,
    masses: Floats,
    centres: Floats,
    hinges: Rows,
    all_goals: Rows,
    support: Floats,
    tolerance: float,
    roots: Floats,
    all_angles: Floats,
    rotations: Floats,
    misses: Floats,
) -> None:
    """Each step solves J W Jᵀ y = e, which is as large as the goals and not as the body, and moves by W Jᵀ y."""
    count, most = len(hinges), 6 * all_goals.shape[1] + 2
    places, turns, axes = np.zeros((len(offsets), 3)), np.zeros((len(offsets), 4)), np.zeros((count, 3))
    jacobian, errors, loads = np.zeros((most, count + 3)), np.zeros(most), np.zeros((len(offsets), 4))
    normal, pulls, ease = np.zeros((most, most)), np.zeros(most), np.zeros(count + 3)
    moves, scaled = np.zeros(count + 3), np.zeros(count + 3)
    firsts = np.searchsorted(np.array([hinge.joint for hinge in hinges]), np.arange(len(offsets) + 1))
    for pose in range(len(roots)):
        goals, angles, local = all_goals[pose], all_angles[pose], rotations[pose]
        for attempt in range(_TRIES + _SETTLING + 1):
            _pose(joints, offsets, hinges, firsts, angles, vec_at(roots, pose), local, places, turns, axes)
            yielding = 1.0 if attempt < _TRIES else 0.7 ** (attempt - _TRIES + 1)
            rows = _aim(goals, yielding, firsts, places, turns, axes, jacobian, errors, misses[pose])
            if len(support):
                _weigh(joints, masses, centres, places, turns, loads)
                rows = _balance(support, hinges, places, axes, loads, jacobian, errors, rows)
            square = worst = 0.0
            for row in range(rows):
                square, worst = square + errors[row] ** 2, max(worst, abs(errors[row]))
            if (1.75 * worst < tolerance and attempt < _TRIES) or attempt == _TRIES + _SETTLING:
                break
            for at in range(count + 3):
                ease[at] = hinges[at].ease if at < count else _ROOT_EASE
            for _ in range(3):
                _step(jacobian, errors, ease, rows, 0.3 * square + 1e-7, normal, pulls, scaled, moves)
                if not _stop_at_limits(hinges, angles, moves, ease, jacobian, errors, rows):
                    break
            for at in range(count):
                angles[at] = clamp(angles[at] + moves[at] * (ease[at] > 0.0), hinges[at].low, hinges[at].high)
            put_vec(roots, pose, add(vec_at(roots, pose), (moves[count], moves[count + 1], moves[count + 2])))


@routine
def _pose(
    joints: Ints,
    offsets: Floats,
    hinges: Rows,
    firsts: Ints,
    angles: Floats,
    root: Vec,
    local: Floats,
    places: Floats,
    turns: Floats,
    axes: Floats,
) -> None:
    for joint in joints:
        parent, above, place = _PARENTS[joint], NO_TURN, root
        if parent >= 0:
            above = quat_at(turns, parent)
            place = add(vec_at(places, parent), rotate(above, vec_at(offsets, joint)))
        own = NO_TURN if firsts[joint + 1] > firsts[joint] else quat_at(local, joint)
        for at in range(firsts[joint], firsts[joint + 1]):
            axis = 1.0 * (hinges[at].axis == 0), 1.0 * (hinges[at].axis == 1), 1.0 * (hinges[at].axis == 2)
            put_vec(axes, at, rotate(above, rotate(own, axis)))
            x, y, z = scale(axis, math.sin(angles[at] / 2.0))
            own = mul(own, (x, y, z, math.cos(angles[at] / 2.0)))
        put_vec(places, joint, place)
        put_quat(local, joint, own)
        put_quat(turns, joint, mul(above, own))


@routine
def _put(jacobian: Floats, row: int, column: int, v: Vec) -> None:
    jacobian[row, column], jacobian[row + 1, column], jacobian[row + 2, column] = v


@routine
def _aim(
    goals: Rows,
    yielding: float,
    firsts: Ints,
    places: Floats,
    turns: Floats,
    axes: Floats,
    jacobian: Floats,
    errors: Floats,
    misses: Floats,
) -> int:
    row, count = 0, len(axes)
    for at in range(len(goals)):
        goal, joint = goals[at], goals[at].joint
        weight, end, rows = 1.0 if goal.firm else yielding, vec_at(places, joint), 6 if goal.turned else 3
        miss = sub(as_vec(goal.place), end)
        misses[at] = length(miss)
        errors[row], errors[row + 1], errors[row + 2] = scale(miss, weight)
        for each in range(row, row + rows):
            for column in range(count + 3):
                jacobian[each, column] = weight if column - count == each - row else 0.0
        if goal.turned:
            x, y, z, w = mul(as_quat(goal.turn), inverse(quat_at(turns, joint)))
            errors[row + 3], errors[row + 4], errors[row + 5] = scale((x, y, z), math.copysign(2 * _LEVER * weight, w))
        while joint >= 0:
            for hinge in range(firsts[joint], firsts[joint + 1]):
                axis = scale(vec_at(axes, hinge), weight)
                _put(jacobian, row, hinge, cross(axis, sub(end, vec_at(places, joint))))
                if goal.turned:
                    _put(jacobian, row + 3, hinge, scale(axis, _LEVER))
            joint = _PARENTS[joint]
        row += rows
    return row


@routine
def _weigh(joints: Ints, masses: Floats, centres: Floats, places: Floats, turns: Floats, loads: Floats) -> None:
    """The moment and the mass of all that hangs from each joint."""
    for joint in joints:
        x, y, z = scale(
            add(vec_at(places, joint), rotate(quat_at(turns, joint), vec_at(centres, joint))), masses[joint]
        )
        put_quat(loads, joint, (x, y, z, masses[joint]))
    for at in range(len(joints) - 1, 0, -1):
        for part in range(4):
            loads[_PARENTS[joints[at]], part] += loads[joints[at], part]


@routine
def _balance(
    support: Floats,
    hinges: Rows,
    places: Floats,
    axes: Floats,
    loads: Floats,
    jacobian: Floats,
    errors: Floats,
    row: int,
) -> int:
    start, way = vec_at(support, 0), sub(vec_at(support, 1), vec_at(support, 0))
    off = sub(scale(vec_at(loads, 0), 1.0 / loads[0, 3]), start)
    off, way = (off[0], 0.0, off[2]), (way[0], 0.0, way[2])
    off = sub(off, scale(way, clamp(dot(off, way) / (dot(way, way) + 1e-12), 0.0, 1.0)))
    distance = length(off)
    if distance < 0.9 * _SWAY:
        return row
    outward = scale(off, 1.0 / distance)
    errors[row] = min(_SWAY - distance, 0.0)
    for at in range(len(hinges)):
        joint = hinges[at].joint
        moment = sub(vec_at(loads, joint), scale(vec_at(places, joint), loads[joint, 3]))
        jacobian[row, at] = dot(outward, cross(vec_at(axes, at), moment)) / loads[0, 3]
    jacobian[row, len(hinges)], jacobian[row, len(hinges) + 1], jacobian[row, len(hinges) + 2] = outward
    return row + 1


@routine
def _step(
    jacobian: Floats,
    errors: Floats,
    ease: Floats,
    rows: int,
    damping: float,
    normal: Floats,
    pulls: Floats,
    scaled: Floats,
    moves: Floats,
) -> None:
    """Cholesky's factor is built row by row as the matrix is, with the reciprocals of its diagonal."""
    for row in range(rows):
        for column in range(len(ease)):
            scaled[column] = jacobian[row, column] * ease[column]
        pull = errors[row]
        for other in range(row + 1):
            total = 0.0
            for column in range(len(ease)):
                total += scaled[column] * jacobian[other, column]
            for inner in range(other):
                total -= normal[row, inner] * normal[other, inner]
            if other < row:
                normal[row, other] = total * normal[other, other]
                pull -= normal[row, other] * pulls[other]
            else:
                normal[row, row] = 1.0 / math.sqrt(max(total + damping, 1e-14))
        pulls[row] = pull * normal[row, row]
    for column in range(len(ease)):
        moves[column] = 0.0
    for row in range(rows - 1, -1, -1):
        pull = pulls[row] * normal[row, row]
        for other in range(row):
            pulls[other] -= normal[row, other] * pull
        for column in range(len(ease)):
            moves[column] += jacobian[row, column] * ease[column] * pull


@routine
def _stop_at_limits(
    hinges: Rows, angles: Floats, moves: Floats, ease: Floats, jacobian: Floats, errors: Floats, rows: int
) -> bool:
    """A hinge that would pass a limit goes up to it and stays, and the others are to make up for the rest."""
    stopped = False
    for at in range(len(hinges)):
        allowed = clamp(angles[at] + moves[at], hinges[at].low, hinges[at].high) - angles[at]
        if abs(allowed - moves[at]) > 1e-9:
            stopped, ease[at] = True, 0.0
            angles[at] += allowed
            for row in range(rows):
                errors[row] -= jacobian[row, at] * allowed
    return stopped
