"""Where each rigid piece of a chair is in a frame. The seat's pieces follow the body that they carry."""

import math

from walkon.arrays import Floats, Row, Rows
from walkon.gait.chairs.chair import settled, tick_share
from walkon.gait.chairs.chassis import caster_at, frame_at, pivot_of, place_at, wheel_angle
from walkon.gait.chairs.hands import joystick_at, joystick_share
from walkon.gait.chairs.seating import hanger_ends, leg_frames, trunk_angles
from walkon.geometry.easing import ease, mix
from walkon.geometry.rigid import (
    NO_TURN,
    Quat,
    Vec,
    about_x,
    about_y,
    add,
    length,
    mul,
    quat_at,
    rotate,
    scale,
    sub,
    vec_at,
)
from walkon.kernels import kernel, routine
from walkon.motion.limbs import aim_limb

FRAME, BACKREST = 0, 1
# Each of these is the left piece, and the right follows it. Rear casters follow the front ones.
THIGH_PAD, LEG_REST, FOOTPLATE, WHEEL, CONTROLS, JOYSTICK = range(2, 14, 2)
FORK, CASTER = 14, 18
PIECES = 22
SIZE = 7  # the column of the scale, after a position and a rotation


@kernel
def place_pieces(chairs: Rows, sizes: Rows, abilities: Rows, now: float, poses: Floats) -> None:
    """`poses` is (chairs, pieces, 8). A chair grows behind someone before they sit, and its leg rests last."""
    for row in range(len(chairs)):
        chair, own = chairs[row], poses[row]
        stage, share = settled(chair, now), tick_share(chair, now)
        _place_seat(chair, sizes[chair.person], abilities[chair.person], ease(stage, 0.78, 1.0), own)
        _place_wheels(chair, share, own)
        for side in range(2):
            pivot, tilt = joystick_at(chair, sizes[chair.person], side, share)
            _put(own, CONTROLS + side, pivot, NO_TURN, joystick_share(chair, side, now))
            _put(own, JOYSTICK + side, pivot, tilt, joystick_share(chair, side, now))
        (origin, turn), grown = frame_at(chair, share), ease(stage, 0.0, 0.22)
        for piece in range(PIECES):
            place, local = vec_at(own, piece), quat_at(own[:, 3:], piece)
            _put(own, piece, add(origin, rotate(turn, scale(place, grown))), mul(turn, local), grown * own[piece, SIZE])


@routine
def _place_seat(chair: Row, size: Row, abilities: Row, legs_up: float, poses: Floats) -> None:
    recline, pelvis, _, _ = trunk_angles(abilities)
    seat = (0.0, chair.build.hip[1], chair.build.hip[2])
    _put(poses, FRAME, (0.0, 0.0, 0.0), NO_TURN, 1.0)
    _put(poses, BACKREST, seat, about_x(-recline), 1.0)
    for side in range(2):
        ankle, thigh, _, foot = leg_frames(size, abilities, side, pelvis)
        hip, ankle = add(seat, ((1.0 - 2.0 * side) * size.hip, 0.0, 0.0)), add(seat, ankle)
        top, bottom = hanger_ends(chair, size, side)
        top, bottom = add(hip, rotate(thigh, top)), add(ankle, rotate(foot, bottom))
        down = sub(bottom, top)
        _put(poses, THIGH_PAD + side, hip, mul(thigh, about_x(math.pi / 2)), 1.0)
        # Its tube is a shank long, and telescopes by its scale.
        aimed = aim_limb(1.0, 1.0, 0.0, down, rotate(thigh, (1.0, 0.0, 0.0)))
        _put(poses, LEG_REST + side, top, aimed, legs_up * length(down) / size.shank)
        _put(poses, FOOTPLATE + side, add(top, scale(sub(ankle, top), legs_up)), foot, legs_up)


@routine
def _place_wheels(chair: Row, share: float, poses: Floats) -> None:
    build, heading = chair.build, place_at(chair, share)[2]
    for side in range(2):
        hub = ((1.0 - 2.0 * side) * build.track, build.wheel, 0.0)
        _put(poses, WHEEL + side, hub, about_x(wheel_angle(chair, side, share)), 1.0)
    for caster in range(4):
        (x, z), (swivel, rolled) = pivot_of(chair, caster), caster_at(chair, caster, share)
        pivot = (x, build.caster + mix(chair.travel[0, caster], chair.travel[1, caster], share), z)
        fork = about_y(swivel - heading)
        _put(poses, FORK + caster, pivot, fork, 1.0)
        hub = add(pivot, rotate(fork, (0.0, 0.0, -build.trail)))
        _put(poses, CASTER + caster, hub, mul(fork, about_x(rolled)), 1.0)


@routine
def _put(poses: Floats, piece: int, place: Vec, turn: Quat, size: float) -> None:
    row = poses[piece]
    row[0], row[1], row[2] = place
    row[3], row[4], row[5], row[6] = turn
    row[SIZE] = size
