"""Arm gestures: keys in wrist space, blended over whatever the arm was doing.

Everything is worked out for a left arm and mirrored for the right.
"""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.behavior.controllers.effort import HAND_CHANNELS, overshoot, take_arm, take_hand, unspent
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
    pelvis_share,
    target_point,
    track_type,
    uncut,
)
from walkon.body.abilities import TRUNK
from walkon.geometry.easing import ease, glide, hermite, mix, ramp, soft_clamp, soft_max, soft_min, wrap
from walkon.geometry.rigid import Vec, about_x, about_y, add, inverse, length, mul, put_quat, quat_at, rotate
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.arm_limits import hand_allows
from walkon.motion.arms import from_shoulder, gravity_on
from walkon.motion.ranges import spine_room, within
from walkon.motion.reaching import arm_end, arm_to, follow, trunk_push

MOST_KEYS = 8
# A key's channels: the wrist outward, up and forward from the shoulder in arm lengths, the elbow's swivel outward,
# and then a posture's arm channels from PRONATION on. For an arm that aims, forward is toward its target.
OUT, UP, FORWARD, SWIVEL, HAND = range(5)
KEY_CHANNELS = HAND + HAND_CHANNELS

GESTURE = track_type(
    *TARGET_FIELDS,
    ("side", "i8"),
    ("keys", "i8"),
    ("key_times", "f8", MOST_KEYS),
    ("key_values", "f8", (MOST_KEYS, KEY_CHANNELS)),
    ("wag", "f8", KEY_CHANNELS),  # the size of an oscillation through the stroke
    ("wag_rate", "f8"),  # cycles a second
    ("lift", "f8"),  # the share of the way from the resting arm to the keys that the arm goes
    ("dexterity", "f8"),  # the same for the hand
    ("easy", "f8", 2),  # the least and most outward bearing at which the arm aims without the chest's help
    ("lean", "f8"),  # the chest's pitch that helps it
    ("turn", "f8", (1, 4)),  # these two as in an Adaptation
    ("bend", "f8"),
    ("furthest", "f8"),  # the outward bearing beyond which the arm does not follow its target
    # The arm that the keys ask for in this frame.
    ("upper", "f8", (1, 4)),
    ("elbow", "f8"),
    ("key", "f8", KEY_CHANNELS),
    ("past", "f8"),  # what overshoot adds to the arm's share
    ("unspent", "f8"),
)

_HAND_LAG = 0.045  # seconds by which the hand trails the arm
# How far round an arm aims, outward from straight ahead.
ACROSS, BEHIND = math.radians(-32), math.radians(118)
MOST_TURN = 0.8  # of the chest


@kernel
def turn_to_aim(tracks: Rows, postures: Rows, sizes: Rows, abilities: Rows, now: float) -> None:
    """Turn the chest toward what an arm aims at."""
    for row in range(len(tracks)):
        track = tracks[row]
        if now > track.gone or track.target == NO_TARGET:
            continue
        posture, able, outward = postures[track.person], abilities[track.person], 1.0 - 2.0 * track.side
        angles, target, weight = posture.angles, target_point(track, postures, sizes, False), _weight(track, now, 0.0)
        x, z = target[0] - posture.x, target[2] - posture.z
        round_by = outward * wrap(math.atan2(x, z) - posture.heading - angles[p.CHEST_YAW])
        turn = round_by - within(0.88 * round_by, track.easy[0], track.easy[1], 0.2)
        turn *= (1.0 - ease(abs(round_by), math.radians(140), math.pi)) * ease(math.hypot(x, z), 0.05, 0.35)
        turn, with_pelvis = outward * soft_clamp(turn, -MOST_TURN, MOST_TURN, 0.2), pelvis_share(posture, able)
        if posture.limited:
            low, high = spine_room(able, TRUNK, 1)
            twisted, own = angles[p.CHEST_YAW] - angles[p.PELVIS_YAW], 1.0 - with_pelvis
            turn = within(turn, (low - twisted) / own, (high - twisted) / own, 0.05)
        turn *= weight
        angles[p.CHEST_YAW] += turn
        angles[p.CHEST_PITCH] += weight * track.lean
        angles[p.PELVIS_YAW] += with_pelvis * turn
        angles[p.HEAD_YAW] += (1.0 - posture.attention) * turn
        posture.look[0] += turn


@kernel
def shape_arms(tracks: Rows, postures: Rows, sizes: Rows, now: float) -> None:
    """Work out the arm that each gesture asks for. Spines must be posed."""
    for row in range(len(tracks)):
        track = tracks[row]
        if now > track.gone:
            continue
        posture, size, key = postures[track.person], sizes[track.person], track.key
        _sample(track, now, 0, HAND, key)
        _sample(track, now - _HAND_LAG, HAND, KEY_CHANNELS, key)
        arm_length = size.upper_arm + size.forearm
        wrist = (key[OUT] * arm_length, key[UP] * arm_length, key[FORWARD] * arm_length)
        if track.target != NO_TARGET:
            target = from_shoulder(target_point(track, postures, sizes, True), posture, size, track.side)
            wrist = _aimed(wrist, target, track.furthest)
        wrist = add(wrist, trunk_push(size, wrist, 1.6 * size.arm_radius))
        upper, track.elbow = arm_to(size, size.forearm, wrist, key[SWIVEL])
        put_quat(track.upper, 0, upper)
        track.past, track.unspent = 0.0, 1.0


@kernel
def fit_arms(tracks: Rows, postures: Rows, sizes: Rows, abilities: Rows, now: float) -> None:
    """Change those arms to the nearest that limited people can make."""
    for row in range(len(tracks)):
        track = tracks[row]
        posture, size, able = postures[track.person], sizes[track.person], abilities[track.person]
        if now > track.gone or not posture.limited:
            continue
        side, times, upper, wrist = track.side, track.times, quat_at(track.upper, 0), (0.0, -size.forearm, 0.0)
        goal, down = rotate(upper, arm_end(size, track.elbow, wrist)), gravity_on(posture, side)
        aims = track.target != NO_TARGET
        adapted = mul(upper, quat_at(track.turn, 0)), track.elbow + track.bend
        upper, track.elbow = follow(size, able, side, adapted, wrist, goal, down, aims)
        put_quat(track.upper, 0, upper)
        if aims:
            toward = rotate(mul(about_x(track.elbow), inverse(upper)), goal)
            _aim_finger(track.key[HAND:], toward, ease(track.bend, 0.1, 0.8))
        hand_allows(track.key[HAND:], able, side)
        track.past = 0.6 * overshoot(able, side, now, times[START], min(times[READY] + 0.3, times[STROKE]))
        track.unspent = unspent(able, side, now - max(times[READY], times[STROKE] - 0.5))


@routine
def _aim_finger(hand: Floats, toward: Vec, weight: float) -> None:
    """A forearm that a bent elbow holds off the line lets the wrist point. `toward` is in the forearm's frame."""
    hand[0] = mix(hand[0], 1.3, weight)
    x, y, z = rotate(about_y(hand[0]), toward)
    hand[1] = mix(hand[1], soft_clamp(math.atan2(-x, -y), -0.9, 1.0, 0.2), weight)
    hand[2] = mix(hand[2], soft_clamp(math.atan2(z, math.hypot(x, y)), -0.45, 0.3, 0.1), weight)


@kernel
def move_arms(tracks: Rows, postures: Rows, now: float) -> None:
    for row in range(len(tracks)):
        track = tracks[row]
        if now > track.gone:
            continue
        posture, side, lift = postures[track.person], track.side, track.lift * track.unspent
        weight = _weight(track, now, 0.0)
        # The elbow leads on the way up and trails on the way down.
        arm, elbow = lift * weight * (1.0 + track.past), lift * _weight(track, now, 0.25)
        take_arm(posture, side, quat_at(track.upper, 0), track.elbow, arm, elbow)
        take_hand(posture, side, track.key[HAND:], track.dexterity * weight)
        posture.homing[side] = mix(posture.homing[side], 0.45 if track.target == NO_TARGET else weight**3, weight)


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
def _aimed(wrist: Vec, target: Vec, furthest: float) -> Vec:
    """Turn a wrist position so that its forward lies toward the target, as far as a shoulder goes."""
    level = math.hypot(target[0], target[2])
    round_by = ACROSS + (math.atan2(target[0], target[2]) - ACROSS) % math.tau
    if round_by > furthest:
        # Out of range, the arm waits at the nearer limit, and passes in front to the other one.
        round_by = mix(furthest, ACROSS, ease(round_by, math.radians(170), math.radians(270)))
    # Straight below or above, a target has no direction round the body.
    round_by = mix(math.radians(30), round_by, ease(level, 0.0, 0.15))
    rise = math.atan2(target[1], level) + math.atan2(wrist[1], wrist[2])
    reach = short_of(length(target), length(wrist))
    return rotate(about_y(round_by), (0.0, reach * math.sin(rise), reach * math.cos(rise)))


@routine
def short_of(distance: float, reach: float) -> float:
    """How far out a pointing wrist goes. The finger stops short of a near target."""
    return soft_max(soft_min(reach, distance - 0.38 * reach, 0.02), 0.5 * reach, 0.02)
