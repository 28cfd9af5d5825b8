"""Measures of held aids in a played GLB, from the pieces' own meshes and nodes."""

import numpy as np
from scipy.spatial import cKDTree

from measuring.measures import TOUCHING, angle_between, runs_of

FINGER = ("metacarpophalangeal_3", "carpal_proximal_interphalangeal_3", "carpal_distal_interphalangeal_3")


def pieces(play):
    """The names of the person's rigid meshes."""
    names = [node["name"] for node in play.nodes if "mesh" in node and "skin" not in node]
    return [name.removeprefix(f"{play.person}_") for name in names if name.startswith(f"{play.person}_")]


def vertices(play, piece):
    (primitive,) = play.gltf["meshes"][play.nodes[play._node(piece)]["mesh"]]["primitives"]
    return play.read(primitive["attributes"]["POSITION"]).astype(float)


def sizes(play, piece):
    return play._sampled(play._node(piece), "scale", [1.0] * 3)[:, 0]


def in_world(play, piece, points):
    """(frames, points, 3)"""
    return np.einsum("fij,pj->fpi", play.axes(piece), np.atleast_2d(points)) + play.at(piece)[:, None]


def tips(play, piece):
    """The lowest point of each ferrule, (frames, ferrules, 3)."""
    points = vertices(play, piece)
    return in_world(play, piece, np.unique(points[points[:, 1] < points[:, 1].min() + 1e-5].round(5), axis=0))


def plants(play, piece):
    """The first frame and the end of each time that it stands on a level floor."""
    return runs_of(tips(play, piece)[:, 0, 1] < 2e-4)


def tip_slide(play, piece):
    """The longest way that a tip travels along the floor while it is within touching distance."""
    worst = 0.0
    for tip in tips(play, piece).transpose(1, 0, 2):
        for first, end in runs_of(tip[:, 1] < TOUCHING):
            worst = max(worst, np.linalg.norm(np.diff(tip[first:end, ::2], axis=0), axis=1).sum())
    return worst


def sink(play, piece):
    points = vertices(play, piece)
    if "wheel" not in piece:
        points = points[points[:, 1] < points[:, 1].min() + 0.03]
    return max(0.0, -in_world(play, piece, points)[..., 1].min())


def fist(play, side):
    """The centre of the circle through the middle finger's three joints."""
    knuckle, middle, last = (play.at(f"{side}_{joint}") for joint in FINGER)
    a, b = knuckle - middle, last - middle
    normal = np.cross(a, b)
    aa, bb, nn = (np.sum(v * v, axis=1, keepdims=True) for v in (a, b, normal))
    return middle + np.cross(aa * b - bb * a, normal) / (2 * nn)


def grip_of(play, side):
    """The piece in that hand, and the middle of its grip in every frame."""
    piece = next(
        name for name in pieces(play) if name in (f"{side}_crutch", "cane", "white_cane", "walker", "rollator")
    )
    if piece not in ("walker", "rollator"):
        return piece, play.at(piece)
    points = vertices(play, piece)
    ring = points[(abs(points[:, 2]) < 1e-5) & (abs(points[:, 1]) < 0.02)]
    return piece, in_world(play, piece, (abs(ring[:, 0]).mean() * (1 if side == "l" else -1), 0, 0))[:, 0]


def grip_gap(play, side):
    return np.linalg.norm(fist(play, side) - grip_of(play, side)[1], axis=1)


def elbow_flexion(play, side):
    shoulder, elbow, wrist = (play.at(f"{side}_{joint}") for joint in ("shoulder", "elbow", "radiocarpal"))
    return angle_between(elbow - shoulder, wrist - elbow)


def wheel_slip(play, piece):
    """How far the tyre's lowest point moves over a level floor, as a share of the way that the wheel goes on it."""
    radius, hubs, axes = vertices(play, piece)[:, 1].max(), play.at(piece), play.axes(piece)
    down = np.maximum(hubs[1:, 1], hubs[:-1, 1]) < radius + TOUCHING
    change = np.einsum("fji,fjk->fik", axes[:-1], axes[1:])
    spin = np.arctan2(change[:, 2, 1] - change[:, 1, 2], change[:, 1, 1] + change[:, 2, 2])
    forward = np.cross(axes[:-1, :, 0] + axes[1:, :, 0], (0, 1, 0))
    rolled = radius * spin[:, None] * forward / np.linalg.norm(forward, axis=1, keepdims=True)
    moved = np.diff(hubs, axis=0)
    return np.linalg.norm(moved - rolled, axis=1)[down].sum() / np.linalg.norm(moved, axis=1)[down].sum()


def leg_intrusion(play, piece, every=2):
    """How deep the piece goes into trousers or shoes, in every so many frames."""
    frames = slice(None, None, every)
    (primitive,) = play.gltf["meshes"][play.nodes[play._node(piece)]["mesh"]]["primitives"]
    ends = vertices(play, piece)[play.read(primitive["indices"]).reshape(-1, 3)[::7, :2]]
    long = ends[np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) > 0.04]
    along = np.linspace(0, 1, 16)[:, None, None]
    samples = np.concatenate([ends[::3, 0], (long[:, 0] * along + long[:, 1] * (1 - along)).reshape(-1, 3)])
    skins = [play.part(name) for name in ("trousers", "shoes")]
    legs = np.concatenate([skinned(slice(None), frames) for *_, skinned in skins], axis=1)
    normals = np.concatenate([skinned(slice(None), frames, bind) for _, bind, _, skinned in skins], axis=1)
    depths = []
    for aid, leg, outward in zip(in_world(play, piece, samples)[frames], legs, normals, strict=True):
        distance, nearest = cKDTree(leg).query(aid, k=4, distance_upper_bound=0.07)
        near = np.isfinite(distance).all(axis=1)
        depth = -np.sum((aid[near, None] - leg[nearest[near]]) * outward[nearest[near]], axis=-1)
        depths.append(depth[(depth > 0.3 * distance[near]).all(axis=1)].min(axis=1).max(initial=0.0))
    return np.array(depths)


def worst_jolt(play, names):
    """The greatest acceleration of any of these nodes, in metres a second squared."""
    interval = play.times[1] - play.times[0]
    return max(np.linalg.norm(np.diff(play.at(name), 2, axis=0), axis=1).max() for name in names) / interval**2


def cuff_offset(play, side):
    """From the middle of a crutch's cuff to the line of the forearm, in the crutch's axes, (frames, 3)."""
    piece, points = f"{side}_crutch", vertices(play, f"{side}_crutch")
    widest = points[abs(points[:, 0]) > abs(points[:, 0]).max() - 1e-3]
    cuff, elbow = in_world(play, piece, widest.mean(axis=0) * (0, 1, 1))[:, 0], play.at(f"{side}_elbow")
    forearm = play.at(f"{side}_radiocarpal") - elbow
    along = np.sum((cuff - elbow) * forearm, axis=1) / np.sum(forearm**2, axis=1)
    return np.einsum("fji,fj->fi", play.axes(piece), elbow + along[:, None] * forearm - cuff)
