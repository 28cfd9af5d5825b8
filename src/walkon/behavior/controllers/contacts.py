"""Hands and feet that must be exactly somewhere, and fingers that close on something. These correct a finished pose."""

import math
from typing import TYPE_CHECKING

from walkon.arrays import Floats, Row, Rows
from walkon.behavior.controllers.effort import unspent
from walkon.behavior.controllers.layer import CONTACTS, Layer, Pose
from walkon.behavior.controllers.moving import spared
from walkon.behavior.controllers.tracks import (
    END,
    READY,
    RELAX,
    START,
    STROKE,
    STROKE_START,
    TARGET_FIELDS,
    Tracks,
    target_point,
    track_type,
    uncut,
)
from walkon.body import hanim
from walkon.geometry.easing import ease, glide, soft_max
from walkon.geometry.rigid import (
    Quat,
    Vec,
    about_y,
    add,
    as_quat,
    as_vec,
    between,
    blend,
    mul,
    quat_at,
    rotate,
    scale,
    sub,
    vec_at,
)
from walkon.kernels import kernel, routine
from walkon.motion.joints import below, get_left, in_world, put_left
from walkon.motion.placing import Aim, place_foot, place_hand

if TYPE_CHECKING:
    from walkon.behavior.stage import Stage

# What a pin is for. A later kind plays over an earlier.
CARRY, TOUCH, GRASP, FIX = range(4)

PIN = track_type(
    *TARGET_FIELDS,
    ("offset", "f8", 3),  # from the target; for CARRY, from the shoulder in the frame of the way that the chest faces
    ("kind", "i8"),
    ("side", "i8"),
    ("joint", "i8"),  # the one that is pinned,
    ("local", "f8", 3),  # by this point of it
    ("root", "i8"),  # as in `placing`
    ("moves", "?"),
    ("turns", "?"),
    ("turn", "f8", 4),  # of the hand, in the world; for CARRY, in the same frame as the offset
    # How the hand's way bows as it comes and as it goes: near the target, and near its rest.
    ("arc", "f8", (2, 3)),
    ("shy", "f8", (2, 3)),
    ("spared", "f8", 2),  # the times between which an aid has the hand back
)
# A left hand's joints, taken up from START to READY and given up from RELAX to END.
FINGERS = track_type(("side", "i8"), ("turns", "f8", (hanim.HAND_JOINTS, 4)))


class Contacts(Layer):
    order = CONTACTS

    def __init__(self, stage: "Stage") -> None:
        super().__init__(stage)
        self.pins, self.fingers = Tracks(PIN), Tracks(FINGERS)

    def finish(self, pose: Pose) -> None:
        if len(self.fingers.rows):
            shape_fingers(self.fingers.rows, self._stage.walkers.postures.rows, pose.rotations, pose.now)
        if len(self.pins.rows):
            self.hold(self.pins.rows, pose)

    def hold(self, pins: Rows, pose: Pose) -> None:
        group = self._stage.walkers
        people = group.postures.rows, group.sizes.rows, group.abilities.rows
        hold_pins(pins, *people, pose.offsets, pose.roots, pose.rotations, pose.now)


@kernel
def shape_fingers(tracks: Rows, postures: Rows, rotations: Floats, now: float) -> None:
    for row in range(len(tracks)):
        track = tracks[row]
        if now > track.gone:
            continue
        times, side, pose = track.times, track.side, rotations[track.person]
        for joint in range(hanim.HAND_JOINTS):
            # The thumb and the index lead, and the little finger is last.
            lag = 0.08 * max(joint // 3 - 1, 0) * (times[READY] - times[START])
            weight = ease(now, times[START] + lag, times[READY]) * (1.0 - ease(now, times[RELAX], times[END]))
            own = hanim.THUMB[side] + joint
            turn = blend(get_left(pose, own, side), quat_at(track.turns, joint), weight * uncut(track, now))
            put_left(pose, own, side, turn)
        postures[track.person].hand_shape[side, 0] = -1.0  # so that the next frame poses these fingers afresh


@kernel
def hold_pins(
    tracks: Rows,
    postures: Rows,
    sizes: Rows,
    abilities: Rows,
    offsets: Floats,
    roots: Floats,
    rotations: Floats,
    now: float,
) -> None:
    for kind in range(FIX + 1):
        for row in range(len(tracks)):
            track = tracks[row]
            if track.kind != kind or now > track.gone:
                continue
            weight = _weight(track, abilities, now)
            if weight <= 0.0:
                continue
            person, side = track.person, track.side
            posture, pose, leg = postures[person], rotations[person], track.joint < hanim.VL5
            last = hanim.ANKLE[side] if leg else hanim.WRIST[side]
            place, turn = in_world(offsets, roots, rotations, person, track.joint)
            here, turned = add(place, rotate(turn, as_vec(track.local))), turn
            place, turn = below(offsets[person], pose, last, track.joint)
            point = add(place, rotate(turn, as_vec(track.local)))

            base = in_world(offsets, roots, rotations, person, hanim.SACROILIAC if leg else hanim.VT1)
            goal, turn = add(target_point(track, postures, sizes, True), as_vec(track.offset)), as_quat(track.turn)
            if kind == CARRY:
                shoulder = in_world(offsets, roots, rotations, person, hanim.SHOULDER[side])[0]
                goal, turn = _carried(track, shoulder, base[1], sizes[person].upper_arm)
            goal, fresh = _on_the_way(track, posture, here, goal, weight, now)
            turn, turning = blend(turned, turn, weight), ease(weight, 0.0, 0.3) if track.turns else 0.0
            aim = Aim(goal, point, turn, turning, fresh, track.root, track.joint < last, ease(weight, 0.0, 0.04))
            if leg:
                place_foot(abilities[person], side, offsets[person], pose, base, aim)
            else:
                place_hand(posture, sizes[person], abilities[person], side, offsets[person], pose, base, aim)


@routine
def _weight(track: Row, abilities: Rows, now: float) -> float:
    times = track.times
    weight = glide(now, times[STROKE_START], times[STROKE]) * (1.0 - glide(now, times[RELAX], times[END]))
    if track.kind == CARRY:
        weight *= 1.0 - spared(track.spared, now)
    elif track.kind != FIX:
        weight *= unspent(abilities[track.person], track.side, now - times[STROKE])
    # A touch only takes up what the reach leaves, at the very end, so that a tremor still shows on the way.
    weight *= uncut(track, now)
    return weight**24 if track.kind == TOUCH else weight


@routine
def _carried(track: Row, shoulder: Vec, chest: Quat, upper_arm: float) -> tuple[Vec, Quat]:
    """Level, however the chest leans, and drawn up and back from whatever it leans over."""
    x, _, z = rotate(chest, (1.0, 0.0, 0.0))
    facing = about_y(math.atan2(-z, x))
    drawn = upper_arm * ease(-rotate(chest, (0.0, 0.0, 1.0))[1], 0.0, 0.9)
    offset = add(as_vec(track.offset), (0.0, 0.65 * drawn, -0.35 * drawn))
    return add(shoulder, rotate(facing, offset)), mul(facing, as_quat(track.turn))


@routine
def _on_the_way(track: Row, posture: Row, here: Vec, goal: Vec, weight: float, now: float) -> tuple[Vec, float]:
    """Where the pinned point is to be in this frame, and how far the elbow is placed afresh."""
    if not track.moves:
        return here, 0.0
    if track.kind == CARRY:
        weight *= 1.0 - posture.acting[track.side]
    if track.kind != GRASP:
        return between(here, goal, weight), 0.0 if track.kind == TOUCH else weight
    # The reach has brought the arm most of the way. The hand rises early, so that it clears the edge of a table.
    point = between(here, goal, weight**3)
    rise = soft_max(sub(goal, point)[1], 0.0, 0.1 * (1.0 - weight) + 1e-6) * ease(weight, 0.0, 0.75)
    way = int(now >= track.times[STROKE])
    point = add(add(point, (0.0, rise, 0.0)), scale(vec_at(track.arc, way), 2.4 * weight * (1.0 - weight) ** 0.67))
    return add(point, scale(vec_at(track.shy, way), 9.5 * weight**1.3 * (1.0 - weight) ** 2)), 0.0
