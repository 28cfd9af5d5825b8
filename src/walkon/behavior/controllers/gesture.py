"""Arm gestures: keys in wrist space, blended over whatever the arm was doing.

Everything is worked out for a left arm and mirrored for the right.
"""

import math

import numpy as np

from walkon.arrays import Floats, Row, Rows
from walkon.behavior.controllers.tracks import (
    END,
    NO_TARGET,
    READY,
    RELAX,
    START,
    STROKE,
    STROKE_END,
    STROKE_START,
    TARGET_FIELDS,
    target_point,
    track_type,
    uncut,
)
from walkon.geometry.easing import clamp, ease, glide, hermite, mix, ramp, soft_clamp, soft_max, soft_min, wrap
from walkon.geometry.rigid import (
    Quat,
    Vec,
    about_y,
    add,
    blend,
    cross,
    length,
    normalized,
    put_quat,
    quat_at,
    rotate,
    unit,
)
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.arms import from_shoulder
from walkon.motion.limbs import aim_limb, limb_bend

MOST_KEYS = 8
# A key's channels: the wrist outward, up and forward from the shoulder in arm lengths, the elbow's swivel outward,
# and then a posture's arm channels from PRONATION on. For an arm that aims, forward is toward its target.
OUT, UP, FORWARD, SWIVEL, HAND = range(5)
KEY_CHANNELS = HAND + p.ARM_CHANNELS - p.PRONATION

GESTURE = track_type(
    *TARGET_FIELDS,
    ("side", "i8"),
    ("keys", "i8"),
    ("key_times", "f8", MOST_KEYS),
    ("key_values", "f8", (MOST_KEYS, KEY_CHANNELS)),
    ("wag", "f8", KEY_CHANNELS),  # the size of an oscillation through the stroke
    ("wag_rate", "f8"),  # cycles a second
)

_HAND_LAG = 0.045  # seconds by which the hand trails the arm
# How far round an arm aims, outward from straight ahead.
_ACROSS, _BEHIND = math.radians(-32), math.radians(118)
_EASY_ACROSS, _EASY_BEHIND = math.radians(-8), math.radians(75)


@kernel
def turn_to_aim(tracks: Rows, postures: Rows, sizes: Rows, now: float) -> None:
    """Turn the chest toward what an arm aims at."""
    for row in range(len(tracks)):
        track = tracks[row]
        if now <= track.gone and track.target != NO_TARGET:
            posture, outward = postures[track.person], 1.0 - 2.0 * track.side
            target = target_point(track, postures, sizes, False)
            x, z = target[0] - posture.x, target[2] - posture.z
            round_by = outward * wrap(math.atan2(x, z) - posture.heading - posture.angles[p.CHEST_YAW])
            turn = round_by - soft_clamp(0.88 * round_by, _EASY_ACROSS, _EASY_BEHIND, 0.2)
            turn *= (1.0 - ease(abs(round_by), math.radians(140), math.pi)) * ease(math.hypot(x, z), 0.05, 0.35)
            turn = outward * soft_clamp(turn, -0.8, 0.8, 0.2) * _weight(track, now, 0.0)
            posture.angles[p.CHEST_YAW] += turn
            posture.angles[p.PELVIS_YAW] += 0.25 * posture.still * turn
            posture.angles[p.HEAD_YAW] += (1.0 - posture.attention) * turn
            posture.look[0] += turn


@kernel
def move_arms(tracks: Rows, postures: Rows, sizes: Rows, now: float) -> None:
    """Spines must be posed."""
    key = np.empty(KEY_CHANNELS)
    for row in range(len(tracks)):
        track = tracks[row]
        if now > track.gone:
            continue
        posture, size = postures[track.person], sizes[track.person]
        _sample(track, now, 0, HAND, key)
        _sample(track, now - _HAND_LAG, HAND, KEY_CHANNELS, key)
        arm_length = size.upper_arm + size.forearm
        wrist = (key[OUT] * arm_length, key[UP] * arm_length, key[FORWARD] * arm_length)
        if track.target != NO_TARGET:
            wrist = _aimed(wrist, from_shoulder(target_point(track, postures, sizes, True), posture, size, track.side))
        upper, elbow = _reach(size, _clear_of_trunk(size, wrist), key[SWIVEL])

        # The elbow leads on the way up and trails on the way down, so the hand travels on an arc near the body.
        angles, arm, weight = posture.angles, p.ARM[track.side], _weight(track, now, 0.0)
        put_quat(posture.upper_arm, track.side, blend(quat_at(posture.upper_arm, track.side), upper, weight))
        angles[arm + p.ELBOW] = mix(angles[arm + p.ELBOW], elbow, _weight(track, now, 0.25))
        angles[arm + p.ELBOW] += 2.0 * weight * (1.0 - weight) * max(1.2 - elbow, 0.0)
        for channel in range(HAND, KEY_CHANNELS):
            own = arm + p.PRONATION + channel - HAND
            angles[own] = mix(angles[own], key[channel], weight)


@routine
def _weight(track: Row, now: float, lead: float) -> float:
    """How much the gesture has of the arm. It is still rising at `ready`, so that the arm does not stop there."""
    times = track.times
    risen = min(times[READY] + 0.15, times[STROKE])
    rising = glide(now, times[START], mix(risen, times[START], lead))
    return rising * (1.0 - glide(now, mix(times[RELAX], times[END], 0.5 * lead), times[END])) * uncut(track, now)


@routine
def _sample(track: Row, now: float, first: int, end: int, key: Floats) -> None:
    """Some channels of a spline that carries its velocity through the keys and never overshoots them."""
    times, values, last = track.key_times, track.key_values, track.keys - 1
    a = 0
    while a < last - 1 and times[a + 1] <= now:
        a += 1
    b = min(a + 1, last)
    share, span = ramp(now, times[a], times[b]), times[b] - times[a]
    stroke = track.times
    wagging = ease(now, stroke[STROKE_START] - 0.1, stroke[STROKE])
    wagging *= 1.0 - ease(now, max(stroke[STROKE_END] - 0.3, stroke[STROKE]), stroke[STROKE_END] + 0.1)
    wag = wagging * math.cos(math.tau * track.wag_rate * (now - stroke[STROKE]))
    for channel in range(first, end):
        slope_a, slope_b = _slope(track, a, channel) * span, _slope(track, b, channel) * span
        key[channel] = (
            hermite(values[a, channel], slope_a, values[b, channel], slope_b, share) + wag * track.wag[channel]
        )


@routine
def _slope(track: Row, key: int, channel: int) -> float:
    if key == 0 or key == track.keys - 1:
        return 0.0
    times, values = track.key_times, track.key_values
    before = (values[key, channel] - values[key - 1, channel]) / (times[key] - times[key - 1])
    after = (values[key + 1, channel] - values[key, channel]) / (times[key + 1] - times[key])
    return float(2.0 * before * after / (before + after)) if before * after > 0.0 else 0.0


@routine
def _aimed(wrist: Vec, target: Vec) -> Vec:
    """Turn a wrist position so that its forward lies toward the target, as far as a shoulder goes."""
    level = math.hypot(target[0], target[2])
    round_by = _ACROSS + (math.atan2(target[0], target[2]) - _ACROSS) % math.tau
    if round_by > _BEHIND:
        # Out of range, the arm waits at the nearer limit, and passes in front to the other one.
        round_by = mix(_BEHIND, _ACROSS, ease(round_by, math.radians(170), math.radians(270)))
    # Straight below or above, a target has no direction round the body.
    round_by = mix(math.radians(30), round_by, ease(level, 0.0, 0.15))
    rise = math.atan2(target[1], level) + math.atan2(wrist[1], wrist[2])
    # The finger stops short of a near target.
    reach = soft_max(soft_min(length(wrist), length(target) - 0.38 * length(wrist), 0.02), 0.5 * length(wrist), 0.02)
    return rotate(about_y(round_by), (0.0, reach * math.sin(rise), reach * math.cos(rise)))


@routine
def _clear_of_trunk(size: Row, wrist: Vec) -> Vec:
    """Push a wrist out of the body, whose sections are taken as ellipses."""
    trunk, last = size.trunk, len(size.trunk) - 1
    x, y, z = add(wrist, (size.shoulder[0], size.shoulder[1], size.shoulder[2]))
    place = clamp((y - trunk[0, 0]) / (trunk[last, 0] - trunk[0, 0]), 0.0, 1.0) * last
    below = min(int(place), last - 1)
    half_width, front, back = (
        mix(trunk[below, 1], trunk[below + 1, 1], place - below),
        mix(trunk[below, 2], trunk[below + 1, 2], place - below),
        mix(trunk[below, 3], trunk[below + 1, 3], place - below),
    )
    middle, margin = (front + back) / 2, 1.6 * size.arm_radius
    inside = math.hypot(x / (half_width + margin), (z - middle) / (front - middle + margin)) + 1e-9
    push = (soft_max(inside, 1.0, 0.15) / inside - 1.0) * (1.0 - ease(y, size.shoulder[1], size.eye_height))
    return wrist[0] + push * x, wrist[1], wrist[2] + push * (z - middle)


@routine
def _reach(size: Row, wrist: Vec, swivel: float) -> tuple[Quat, float]:
    """The upper arm's rotation and the elbow's flexion. With no swivel, a forward arm has its elbow straight down."""
    arm_length = size.upper_arm + size.forearm
    elbow = limb_bend(size.upper_arm, size.forearm, soft_min(length(wrist), 0.995 * arm_length, 0.02 * arm_length))
    along = unit(wrist)
    # An arm that comes across the body lifts its elbow round it.
    swivel += size.arm_hang + 1.1 * soft_max(-along[0], 0.0, 0.3)
    swing = cross((0.0, 0.0, 1.0), along)
    hinge = rotate(
        normalized((swing[0], swing[1], swing[2], 1.0 + along[2])), (math.cos(swivel), math.sin(swivel), 0.0)
    )
    return aim_limb(size.upper_arm, size.forearm, -elbow, along, hinge), elbow
