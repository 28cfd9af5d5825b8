"""Gaze. The eyes jump first, the head and trunk follow, and the eyes then make up exactly what is left."""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.behavior.controllers.life import blink
from walkon.behavior.controllers.tracks import (
    END,
    NO_TARGET,
    READY,
    RELAX,
    START,
    TARGET_FIELDS,
    pelvis_share,
    target_point,
    track_type,
    uncut,
    upright_eyes,
)
from walkon.body import abilities as a
from walkon.body import hanim
from walkon.body.face import FACE_SHAPES
from walkon.geometry.easing import clamp, ease, glide, mix, soft_clamp, wrap
from walkon.geometry.rigid import Vec, about_x, about_y, inverse, length, mul, put_quat, quat_at, rotate, scale, sub
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.ranges import spine_room, within
from walkon.motion.spine import TURN

GAZE = track_type(
    *TARGET_FIELDS,
    ("lasting", "?"),  # a shift, which other gazes play over
    ("blinks", "?"),
    ("fixed", "?"),  # the eyes keep to the target even under the face, as when bending to it
    ("offset", "f8", 2),  # yaw and pitch
    ("head_share", "f8"),
    ("trunk_share", "f8"),
    ("trunk_only", "f8"),  # the share of the whole turn that the trunk takes, where it leads
    ("spared", "f8", 3),  # from 0 to 1, how far the trunk, the head and the eyes are left out
    ("bias", "f8", (3, 3)),  # the pitch, yaw and roll that each of those adds
    ("jut", "f8"),  # the pitch of the neck under a level head
    ("lag", "f8"),  # the share of the turn for which the trunk waits
    ("slow_eyes", "f8"),  # seconds that they take beyond a saccade's
)

# A part that the behaviour leaves still joins in all the same when the parts above it reach these angles.
_EYES_EASY, _EYES_EASY_UP, _EYES_EASY_DOWN = math.radians(36), math.radians(24), math.radians(36)
_NECK_EASY, _NECK_EASY_UP, _NECK_EASY_DOWN = math.radians(62), math.radians(45), math.radians(42)
EYES_MOST, EYES_MOST_UP, EYES_MOST_DOWN = math.radians(48), math.radians(36), math.radians(52)
GIVES_UP = math.radians(135)
_SOFTNESS = math.radians(4)
_SACCADE_SECONDS = 0.1
_WITH_THE_HEAD = 0.7  # of the time that it takes to come up from a look far down
_TRUNK, _HEAD, _EYES = range(3)
_BLINK, _LOOK_DOWN, _LOOK_UP = (FACE_SHAPES.index(f"eye{shape}Left") for shape in ("Blink", "LookDown", "LookUp"))


@kernel
def turn_to_gaze(tracks: Rows, postures: Rows, sizes: Rows, abilities: Rows, now: float, first: int, end: int) -> None:
    """Turn the heads and trunks of the people from `first` to `end`."""
    for lasting in (True, False):
        for row in range(len(tracks)):
            track = tracks[row]
            if first <= track.person < end and track.lasting == lasting and now <= track.gone:
                posture = postures[track.person]
                eyes = upright_eyes(posture, sizes[track.person])
                yaw, pitch, _ = _bearing(track, posture, sub(target_point(track, postures, sizes, False), eyes), False)
                _turn(track, posture, abilities[track.person], yaw, pitch, now)


@routine
def _turn(track: Row, posture: Row, abilities: Row, yaw: float, pitch: float, now: float) -> None:
    times, angles = track.times, posture.angles
    head_pitch, head_yaw = head_angles(pitch, yaw, track.head_share)
    trunk_yaw = _share(head_yaw, track.trunk_share, _NECK_EASY, _NECK_EASY)
    trunk_pitch = _share(head_pitch, 0.4 * track.trunk_share, _NECK_EASY_UP, _NECK_EASY_DOWN)
    if track.trunk_only:
        trunk_pitch, trunk_yaw = 0.5 * track.trunk_only * pitch, soft_clamp(track.trunk_only * yaw, -1.0, 1.0, 0.2)
    trunk_pitch = (1.0 - track.spared[_TRUNK]) * (trunk_pitch + track.bias[_TRUNK, 0])
    trunk_yaw = (1.0 - track.spared[_TRUNK]) * (trunk_yaw + track.bias[_TRUNK, 1])
    # A head that is left out rides on the trunk.
    riding = track.spared[_HEAD]
    head_pitch = mix(
        head_pitch + track.bias[_HEAD, 0], angles[p.HEAD_PITCH] + trunk_pitch - posture.gaze_turn[0], riding
    )
    head_yaw = mix(head_yaw + track.bias[_HEAD, 1], angles[p.HEAD_YAW] + trunk_yaw - posture.gaze_turn[1], riding)
    if track.spared[_TRUNK] == 1.0:  # It stays as it is, perhaps serving another gaze.
        trunk_pitch, trunk_yaw = posture.gaze_turn[0], posture.gaze_turn[1]
        if riding:
            head_pitch, head_yaw = head_pitch + riding * trunk_pitch, head_yaw + riding * trunk_yaw
    with_pelvis = pelvis_share(posture, abilities)
    if posture.limited:
        head_pitch, trunk_pitch = _within_room(posture, abilities, 0, head_pitch, trunk_pitch, 0.0)
        head_yaw, trunk_yaw = _within_room(posture, abilities, 1, head_yaw, trunk_yaw, with_pelvis)

    head, sets_off = head_weight(track, now), mix(times[START], times[READY], track.lag)
    trunk = uncut(track, now) * glide(now, sets_off, times[READY]) * (1.0 - glide(now, times[RELAX], times[END]))
    angles[p.HEAD_ROLL] += head * track.bias[_HEAD, 2]
    angles[p.CHEST_ROLL] += trunk * track.bias[_TRUNK, 2]
    angles[p.HEAD_YAW] = mix(angles[p.HEAD_YAW], head_yaw, head)
    angles[p.HEAD_PITCH] = mix(angles[p.HEAD_PITCH], head_pitch, head)
    for axis, wanted in ((0, trunk_pitch), (1, trunk_yaw)):
        change = trunk * (wanted - posture.gaze_turn[axis])
        posture.gaze_turn[axis] += change
        angles[p.CHEST_PITCH + axis] += change
        angles[p.PELVIS_PITCH + axis] += axis * with_pelvis * change
    posture.attention = mix(posture.attention, 1.0, head * (1.0 - riding))


@routine
def head_weight(track: Row, now: float) -> float:
    times = track.times
    return uncut(track, now) * glide(now, times[START], times[READY]) * (1.0 - glide(now, times[RELAX], times[END]))


@routine
def head_angles(pitch: float, yaw: float, share: float) -> tuple[float, float]:
    """The pitch and yaw that the head takes of a line of sight's. It takes all of both at a share of 1.25."""
    yaw = _share(yaw, min(share, 1.0), _EYES_EASY, _EYES_EASY)
    return _share(pitch, 0.8 * share, _EYES_EASY_UP, _EYES_EASY_DOWN), yaw


@routine
def _within_room(
    posture: Row, abilities: Row, axis: int, head: float, trunk: float, with_pelvis: float
) -> tuple[float, float]:
    """Pass what the neck cannot do to the trunk, and leave what neither can to the eyes."""
    chest = posture.angles[p.CHEST_PITCH + axis] - posture.gaze_turn[axis]
    bent = chest - (posture.angles[p.PELVIS_PITCH + axis] - with_pelvis * posture.gaze_turn[axis])
    least, most = spine_room(abilities, a.NECK, axis)
    trunk = head - chest - within(head - chest - trunk, least, most, _SOFTNESS)
    low, high = spine_room(abilities, a.TRUNK, axis)
    trunk = within(trunk, (low - bent) / (1.0 - with_pelvis), (high - bent) / (1.0 - with_pelvis), _SOFTNESS)
    return chest + trunk + within(head - chest - trunk, least, most, _SOFTNESS), trunk


@routine
def _share(angle: float, share: float, easy_below: float, easy_above: float) -> float:
    """What one part takes of a turn: its share, or more if the parts above it would be past their ease."""
    return angle - soft_clamp((1.0 - share) * angle, -easy_below, easy_above, 0.1)


@routine
def _bearing(track: Row, posture: Row, toward: Vec, fixed: bool) -> tuple[float, float, float]:
    """Yaw and pitch in the heading's frame, and nearness (1 / distance)."""
    if track.target == NO_TARGET:
        return track.offset[0], track.offset[1], 0.2
    level = math.hypot(toward[0], toward[2])
    yaw = wrap(math.atan2(toward[0], toward[2]) - posture.heading + track.offset[0])
    pitch = math.atan2(-toward[1], level) + track.offset[1]
    if not fixed:
        pitch, yaw = followed(pitch, yaw, level)
    return yaw, pitch, 1.0 / max(length(toward), 0.12)


@routine
def followed(pitch: float, yaw: float, level: float) -> tuple[float, float]:
    """What passes behind or underfoot is let go of, or the head would whip round. It is `level` metres away in plan."""
    share = (1.0 - ease(abs(yaw), GIVES_UP, math.pi)) * ease(level, 0.02, 0.14)
    return pitch * mix(0.3, 1.0, share), yaw * share


@kernel
def aim_eyes(tracks: Rows, postures: Rows, sizes: Rows, now: float, first: int, end: int) -> None:
    """Choose what the eyes fix on. Spines must be posed."""
    for lasting in (True, False):
        for row in range(len(tracks)):
            track = tracks[row]
            if first <= track.person < end and track.lasting == lasting and now <= track.gone:
                posture, times = postures[track.person], track.times
                eyes = (posture.eyes[0], posture.eyes[1], posture.eyes[2])
                wanted = _bearing(track, posture, sub(target_point(track, postures, sizes, True), eyes), track.fixed)
                wanted = (wanted[0] + track.bias[_EYES, 1], wanted[1] + track.bias[_EYES, 0], wanted[2])
                seconds, weight = _SACCADE_SECONDS + track.slow_eyes, uncut(track, now) * (1.0 - track.spared[_EYES])
                weight *= ease(now, times[START], min(times[START] + seconds, times[READY]))
                # Were the eyes to leave a bowed head far behind, they would roll up under the lids.
                leaving = max(2.0 * seconds, _WITH_THE_HEAD * (times[END] - times[RELAX]) * ease(wanted[1], 0.3, 0.6))
                weight *= 1.0 - ease(now, times[RELAX], min(times[RELAX] + leaving, times[END]))
                if track.spared[_EYES] > 0.0:  # They go with the head.
                    riding = track.spared[_EYES] * head_weight(track, now)
                    posture.look[0] = mix(posture.look[0], posture.angles[p.HEAD_YAW], riding)
                    posture.look[1] = mix(posture.look[1], posture.angles[p.HEAD_PITCH], riding)
                for axis in range(3):
                    posture.look[axis] = mix(posture.look[axis], wanted[axis], weight)
                if track.blinks:
                    posture.blink = max(posture.blink, blink(now - times[START]))


@kernel
def pose_eyes(postures: Rows, offsets: Floats, rotations: Floats, faces: Floats) -> None:
    for person in range(len(postures)):
        posture = postures[person]
        yaw, pitch = posture.heading + posture.look[0], posture.look[1]
        direction = (math.sin(yaw) * math.cos(pitch), -math.sin(pitch), math.cos(yaw) * math.cos(pitch))
        focus = scale(rotate(inverse(quat_at(posture.head, TURN)), direction), 1.0 / posture.look[2])
        down = clamp(math.atan2(-focus[1], math.hypot(focus[0], focus[2])), -EYES_MOST_UP, EYES_MOST_DOWN)
        tilt, open_share = about_x(down), 1.0 - posture.blink
        for side in range(2):
            eye = hanim.EYE[side]
            across = clamp(math.atan2(focus[0] - offsets[person, eye, 0], focus[2]), -EYES_MOST, EYES_MOST)
            put_quat(rotations[person], eye, mul(about_y(across), tilt))
            faces[person, _BLINK + side] = posture.blink
            faces[person, _LOOK_DOWN + side] = open_share * max(down, 0.0) / EYES_MOST_DOWN
            faces[person, _LOOK_UP + side] = open_share * max(-down, 0.0) / EYES_MOST_UP
