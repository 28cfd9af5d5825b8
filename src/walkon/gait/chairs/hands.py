"""A seated person's hands: on the push rims or the joystick, in the lap, or on the armrests."""

import math

from walkon.arrays import Row, Rows
from walkon.body import abilities as a
from walkon.gait.chairs.chair import PUSHES, settled, tick_share
from walkon.gait.chairs.chassis import frame_at, wheel_angle
from walkon.gait.chairs.strokes import hand_angle, hold_at
from walkon.geometry.easing import ease, glide, mix, ramp, soft_min
from walkon.geometry.rigid import (
    Quat,
    Vec,
    add,
    between,
    cross,
    length,
    quat_at,
    rotate,
    scale,
    small_turn,
    sub,
    unit,
    vec_at,
)
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.arms import PALM, from_shoulder
from walkon.motion.grip import NOWHERE, grip_with_elbow
from walkon.motion.spine import PLACE, TURN

STICK = 0.22  # forearms from the joystick's pivot to the palm
_THROW, _DROOP = 0.32, 0.22  # radians
_DIP, _CLEAR = 0.42, 0.1  # rim radii by which a returning hand swings toward the hub, and outward
# Index, other fingers, thumb and spread: of a hand at rest, and of one on its way back to the rim.
_IN_THE_LAP, _READY = (0.13, 0.16, 0.1, 0.1), (0.26, 0.32, 0.2, 0.1)
_CHANGE_OF_HANDS = 1.0  # seconds


@kernel
def place_hands(chairs: Rows, sizes: Rows, abilities: Rows, postures: Rows, now: float) -> None:
    for row in range(len(chairs)):
        chair = chairs[row]
        stage = settled(chair, now)
        if stage == 0.0:
            continue
        size, able, posture = sizes[chair.person], abilities[chair.person], postures[chair.person]
        share = tick_share(chair, now)
        origin, turn = frame_at(chair, share)
        for side in range(2):
            if chair.build.powered:
                point, thumbward, hold, closed = _on_armrest(chair, size, side, share, now)
                point, weight = add(origin, rotate(turn, point)), glide(stage, 0.1, 0.46)
            else:
                point, thumbward, hold, closed = _on_rim(chair, able, side, share, now)
                point = add(origin, rotate(turn, point))
                point, weight = _from_lap(size, posture, side, turn, point, hold), glide(stage, 0.0, 0.38)
                # The hands come to the lap from above and outside, clear of thighs that are still rising.
                clear = 0.4 * size.forearm * (1.0 - ease(stage, 0.25, 0.7))
                point = add(point, rotate(turn, ((1.0 - 2.0 * side) * 0.5 * clear, 0.5 * clear, clear)))
            point = _short_of_straight(point, posture, size, side)
            first = p.ARM[side] + p.INDEX_CURL
            angles = posture.angles
            before = (angles[first], angles[first + 1], angles[first + 2], angles[first + 3])
            elbow_at = _tucked_elbow(posture, size, able, side)
            grip_with_elbow(posture, size, able, side, point, rotate(turn, thumbward), elbow_at, weight)
            for channel in range(4):
                loose = mix(before[channel], mix(_IN_THE_LAP[channel], _READY[channel], hold), weight)
                angles[first + channel] = mix(loose, angles[first + channel], closed)
            if not chair.build.powered:  # A hand in the lap droops from the wrist, which lies on top of the thigh.
                angles[p.ARM[side] + p.WRIST_FLEXION] += _DROOP * (1.0 - hold) * weight
            posture.gripping[side] = hold * weight


@routine
def joystick_share(chair: Row, side: int, now: float) -> float:
    return mix(chair.joystick[0, side], chair.joystick[1, side], _changed(chair, now))


@routine
def joystick_at(chair: Row, size: Row, side: int, share: float) -> tuple[Vec, Quat]:
    """Its pivot and its tilt, in the chair's frame."""
    palm = chair.build.palms[side]
    forward, left = mix(chair.stick[0, 0], chair.stick[1, 0], share), mix(chair.stick[0, 1], chair.stick[1, 1], share)
    pivot = ((1.0 - 2.0 * side) * palm[0], palm[1] - (STICK - 0.12) * size.forearm, palm[2])
    return pivot, small_turn(_THROW * forward, 0.0, -_THROW * left)


@routine
def _changed(chair: Row, now: float) -> float:
    return ease(now - chair.refitted, 0.0, _CHANGE_OF_HANDS)


@routine
def _on_armrest(chair: Row, size: Row, side: int, share: float, now: float) -> tuple[Vec, Vec, float, float]:
    """The palm and the thumb's direction in the chair's frame, how much the hand is in use, and how closed."""
    palm, outward = chair.build.palms[side], 1.0 - 2.0 * side
    hold = joystick_share(chair, side, now) * mix(chair.handed[0], chair.handed[1], _changed(chair, now))
    pivot, tilt = joystick_at(chair, size, side, share)
    knob = add(pivot, rotate(tilt, (0.0, STICK * size.forearm, 0.0)))
    resting = (outward * palm[0], palm[1] - 0.8 * size.arm_radius, palm[2])
    # A hand that cannot work the joystick lies beside it.
    resting = add(resting, (-outward * 0.3 * size.forearm * joystick_share(chair, side, now), 0.0, 0.0))
    thumbward = between((-outward, 0.15, 0.25), (-0.5 * outward, 0.85, 0.25), hold)
    return between(resting, knob, hold), thumbward, hold, 0.85 * hold


@routine
def _on_rim(chair: Row, abilities: Row, side: int, share: float, now: float) -> tuple[Vec, Vec, float, float]:
    """As for an armrest. A return swings below the rim, in the semicircle that is taught."""
    elbow, outward = abilities.ranges[a.ELBOW[side], a.FLEXION], 1.0 - 2.0 * side
    lap_in_reach = ramp(elbow[1], 1.5, 1.75)
    hold = mix(1.0, ease(hold_at(chair, share, now), 0.0, 1.0), lap_in_reach)
    angle = hand_angle(chair, side, share, wheel_angle(chair, side, share))
    progress = mix(chair.progress[0], chair.progress[1], share)
    away = 0.0 if chair.stroke == PUSHES else chair.dip * math.sin(math.pi * ease(progress, 0.0, 1.0))
    aside = away * (2.0 - away)  # The hand opens and clears the rim before it drops far.
    radius = chair.build.rim[1] * (1.0 - _DIP * away)
    point = (
        outward * (chair.build.rim[0] + _CLEAR * chair.build.rim[1] * aside),
        chair.build.wheel + radius * math.cos(angle),
        radius * math.sin(angle),
    )
    # The rim turns in the hand, which could not follow it all the way round.
    thumbward = between((-outward, 0.0, 0.3), (-0.15 * outward, -math.sin(0.6 * angle), math.cos(0.6 * angle)), hold)
    return point, thumbward, hold, hold * (1.0 - 0.65 * aside)


@routine
def _from_lap(size: Row, posture: Row, side: int, turn: Quat, rim: Vec, hold: float) -> Vec:
    """Part of the way from the top of a thigh to the rim, over the tyre."""
    hip, knee, left = vec_at(posture.hips, side), vec_at(posture.knees, side), rotate(turn, (1.0, 0.0, 0.0))
    top = scale(unit(cross(sub(knee, hip), left)), 1.268 * size.thigh_radius + 0.008)
    lap = add(add(between(hip, knee, 0.73), top), scale(left, (0.12 - 0.24 * side) * size.thigh_radius))
    return add(between(lap, rim, hold), scale((0.0, size.forearm, 0.0), 1.3 * hold * (1.0 - hold)))


@routine
def _short_of_straight(point: Vec, posture: Row, size: Row, side: int) -> Vec:
    """A follow-through gives way before the arm is straight, or the elbow would snap."""
    x, y, z = from_shoulder(point, posture, size, side)
    distance, arm = length((x, y, z)), size.upper_arm + size.forearm * (1.0 - PALM[1])
    toward = rotate(quat_at(posture.chest, TURN), ((1.0 - 2.0 * side) * x, y, z))
    return add(point, scale(toward, soft_min(distance, 0.975 * arm, 0.04 * arm) / distance - 1.0))


@routine
def _tucked_elbow(posture: Row, size: Row, abilities: Row, side: int) -> Vec:
    """Where an elbow points if its shoulder cannot swing out as far as a push usually takes it."""
    room = ramp(abilities.ranges[a.SHOULDER[side], a.ABDUCTION, 1], 0.2, 0.8)
    if room == 1.0:
        return NOWHERE
    across = (1.0 - 2.0 * side) * (size.shoulder[0] + mix(-0.3, 0.3, room) * size.upper_arm)
    behind = (across, size.shoulder[1] - size.chest[1], size.shoulder[2] - size.chest[2] - size.upper_arm)
    return add(vec_at(posture.chest, PLACE), rotate(quat_at(posture.chest, TURN), behind))
