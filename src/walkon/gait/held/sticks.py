"""Canes and crutches, each between its tip and the arm that leans on it."""

import math

from walkon.arrays import Row
from walkon.gait.held import fitting as f
from walkon.gait.held.leaning import nearest_grip, shoulder_at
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
    rotate,
    scale,
    sub,
    unit,
    vec_at,
)
from walkon.kernels import routine
from walkon.motion.grip import NOWHERE, PALM, grip_with_elbow
from walkon.motion.limbs import limb_bend

_LIFT = 0.028  # metres for an adult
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
    # Someone seated lets go of a crutch, which stands as it did.
    let_go = 0.0 if holding.kind == CANE else posture.seated
    shoulder = (shoulder[0], shoulder[1] + (posture.lowered if let_go else 0.0), shoulder[2])
    # Only when the trunk can lean no further does the hand take the tip off the ground.
    span, level = span_of(holding, size, hand), math.hypot(shoulder[0] - tip[0], shoulder[2] - tip[2])
    tip = (tip[0], max(tip[1], shoulder[1] - math.sqrt(max(span * span - level * level, 0.0))), tip[2])

    if holding.kind == CANE:
        grip, turn = _lean_cane(holding, hand, posture, shoulder, tip, nearest_grip(size, abilities, hand))
        elbow = NOWHERE
    else:
        grip, turn, elbow = _lean_crutch(holding, hand, posture, size, shoulder, tip)
    piece = 0 if holding.kind == CANE else hand
    put_vec(holding.places, piece, grip)
    put_quat(holding.turns, piece, turn)
    grip_with_elbow(posture, size, abilities, hand, grip, rotate(turn, (0.0, 0.0, 1.0)), elbow, weight * (1.0 - let_go))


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
