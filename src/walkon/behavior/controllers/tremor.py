"""Tremor and unsteadiness of the arms and head. They add to whatever a limited person is doing."""

import math

from walkon.arrays import Row, Rows
from walkon.body import abilities as a
from walkon.geometry.easing import clamp
from walkon.geometry.noise import drift, scatter
from walkon.geometry.rigid import mul, put_quat, quat_at, small_turn
from walkon.kernels import kernel, routine
from walkon.motion import posture as p

# Noise streams, as offsets from a person's key: one for each hand and one for the head.
_REST, _ACTION, _WOBBLE = 30, 33, 40
_HEAD = 2
_REST_HERTZ, _ACTION_HERTZ, _WOBBLE_HERTZ = 5.0, 3.6, 2.3


@kernel
def shake_heads(walkers: Rows, postures: Rows, abilities: Rows, now: float) -> None:
    for person in range(len(postures)):
        posture, able, key = postures[person], abilities[person], walkers[person].key
        if posture.limited:
            resting, _ = _oscillation(key + _REST + _HEAD, _REST_HERTZ, now)
            holding, _ = _oscillation(key + _ACTION + _HEAD, _ACTION_HERTZ, now)
            wander = able.incoordination[a.NECK] * drift(key + _WOBBLE + 6, 0.5 * _WOBBLE_HERTZ * now, 0.0)
            posture.angles[p.HEAD_YAW] += 0.02 * able.rest_tremor[a.NECK] * resting
            posture.angles[p.HEAD_PITCH] += 0.025 * able.action_tremor[a.NECK] * holding
            posture.angles[p.HEAD_ROLL] += 0.04 * wander


@kernel
def shake_arms(walkers: Rows, postures: Rows, abilities: Rows, now: float) -> None:
    for person in range(len(postures)):
        posture, able, key = postures[person], abilities[person], walkers[person].key
        if posture.limited:
            for side in range(2):
                _at_rest(posture, able, side, key, now)
                _in_action(posture, able, side, key, now)


@routine
def _oscillation(key: int, hertz: float, now: float) -> tuple[float, float]:
    """Two waves a quarter cycle apart. Each limb has its own rate, within 12 %, and waxes and wanes."""
    phase = math.tau * (hertz * (1.0 + 0.12 * scatter(key, -2)) * now + 0.3 * drift(key, now / 1.9, 0.0))
    size = 0.78 + 0.22 * drift(key + 100, now / 2.7, 0.0)
    return size * math.sin(phase), size * math.cos(phase)


@routine
def _at_rest(posture: Row, able: Row, side: int, key: int, now: float) -> None:
    """The forearm turns to and fro and the thumb rolls on the fingers, until the hand is put to use."""
    angles, arm = posture.angles, p.ARM[side]
    idle = (1.0 - posture.acting[side]) * (1.0 - posture.gripping[side])
    shoulder, elbow = idle * able.rest_tremor[a.SHOULDER[side]], idle * able.rest_tremor[a.ELBOW[side]]
    hand = idle * able.rest_tremor[a.WRIST[side]]
    if shoulder + elbow + hand == 0.0:
        return
    wave, later = _oscillation(key + _REST + side, _REST_HERTZ, now)
    put_quat(
        posture.upper_arm, side, mul(quat_at(posture.upper_arm, side), small_turn(0.0, 0.03 * shoulder * wave, 0.0))
    )
    angles[arm + p.ELBOW] += 0.035 * elbow * later
    angles[arm + p.PRONATION] += 0.28 * max(elbow, hand) * wave
    angles[arm + p.WRIST_FLEXION] += 0.13 * hand * later
    for channel, rise, roll in ((p.INDEX_CURL, 0.2, 0.13), (p.FINGER_CURL, 0.08, 0.06), (p.THUMB_CURL, 0.3, -0.26)):
        angles[arm + channel] = clamp(angles[arm + channel] + hand * (rise + roll * wave), 0.0, 1.0)


@routine
def _in_action(posture: Row, able: Row, side: int, key: int, now: float) -> None:
    angles, arm, strain = posture.angles, p.ARM[side], posture.homing[side]
    if strain == 0.0:
        return
    shoulder, elbow, wrist = a.SHOULDER[side], a.ELBOW[side], a.WRIST[side]
    wave, later = _oscillation(key + _ACTION + side, _ACTION_HERTZ, now)
    shaking, straying = 0.045 * strain * able.action_tremor[shoulder], 0.06 * strain * able.incoordination[shoulder]
    stream, time = key + _WOBBLE + 3 * side, _WOBBLE_HERTZ * now
    turn = small_turn(
        0.5 * shaking * later + straying * drift(stream, time, 0.0),
        0.0,
        shaking * wave + straying * drift(stream + 1, time, 0.0),
    )
    put_quat(posture.upper_arm, side, mul(quat_at(posture.upper_arm, side), turn))
    wander = able.incoordination[elbow] * drift(stream + 2, time, 0.0)
    angles[arm + p.ELBOW] += strain * (0.09 * wander - 0.06 * able.action_tremor[elbow] * wave)
    angles[arm + p.WRIST_FLEXION] += 0.16 * strain * able.action_tremor[wrist] * later
    angles[arm + p.PRONATION] += 0.12 * strain * able.action_tremor[wrist] * wave
