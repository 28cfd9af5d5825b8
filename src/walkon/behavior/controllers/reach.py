"""Reaching. The trunk and legs take up a planned pose, and the arm is solved in each frame for where they got to."""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.behavior.controllers.effort import HAND_CHANNELS, overshoot, take_arm, take_hand, unspent
from walkon.behavior.controllers.tracks import (
    END,
    RELAX,
    STROKE,
    STROKE_START,
    TARGET_FIELDS,
    target_point,
    track_type,
    uncut,
)
from walkon.body import hanim
from walkon.geometry.easing import ease, glide, mix, ramp, soft_clamp
from walkon.geometry.rigid import (
    Quat,
    Vec,
    about_y,
    add,
    as_vec,
    between,
    cross,
    dot,
    inverse,
    length,
    quat_at,
    rotate,
    scale,
    sub,
    unit,
    vec_at,
)
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.arm_limits import girdle_lock
from walkon.motion.arms import from_shoulder, gravity_on, shoulder_on
from walkon.motion.reaching import arm_end, elbow_for, follow, in_front
from walkon.motion.spine import chest_on, rough_eyes

REACH = track_type(
    *TARGET_FIELDS,
    ("offset", "f8", 3),  # from the target
    ("side", "i8"),
    ("leans_only", "?"),  # something else places the arm
    ("body", "f8", p.HEAD_PITCH),  # a posture's channels for the pelvis and chest
    ("looks", "?"),  # the gaze is on the target too
    ("looks_up", "f8", 2),  # the times between which it leaves, if that is before the hand does
    ("crouch", "f8"),
    ("goal", "f8", (1, 3)),  # the target as the shoulder sees it in that pose
    ("upper", "f8", (1, 4)),  # and the arm
    ("elbow", "f8"),
    ("hand", "f8", HAND_CHANNELS),
    ("tip", "f8", 3),  # what goes to the target, in the forearm's frame
)

_MOST_CORRECTION, _EASY_NECK = math.radians(12), math.radians(50)
_OPENING = (-0.1, -0.22, -0.3, 0.55)  # what the curls and the spread gain in mid-flight


@kernel
def lean_to_reach(tracks: Rows, postures: Rows, now: float) -> None:
    for row in range(len(tracks)):
        track = tracks[row]
        if now > track.gone:
            continue
        posture, weight = postures[track.person], _weight(track, now)
        angles, standing = posture.angles, weight * posture.still * (1.0 - posture.seated)
        for channel in range(p.CHEST_PITCH):
            if channel != p.HEIGHT:
                angles[channel] = mix(angles[channel], track.body[channel], standing)
        posture.crouch = mix(posture.crouch, track.crouch, standing)
        for axis in range(3):
            change = weight * (track.body[p.CHEST_PITCH + axis] - angles[p.CHEST_PITCH + axis])
            angles[p.CHEST_PITCH + axis] += change
            angles[p.HEAD_PITCH + axis] += 0.6 * change * (1.0 if axis == 2 else 1.0 - posture.attention)


@kernel
def correct_lean(tracks: Rows, postures: Rows, sizes: Rows, roots: Floats, rotations: Floats, now: float) -> None:
    """Bend the spine a little more or less, since a seat or a stiff leg holds the pelvis elsewhere than planned."""
    for row in range(len(tracks)):
        track = tracks[row]
        if now > track.gone:
            continue
        posture, size = postures[track.person], sizes[track.person]
        root, pelvis = vec_at(roots, track.person), quat_at(rotations[track.person], hanim.ROOT)
        # Until the pose is reached, the lack is mostly what the trunk has still to do.
        weight = _weight(track, now) ** 4 * max(posture.still, posture.seated)
        chest, turn = chest_on(size, posture.angles, root, pelvis)
        shoulder = shoulder_on(size, track.side, chest, turn)
        toward = sub(add(target_point(track, postures, sizes, False), as_vec(track.offset)), shoulder)
        waist = add(root, scale(sub(chest, root), 0.35))
        moment = cross(sub(shoulder, waist), unit(toward))
        gain = (length(toward) - length(vec_at(track.goal, 0))) / (dot(moment, moment) + (0.08 * size.leg) ** 2)
        about_own_axes = rotate(inverse(pelvis), moment)
        for axis in range(3):
            change = soft_clamp(gain * about_own_axes[axis], -_MOST_CORRECTION, _MOST_CORRECTION, 0.1)
            posture.angles[p.CHEST_PITCH + axis] += weight * change
        if track.looks:
            looking = _weight(track, now) * (1.0 - glide(now, track.looks_up[0], track.looks_up[1]))
            _face(posture, sub(add(shoulder, toward), rough_eyes(size, chest, turn)), looking)


@routine
def _face(posture: Row, toward: Vec, weight: float) -> None:
    """The gaze has aimed the head from where an upright body would have it."""
    angles = posture.angles
    x, y, z = rotate(about_y(-posture.heading), toward)
    ahead = max(z, 0.0) + 0.3 * abs(y) + 1e-6
    for axis, wanted in ((0, 0.75 * math.atan2(-y, math.hypot(x, z))), (1, 0.85 * math.atan2(x, ahead))):
        chest = angles[p.CHEST_PITCH + axis]
        wanted = chest + soft_clamp(wanted - chest, -_EASY_NECK, _EASY_NECK, 0.1)
        angles[p.HEAD_PITCH + axis] = mix(angles[p.HEAD_PITCH + axis], wanted, weight * posture.attention)


@kernel
def reach_arms(tracks: Rows, postures: Rows, sizes: Rows, abilities: Rows, now: float) -> None:
    """Spines must be posed."""
    for row in range(len(tracks)):
        track = tracks[row]
        if now > track.gone or now < track.times[STROKE_START] or track.leans_only:
            continue
        posture, size, able = postures[track.person], sizes[track.person], abilities[track.person]
        side, times = track.side, track.times
        target = add(target_point(track, postures, sizes, True), as_vec(track.offset))
        target = from_shoulder(target, posture, size, side)
        lifted = posture.shrug * size.collar[0] * (1.0 - girdle_lock(able, side))
        target = sub(target, (0.0, lifted, 0.0))
        # While the trunk is on its way, the arm makes for the pose that it will need once the trunk is there.
        target = between(vec_at(track.goal, 0), target, _weight(track, now) ** 5)
        upper, elbow = _arm_for(track, size, able, target, gravity_on(posture, side))

        weight = _weight(track, now) * unspent(able, side, now - times[STROKE])
        past = overshoot(able, side, now, times[STROKE_START], times[STROKE]) * uncut(track, now)
        take_arm(posture, side, upper, elbow, weight + past, weight)
        # The hand opens on the way and has its shape before it arrives.
        gone = ramp(now, times[STROKE_START], times[STROKE])
        take_hand(posture, side, track.hand, weight * (2.0 - weight))
        opening = math.sin(math.pi * gone) ** 2 * uncut(track, now)
        for channel in range(len(_OPENING)):
            posture.angles[p.ARM[side] + p.INDEX_CURL + channel] += opening * _OPENING[channel]
        # Tremor grows toward the target, and the touch stills it.
        touching = ease(now, times[STROKE] - 0.12, times[STROKE] - 0.02) * (
            1.0 - ease(now, times[RELAX], times[RELAX] + 0.15)
        )
        posture.homing[side] = mix(posture.homing[side], (0.3 + 0.9 * weight) * (1.0 - 0.93 * touching), weight)


@routine
def _weight(track: Row, now: float) -> float:
    times = track.times
    rising = glide(now, times[STROKE_START], times[STROKE])
    return rising * (1.0 - glide(now, times[RELAX], times[END])) * uncut(track, now)


@routine
def _arm_for(track: Row, size: Row, abilities: Row, target: Vec, down: Vec) -> tuple[Quat, float]:
    upper, tip = quat_at(track.upper, 0), as_vec(track.tip)
    reached = rotate(upper, arm_end(size, track.elbow, tip))
    # The fingertip goes where the plan had it, and as much further as the target is from where the plan had that.
    goal = add(reached, sub(in_front(size, tip, target), in_front(size, tip, vec_at(track.goal, 0))))
    elbow = track.elbow + elbow_for(size, length(tip), length(goal)) - elbow_for(size, length(tip), length(reached))
    return follow(size, abilities, track.side, (upper, elbow), tip, goal, down, True)
