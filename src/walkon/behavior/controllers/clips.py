"""Play scores. They drive a posture's own channels, so that gaze, gestures and a person's limits apply on top."""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.behavior.controllers.tracks import END, READY, RELAX, START, track_type, uncut
from walkon.body import abilities as a
from walkon.body import hanim
from walkon.gait import cycles as c
from walkon.gait.played import score as s
from walkon.gait.played.legs import ankle_of, hinge_of, solve_leg, swing_of, within_reach
from walkon.geometry.easing import clamp, ease, mix, wrap
from walkon.geometry.rigid import (
    Vec,
    about_y,
    add,
    between,
    mul,
    put_quat,
    put_vec,
    rotate,
    scale,
    vec_at,
)
from walkon.kernels import kernel, routine
from walkon.motion import posture as p
from walkon.motion.spine import oriented

TRUNK, HEAD, HIPS = 2, 3, 4  # the parts after the left arm and the right
PARTS = 5
# Each kind of track plays over those before it: a passage, a posture that any walk replaces, and all other clips.
STEPS, IDLES, PLAYS = range(3)

# It fades in from START to READY, and out from RELAX to END.
CLIP = track_type(
    ("first", "i8"),  # where its score is in the pool
    ("rows", "i8"),
    ("width", "i8"),
    ("began", "f8"),  # the time of the first row
    ("rate", "f8"),  # rows a second
    ("loops", "?"),
    ("kind", "i8"),
    ("additive", "?"),  # its score holds changes
    ("gaps", "f8", (2, 3)),  # from the ends of a passage's path to its rests
    ("parts", "f8", PARTS),
    ("hangs", "u1", 2),  # that arm does nothing, and so may swing in a walk
    ("spared", "u1", 2),  # an aid can spare that hand while they stand
    ("moves_fingers", "?"),
    ("impaired", "?"),  # the score shows their impairment, which must not shrink it a second time
    # In this frame.
    ("weight", "f8"),
    ("row", "f8", s.WIDEST),
    ("beneath", "f8", s.BODY_CHANNELS),  # the posture as it found it
    ("arms", "f8", 2),
    ("acting", "f8", 2),
)

_STANDING_SAG = 0.025  # leg lengths by which the hips sink with no crouch


@kernel
def carry_trunks(tracks: Rows, pool: Floats, postures: Rows, feet: Rows, sizes: Rows, able: Rows, now: float) -> None:
    for kind in range(3):
        for row in range(len(tracks)):
            if min(tracks[row].kind, IDLES) == kind:  # A clip replaces a posture, so both start from one base.
                _sample(tracks[row], pool, postures[tracks[row].person], now)
        for row in range(len(tracks)):
            track = tracks[row]
            if track.kind == kind and track.weight > 0.0:
                posture, size = postures[track.person], sizes[track.person]
                _carry_trunk(track, posture, size, able[track.person])
                if kind == STEPS:
                    _carry_feet(track, posture, feet[track.person], size, now)


@routine
def _sample(track: Row, pool: Floats, posture: Row, now: float) -> None:
    times = track.times
    track.weight = ease(now, times[START], times[READY]) * (1.0 - ease(now, times[RELAX], times[END]))
    track.weight *= uncut(track, now) * (max(posture.still, posture.seated) if track.kind == IDLES else 1.0)
    if track.kind == STEPS and times[START] <= now + 1e-9 and now < times[END]:
        track.weight = max(track.weight, 1e-12)  # The stepper's own feet are already at the far end.
    if track.weight > 0.0:
        last, at = track.rows - 1, (now - track.began) * track.rate
        at = at % last if track.loops and last else clamp(at, 0.0, last)
        before = int(at)
        one, other = track.first + before * track.width, track.first + min(before + 1, last) * track.width
        for channel in range(track.width):
            track.row[channel] = mix(pool[one + channel], pool[other + channel], at - before)
        for foot in s.FOOT:  # A foot that spins in the air passes from half a turn to minus half a turn.
            for channel in (foot + s.YAW, foot + s.PITCH):
                track.row[channel] = pool[one + channel] + (at - before) * wrap(
                    pool[other + channel] - pool[one + channel]
                )
        for channel in range(s.BODY_CHANNELS):
            track.beneath[channel] = posture.angles[channel]


@routine
def vigour(abilities: Row, joint: int) -> float:
    """The share of a movement that a joint makes."""
    return float((1.0 - 0.5 * abilities["smallness"][joint]) * (1.0 - 0.3 * abilities["stiffness"][joint]))


@routine
def vigour_in(track: Row, abilities: Row, joint: int) -> float:
    return 1.0 if track.impaired else vigour(abilities, joint)


@routine
def _carry_trunk(track: Row, posture: Row, size: Row, abilities: Row) -> None:
    """A clip adds to the person's own bearing, breath and gait. One that has their feet replaces them."""
    angles, body, own = posture.angles, track.row[s.BODY :], 0.0 if track.kind == STEPS else 1.0
    hips = 1.0 if track.kind == STEPS else track.parts[HIPS] * posture.still * (1.0 - ease(posture.seated, 0.0, 0.3))
    trunk = track.parts[TRUNK] * vigour_in(track, abilities, a.TRUNK) * (1.0 - 0.5 * posture.seated)
    for channel in (p.FORE, p.SIDE, p.PELVIS_PITCH, p.PELVIS_YAW, p.PELVIS_ROLL):
        if track.kind == STEPS or track.parts[HIPS]:
            _take(track, angles, channel, own, hips * body[channel])
    for axis in range(3):
        chest = mix(hips * body[p.PELVIS_PITCH + axis], body[p.CHEST_PITCH + axis], trunk)
        if axis == 0 and chest < 0.0:  # A seat's back is in the way.
            chest *= 1.0 - posture.resting
        neck = (
            track.parts[HEAD]
            * vigour_in(track, abilities, a.NECK)
            * (body[p.HEAD_PITCH + axis] - body[p.CHEST_PITCH + axis])
        )
        before = angles[p.HEAD_PITCH + axis]
        if track.parts[TRUNK]:
            _take(track, angles, p.CHEST_PITCH + axis, own, chest)
        elif not track.additive:  # The head rides on whatever an earlier clip has the chest do.
            chest = angles[p.CHEST_PITCH + axis] - track.beneath[p.CHEST_PITCH + axis]
        if track.parts[TRUNK] or track.parts[HEAD]:
            _take(track, angles, p.HEAD_PITCH + axis, own, chest + neck)
        if axis < 2:
            posture.look[1 - axis] += angles[p.HEAD_PITCH + axis] - before
    sunk = -body[p.HEIGHT] if track.additive else size.leg - body[p.HEIGHT]
    if track.kind != STEPS and sunk > 0.0:
        sunk *= track.weight * hips * ease(sunk / size.leg, 0.3 * _STANDING_SAG, _STANDING_SAG)
        posture.crouch = max(posture.crouch, sunk)
        posture.lowered += sunk
    posture.shrug += track.weight * track.parts[TRUNK] * track.row[s.SHRUG]


@routine
def _take(track: Row, angles: Floats, channel: int, own: float, value: float) -> None:
    below = angles[channel] if track.additive else own * track.beneath[channel]
    angles[channel] = mix(angles[channel], below + value, track.weight)


@routine
def off_path(track: Row, now: float) -> Vec:
    """How far someone is from a passage's path, which does not quite begin or end where they stand."""
    times, gaps = track["times"], track["gaps"]
    before, after = 1.0 - ease(now, times[START], times[READY]), ease(now, times[RELAX], times[END])
    return add(scale(vec_at(gaps, 0), before), scale(vec_at(gaps, 1), after))


@routine
def _carry_feet(track: Row, posture: Row, feet: Rows, size: Row, now: float) -> None:
    row = track.row
    posture.x, posture.z, posture.heading = add((row[s.X], row[s.Z], row[s.HEADING]), off_path(track, now))
    posture.lowered = track.weight * max(size.leg - row[s.BODY + p.HEIGHT], 0.0)
    posture.still *= 1.0 - track.weight
    for side in range(2):
        foot = feet[side]
        foot.ankle[0], foot.ankle[1], foot.ankle[2] = ankle_of(row, size, side, posture.ground)
        foot.yaw, foot.swing = row[s.FOOT[side] + s.YAW], swing_of(row, side)
        foot.stance = 0.0  # The stepper's stands still, and would lock a knee that snaps back for the whole passage.
        foot.channels[c.PITCH] = row[s.FOOT[side] + s.PITCH]


@kernel
def stand_legs(tracks: Rows, postures: Rows, sizes: Rows, roots: Floats, rotations: Floats) -> None:
    """The stepper has posed the legs as for standing, which is what a passage fades from."""
    for row in range(len(tracks)):
        track = tracks[row]
        if not (track.kind == STEPS and track.weight > 0.0):
            continue
        person, posture, size = track.person, postures[track.person], sizes[track.person]
        x, y, z = roots[person, 0], roots[person, 1], roots[person, 2]
        pelvis = mul(about_y(posture.heading), oriented(posture.angles, p.PELVIS_PITCH))
        y = mix(y, posture.ground + track.row[s.BODY + p.HEIGHT] - posture.crouch, track.weight)
        y = mix(y, within_reach(track.row, size, posture.ground, (x, y, z), pelvis), ease(track.weight, 0.0, 0.1))
        roots[person, 1] = y
        put_quat(rotations[person], hanim.ROOT, pelvis)
        for side in range(2):
            hip = add((x, y, z), rotate(pelvis, ((1.0 - 2.0 * side) * size.hip, 0.0, 0.0)))
            yaw = mix(track.row[s.FOOT[side] + s.YAW], posture.heading, 0.3)
            hinge = between((math.cos(yaw), 0.0, -math.sin(yaw)), hinge_of(track.row, side), track.weight)
            put_vec(posture.hips, side, hip)
            put_vec(
                posture.knees, side, solve_leg(track.row, size, side, posture.ground, hip, hinge, rotations[person])
            )
