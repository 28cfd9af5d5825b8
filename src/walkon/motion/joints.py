"""One joint of a finished pose, for the layers that correct it."""

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.geometry.rigid import NO_TURN, Quat, Vec, add, mul, put_quat, quat_at, rotate, vec_at
from walkon.kernels import kernel, routine

_PARENTS = hanim.PARENTS


@routine
def below(offsets: Floats, pose: Floats, top: int, joint: int) -> tuple[Vec, Quat]:
    """A joint's place and rotation in the frame of one that it hangs from."""
    place, turn = (0.0, 0.0, 0.0), NO_TURN
    while joint > top:
        own = quat_at(pose, joint)
        place, turn, joint = add(vec_at(offsets, joint), rotate(own, place)), mul(own, turn), int(_PARENTS[joint])
    return place, turn


@routine
def in_world(offsets: Floats, roots: Floats, rotations: Floats, person: int, joint: int) -> tuple[Vec, Quat]:
    place, turn = below(offsets[person], rotations[person], hanim.ROOT, joint)
    pelvis = quat_at(rotations[person], hanim.ROOT)
    return add(vec_at(roots, person), rotate(pelvis, place)), mul(pelvis, turn)


@kernel
def joint_in_world(offsets: Floats, roots: Floats, rotations: Floats, person: int, joint: int) -> tuple[Vec, Quat]:
    return in_world(offsets, roots, rotations, person, joint)


@routine
def as_left(vector: Vec, side: int) -> Vec:
    """Mirrored, if it is of the right side."""
    return (1.0 - 2.0 * side) * vector[0], vector[1], vector[2]


@routine
def turn_as_left(turn: Quat, side: int) -> Quat:
    outward = 1.0 - 2.0 * side
    return turn[0], outward * turn[1], outward * turn[2], turn[3]


@routine
def get_left(pose: Floats, joint: int, side: int) -> Quat:
    return turn_as_left(quat_at(pose, joint), side)


@routine
def put_left(pose: Floats, joint: int, side: int, left: Quat) -> None:
    put_quat(pose, joint, turn_as_left(left, side))
