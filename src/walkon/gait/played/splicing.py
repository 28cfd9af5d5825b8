"""Build a new walk along a path out of pieces of unlabelled takes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np
from scipy.spatial.distance import directed_hausdorff

from walkon.arrays import Bools, Floats, Ints
from walkon.body import hanim
from walkon.body.dimensions import dimensions_of
from walkon.body.model import Body
from walkon.errors import InputError
from walkon.gait.played import score as s
from walkon.gait.played.encoding import encode
from walkon.gait.played.fitting import Fitted
from walkon.gait.played.legs import stand_clip
from walkon.gait.played.planting import plant, smooth
from walkon.gait.played.searching import FPS, rounded, search
from walkon.geometry import quat
from walkon.motion import editing
from walkon.motion.clip import Clip
from walkon.motion.graph import Distances, build_graph, cloud_distances, windows
from walkon.motion.kinematics import world_pose

MOST_SECONDS = 400.0  # of takes, mirrored ones included
_EVERY = round(s.RATE / FPS)  # rows for each of the graph's frames
_HALF = 5  # frames on each side of a jump that are blended
_ALIKE = (0.07, 0.11, 0.16)  # leg lengths, as a root mean square: rougher jumps are tried only if the path needs them
_ON_THE_PATH, _LOST = 0.4, 1.5  # metres
_LIMBS = (hanim.KNEE, hanim.ANKLE, hanim.TOE, hanim.HIP, hanim.SHOULDER, hanim.ELBOW, hanim.WRIST)
_CLOUD = [hanim.SKULL, *(joint for pair in _LIMBS for joint in pair)]


def walk_along(takes: Sequence[Fitted], body: Body, waypoints: Floats) -> Clip:
    """A clip on the body that the takes were fitted to, from the first waypoint (x, z) to the last."""
    size, whole = dimensions_of(body), editing.joined([take.clip for take in takes])
    scores = np.vstack([take.score[:, : s.FINGERS] for take in takes])
    owners = np.repeat(np.arange(len(takes)), [take.clip.frames for take in takes])[::_EVERY]
    around = windows(np.r_[-1, owners, -1], _HALF + 1)[1:-1]
    usable = (around == around[:, :1]).all(axis=1) & (around[:, 0] >= 0)
    places, _ = world_pose(body.skeleton, whole.root[::_EVERY], whole.rotations[::_EVERY])
    clouds = windows(places[:, _CLOUD], _HALF - 1, 2)
    moves = s.moves_of(scores[::_EVERY, :3])
    trail = _best_trail(cloud_distances(clouds), usable, moves, rounded(waypoints), size["leg"])

    rows = np.arange(_EVERY * (len(trail) - 1) + 1)
    before, after, shares = _sources(trail[:, 0], trail[:, 1], rows)
    local = _carried(whole, scores[:, :3], np.zeros_like(scores[:, :3]))
    clip = editing.blended(local, before, local, after, shares)
    clip = _carried(clip, np.zeros((len(rows), 3)), editing.interpolated(trail[:, 2:], rows / _EVERY))
    labels = scores[:, [foot + s.PLANTED for foot in s.FOOT]]
    one, other = (editing.interpolated(labels, source) for source in (before, after))
    planted = one + shares[:, None] * (other - one) > 0.5
    root, rotations = clip.root.copy(), clip.rotations.copy()
    stand_clip(plant(s.laid(encode(body.skeleton, clip, size, planted)), size), size, root, rotations)
    return replace(clip, root=root, rotations=rotations, syncs={})


def _best_trail(distances: Distances, usable: Bools, moves: Floats, path: Floats, leg: float) -> Floats:
    best, least = None, _LOST
    for alike in _ALIKE:
        graph = build_graph(distances, usable, alike * leg, 2 * _HALF)
        if graph.kept.any() and (trail := search(graph, moves, path, 2 * _HALF + 1)) is not None:
            strays = max(directed_hausdorff(a, b)[0] for a, b in permutations((trail[:, 2:4], path)))
            best, least = (trail, strays) if strays < least else (best, least)
        if least < _ON_THE_PATH:
            break
    if best is None:
        raise InputError(
            f"these motions make no walk that keeps within {_LOST} m of the path. "
            "Give takes that turn as it does, with a steady stride or two before and after."
        )
    return best


def _sources(came_to: Floats, played: Floats, rows: Ints) -> tuple[Floats, Floats, Floats]:
    """For each row of the walk, the two rows of the takes that it mixes, and the share of the second."""
    before = _EVERY * played[rows // _EVERY] + rows % _EVERY
    after, shares = before.copy(), np.zeros(len(rows))
    for frame in np.flatnonzero(came_to != played):
        near = np.abs(since := rows - _EVERY * frame) <= _EVERY * _HALF
        before[near], after[near] = _EVERY * came_to[frame] + since[near], _EVERY * played[frame] + since[near]
        shares[near] = smooth(0.5 + since[near] / (2 * _EVERY * _HALF))
    return before, after, shares


def _carried(clip: Clip, old: Floats, new: Floats) -> Clip:
    """Each frame moved as from its place on one path to its place on another."""
    turns, rotations = quat.from_axis_angle((0.0, 1.0, 0.0), new[:, 2] - old[:, 2]), clip.rotations.copy()
    rotations[:, hanim.ROOT] = quat.mul(turns, rotations[:, hanim.ROOT])
    old_at, new_at = (np.insert(path[:, :2], 1, 0.0, axis=1) for path in (old, new))
    return replace(clip, root=quat.rotate(turns, clip.root - old_at) + new_at, rotations=rotations)
