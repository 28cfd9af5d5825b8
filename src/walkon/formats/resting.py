"""Where equipment stands while its owner is in the rest pose, at the origin and facing +Z."""

import numpy as np

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.geometry import quat
from walkon.motion.kinematics import world_pose
from walkon.motion.take import Actor, Gear

_WORN = 0.005  # metres: a piece that strays less than this from a shank or a foot is worn on it
_SEATED = 0.8  # of the root's standing height
_BEHIND = 0.15  # metres from the root to the front of a parked chair


def rest_poses(actor: Actor) -> list[tuple[Floats, Floats]]:
    """A position and a rotation for each piece of gear.

    It stands round its owner as it first did. A brace stays on its leg, and a chair is parked behind.
    """
    poses: dict[Gear, tuple[Floats, Floats]] = {}
    firsts = {piece: int(piece.scales.argmax()) for piece in actor.gear}
    for frame in set(firsts.values()):
        together = [piece for piece in actor.gear if firsts[piece] == frame]
        root, ahead = actor.clip.root[frame], quat.rotate(actor.clip.rotations[frame, hanim.ROOT], np.eye(3)[2])
        back = quat.from_axis_angle((0.0, 1.0, 0.0), -np.arctan2(float(ahead[0]), float(ahead[2])))
        points = np.concatenate([piece.place(piece.mesh.positions, np.array([frame]))[0] for piece in together])
        points = quat.rotate(back, points - root)
        standing, above = float(actor.body.skeleton.offsets[hanim.ROOT, 1]), -points[:, 1].min()
        shift = np.array([0.0, above, -points[:, 2].max() - _BEHIND if above < _SEATED * standing else 0.0])
        for piece in together:
            position = quat.rotate(back, piece.positions[frame] - root) + shift
            poses[piece] = _worn(actor, piece) or (position, quat.mul(back, piece.rotations[frame]))
    return [(poses[piece][0], poses[piece][1] / np.linalg.norm(poses[piece][1])) for piece in actor.gear]


def _worn(actor: Actor, piece: Gear) -> tuple[Floats, Floats] | None:
    """Its rest pose on the part of a leg that it lies at and moves with, if there is one."""
    whole = np.flatnonzero(piece.scales == piece.scales.max())
    frames, skeleton = whole[:: len(whole) // 16 + 1], actor.body.skeleton
    places, turns = world_pose(skeleton, actor.clip.root[frames], actor.clip.rotations[frames])
    for side in (hanim.LEFT, hanim.RIGHT):
        if np.linalg.norm(piece.positions[frames[0]] - places[0, hanim.ANKLE[side]]) > 20 * _WORN:
            continue
        for joint in (hanim.KNEE[side], hanim.ANKLE[side]):
            back = quat.inverse(turns[:, joint].astype(float))
            held = quat.rotate(back[:, None], piece.place(0.1 * np.eye(4, 3), frames) - places[:, joint, None])
            if np.ptp(held, axis=0).max() < _WORN:
                return skeleton.rest_positions()[joint] + held[0, 3], quat.mul(back[0], piece.rotations[frames[0]])
    return None
