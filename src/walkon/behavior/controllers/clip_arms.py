"""The arms, fingers and face of the scores that are playing, each within what the person can do."""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.behavior.controllers.clips import HEAD, PLAYS, STEPS, vigour_in
from walkon.body import abilities as a
from walkon.body import hanim
from walkon.gait.played import score as s
from walkon.geometry.easing import clamp, ease, mix
from walkon.geometry.rigid import (
    NO_TURN,
    Quat,
    blend,
    mul,
    normalized,
    put_quat,
    quat_at,
    rotate,
    small_turn,
)
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.arm_limits import no_further_than
from walkon.motion.arms import DOWN, off_thigh
from walkon.motion.limbs import swing_between
from walkon.motion.ranges import elbow_room, highest_lift, within

_ACTING = 0.9  # less than all, so that what a gesture then takes can be told
_MOST_ASIDE = 0.15  # radians by which a hanging arm gives way to hips that are broader than the performer's


@kernel
def place_arms(tracks: Rows, postures: Rows, sizes: Rows, abilities: Rows) -> None:
    for kind in range(3):
        for row in range(len(tracks)):
            track = tracks[row]
            if track.kind == kind and track.weight > 0.0:
                for side in range(2):
                    _place_arm(track, postures[track.person], sizes[track.person], abilities[track.person], side)
    for row in range(len(tracks)):
        for side in range(2):
            tracks[row].acting[side] = postures[tracks[row].person].acting[side]


@routine
def _place_arm(track: Row, posture: Row, size: Row, abilities: Row, side: int) -> None:
    arm, angles, first = track.row[s.ARM[side] :], posture.angles, p.ARM[side] + p.ELBOW
    weight = track.weight * track.parts[side]
    weight *= 1.0 - posture.gripping[side] * (1.0 - posture.still if track.spared[side] else 1.0)
    if not (track.additive or track.impaired):
        # An arm that only hangs in the clip stays in the lap, swings with a walk, or keeps the tone that it has.
        taken = max(posture.seated, ease(abs(abilities.held[a.ELBOW[side], a.FLEXION]), 0.0, 0.3))
        if track.hangs[side] and track.kind != STEPS:
            weight *= 1.0 - max(taken, 1.0 - posture.still)
        else:
            weight *= mix(1.0, ease(arm[s.RAISED], 0.0, 0.4), taken)
    track.arms[side] = weight
    if weight == 0.0:
        return
    below, upper = quat_at(posture.upper_arm, side), normalized((arm[0], arm[1], arm[2], arm[3]))
    upper = blend(
        below, mul(below, upper) if track.additive else upper, weight * vigour_in(track, abilities, a.SHOULDER[side])
    )
    elbow = angles[first]
    for channel in range(4):
        joint = a.ELBOW[side] if channel < 2 else a.WRIST[side]
        change = arm[s.ELBOW + channel] - (0.0 if track.additive else angles[first + channel])
        angles[first + channel] += weight * vigour_in(track, abilities, joint) * change
    if posture.limited:
        low, high = elbow_room(abilities, side)
        angles[first] = within(angles[first], min(low, elbow), max(high, elbow), 0.1 * weight)
        upper = blend(upper, lifted(upper, abilities, side), ease(weight, 0.0, 0.3))
    angles[first] = max(angles[first], 0.0)
    aside = weight * (1.0 - arm[s.RAISED]) * min(off_thigh(posture, size, side, upper), _MOST_ASIDE)
    put_quat(posture.upper_arm, side, mul(small_turn(0.0, 0.0, aside), upper))
    if track.kind == PLAYS:
        posture.acting[side] = mix(posture.acting[side], _ACTING, weight)
        posture.homing[side] = mix(posture.homing[side], 0.7 * ease(arm[s.RAISED], 0.0, 0.4), weight)


@routine
def lifted(upper: Quat, abilities: Row, side: int) -> Quat:
    """An upper arm no higher than its muscles can raise it."""
    along = rotate(upper, DOWN)
    return mul(swing_between(along, no_further_than(along, DOWN, highest_lift(abilities, side))), upper)


@kernel
def finish_hands(tracks: Rows, postures: Rows, abilities: Rows, rotations: Floats, faces: Floats) -> None:
    """Fingers, as far as nothing else has taken the hand, and the face."""
    for kind in range(3):
        for row in range(len(tracks)):
            track = tracks[row]
            if track.kind != kind or track.weight == 0.0:
                continue
            for side in range(2 * track.moves_fingers):
                _curl(track, postures[track.person], abilities[track.person], side, rotations[track.person])
            for shape in range(track.width - s.FACE):
                shown = track.weight * track.parts[HEAD] * track.row[s.FACE + shape]
                faces[track.person, shape] = max(faces[track.person, shape], shown)


@routine
def _curl(track: Row, posture: Row, abilities: Row, side: int, pose: Floats) -> None:
    wrist, left = a.WRIST[side], (1.0 - posture.acting[side]) / max(1.0 - track.acting[side], 1e-6)
    hindered = max(abilities.stiffness[wrist], abilities.rest_tremor[wrist], 1.0 - abilities.strength[wrist, 0, 0])
    weight = track.arms[side] * clamp(left, 0.0, 1.0) * (1.0 - ease(hindered, 0.0, 0.5))
    posture.hand_shape[side, 0] = math.inf  # The joints no longer hold the shape that was noted.
    for link in range(hanim.HAND_JOINTS):
        x, y, z = track.row[s.FINGERS + 3 * (side * hanim.HAND_JOINTS + link) :][:3]
        below = quat_at(pose, hanim.THUMB[side] + link)
        turn = mul(below if track.additive else NO_TURN, small_turn(x, y, z))
        put_quat(pose, hanim.THUMB[side] + link, blend(below, turn, weight))
