"""Canes and crutches, each between its tip and the arm that leans on it."""

import math

from walkon.arrays import Row
from walkon.gait.held import fitting as f
from walkon.gait.held.leaning import nearest_grip, shoulder_at, sunk
from walkon.gait.held.resting import carried
from walkon.gait.held.rows import CANE, HEADING
from walkon.geometry.easing import clamp, ease, mix, soft_max, soft_min
from walkon.geometry.rigid import (
    Quat,
    Vec,
    about_x,
    about_y,
    add,
    between,
    cross,
    dot,
    from_axes,
    inverse,
    length,
    mul,
    put_quat,
    put_vec,
    quat_at,
    rotate,
    scale,
    sub,
    unit,
    vec_at,
)
from walkon.kernels import routine
from walkon.motion.arms import PALM, shoulder_on
from walkon.motion.grip import NOWHERE, grip_with_elbow
from walkon.motion.limbs import limb_bend
from walkon.motion.spine import PLACE, TURN

_LIFT, _DOWN_THE_SHAFT, _BEFORE_SHOULDER = 0.028, 0.08, 0.17  # metres for an adult
_CRUTCH_SPLAY = 0.3  # radians by which a crutch's elbow turns out from straight behind


@routine
def place_tip_now(holding: Row, hand: int, phase: float) -> None:
    (x, y, z), gone = carried(holding, hand, phase, _LIFT * holding.scale)
    start, end = holding.rests[hand, 0], holding.rests[hand, 1]
    # In a turn a tip goes round the feet, not across them.
    turn = end[HEADING] - start[HEADING]
    heading = mix(start[HEADING], end[HEADING], gone)
    bow = (1.0 - 2.0 * hand) * 1.3 * holding.grip_out * (1.0 - math.cos(turn / 2)) * 4.0 * gone * (1.0 - gone)
    put_vec(holding.anchors, hand, (x + bow * math.cos(heading), y, z - bow * math.sin(heading)))


@routine
def span_of(holding: Row, size: Row, hand: int) -> float:
    """The furthest that a tip can be from its shoulder."""
    if holding.kind == CANE:
        return float(holding.height + holding.reach[hand])
    to_elbow = _elbow_on_crutch(holding, size)
    stiff = size.upper_arm + size.forearm * (1.0 - PALM[1]) - holding.reach[hand]
    return float(length(to_elbow) + size.upper_arm - max(0.55 * stiff, 0.004 * holding.scale))


@routine
def hold_stick(holding: Row, hand: int, posture: Row, size: Row, abilities: Row, weight: float) -> None:
    shoulder, tip = shoulder_at(posture, size, hand), vec_at(holding.anchors, hand)
    outward, facing, k = 1.0 - 2.0 * hand, about_y(posture.heading), holding.scale
    # Only when the trunk can lean no further does the hand take the tip off the ground.
    span, level = span_of(holding, size, hand), math.hypot(shoulder[0] - tip[0], shoulder[2] - tip[2])
    tip = (tip[0], max(tip[1], shoulder[1] - math.sqrt(max(span * span - level * level, 0.0))), tip[2])

    # Someone who sits or crouches stands the stick up beside them, placed as if for a shoulder above it.
    low, nearest, above = sunk(holding, posture, size, shoulder), nearest_grip(size, abilities, hand), shoulder
    if low > 0.0:
        above = between(shoulder, add(tip, scale(_stood_up(holding, hand, facing, shoulder, tip, nearest), span)), low)
    if holding.kind == CANE:
        grip, turn = _lean_cane(holding, hand, posture, above, tip, nearest)
        palm, bar, elbow = grip, (0.0, 0.0, 1.0), NOWHERE
        if low > 0.0:  # The elbow stays down when the handle comes up to the shoulder.
            neutral = shoulder_on(size, hand, vec_at(posture.chest, PLACE), quat_at(posture.chest, TURN))
            elbow = add(neutral, scale(rotate(facing, (0.4 * outward, -0.6, -1.0)), 0.05 * k * low * low))
    else:
        # The forearm comes out of the cuff, and the hand slides to the shaft.
        grip, turn, elbow = _lean_crutch(holding, hand, posture, size, above, tip)
        palm = add(grip, rotate(turn, (0.0, -_DOWN_THE_SHAFT * k * low * low, -f.CRUTCH_GRIP_AHEAD * k * low)))
        bar = (0.0, low, 1.0 - low)
        elbow = between(elbow, add(shoulder, rotate(facing, (0.14 * outward * k, -0.2 * k, -0.25 * k))), low)
    piece = 0 if holding.kind == CANE else hand
    put_vec(holding.places, piece, grip)
    put_quat(holding.turns, piece, turn)
    grip_with_elbow(posture, size, abilities, hand, palm, rotate(turn, bar), elbow, weight)


@routine
def _stood_up(holding: Row, hand: int, facing: Quat, shoulder: Vec, tip: Vec, nearest: float) -> Vec:
    """The direction of a stick that is nearly upright, tipped as far as the arm needs to hold it."""
    ahead = rotate(inverse(facing), sub(shoulder, tip))[2] + _BEFORE_SHOULDER * holding.scale
    up = unit(rotate(facing, (-0.07 * (1.0 - 2.0 * hand), 1.0, soft_max(ahead / holding.height, -0.1, 0.1))))
    for _ in range(5):
        away = sub(add(tip, scale(up, holding.height)), shoulder)
        apart = length(away)
        lacking = soft_max(nearest + 0.03 - apart, 0.0, 0.03) - soft_max(apart - 0.88 * holding.reach[hand], 0.0, 0.03)
        up = unit(add(up, scale((away[0], 0.0, away[2]), lacking / (apart * holding.height))))
    return up


@routine
def _lean_cane(holding: Row, hand: int, posture: Row, shoulder: Vec, tip: Vec, nearest: float) -> tuple[Vec, Quat]:
    """The hand would be a little ahead of the line from shoulder to tip, and outside the hip, as far as it reaches."""
    outward, facing, cane = 1.0 - 2.0 * hand, about_y(posture.heading), holding.height
    apart, line = length(sub(shoulder, tip)), unit(sub(shoulder, tip))
    pelvis = between(vec_at(posture.hips, 0), vec_at(posture.hips, 1), 0.5)
    x, y, z = rotate(inverse(facing), sub(add(tip, scale(line, cane)), pelvis))
    x = outward * soft_max(outward * x, holding.grip_out, 0.04)
    wanted = unit(sub(add(pelvis, rotate(facing, (x, y, z + 0.045 * holding.scale))), tip))
    aside = sub(wanted, scale(line, dot(wanted, line)))

    # The angles off that line at which the arm would be straight, and folded as far as it goes.
    most = math.pi - limb_bend(apart, cane, holding.reach[hand] + 0.003)
    least = (math.pi - limb_bend(apart, cane, nearest + 0.02)) * ease(nearest - abs(apart - cane), -0.02, 0.02)
    tilt = max(soft_min(length(aside), 0.75 * most, 0.6 * most), least)
    up = add(scale(line, math.cos(tilt)), scale(unit(aside), math.sin(tilt)))
    across = unit(cross(up, rotate(facing, (-0.12 * outward, 0.0, 1.0))))
    return add(tip, scale(up, cane)), from_axes(across, up, cross(across, up))


@routine
def _lean_crutch(holding: Row, hand: int, posture: Row, size: Row, shoulder: Vec, tip: Vec) -> tuple[Vec, Quat, Vec]:
    """The cuff makes one bone of crutch and forearm, so the elbow is found first. Returns it after the grip."""
    outward, to_elbow = 1.0 - 2.0 * hand, _elbow_on_crutch(holding, size)
    lower, apart, line = length(to_elbow), length(sub(shoulder, tip)), unit(sub(shoulder, tip))
    cosine = (apart * apart + lower * lower - size.upper_arm**2) / (2.0 * apart * lower)
    tilt = math.acos(clamp(cosine, 0.97, 1.0))
    pelvis, crowded = between(vec_at(posture.hips, 0), vec_at(posture.hips, 1), 0.5), 0.0
    for _ in range(2):
        # The elbow and the handle turn out as far as it takes for the crutch to pass the hip.
        splay = _CRUTCH_SPLAY + crowded
        across = unit(cross(line, rotate(about_y(posture.heading - outward * splay), (0.0, 0.0, 1.0))))
        up = add(scale(line, math.cos(tilt)), scale(cross(line, across), math.sin(tilt)))
        across = unit(cross(up, rotate(about_y(posture.heading + 0.3 * outward * crowded), (0.0, 0.0, 1.0))))
        turn = mul(from_axes(across, up, cross(across, up)), about_x(-math.atan2(to_elbow[2], to_elbow[1])))
        grip = add(tip, rotate(turn, (0.0, holding.height, f.CRUTCH_GRIP_AHEAD * holding.scale)))
        aside = outward * rotate(about_y(-posture.heading), sub(grip, pelvis))[0]
        crowded = ease(holding.grip_out - aside, -0.01 * holding.scale, 0.08 * holding.scale)
    # The wrist lies a little inside the grip, so the elbow goes outside the cuff by as much.
    return grip, turn, add(add(tip, scale(up, lower)), scale(across, 0.05 * outward * size.forearm))


@routine
def _elbow_on_crutch(holding: Row, size: Row) -> Vec:
    """From the tip, in the crutch's own axes."""
    forearm = size.forearm * (1.0 - 0.93 * PALM[1])
    ahead = f.CRUTCH_GRIP_AHEAD * holding.scale - forearm * math.sin(f.CRUTCH_BEND)
    return 0.0, holding.height + forearm * math.cos(f.CRUTCH_BEND), ahead
