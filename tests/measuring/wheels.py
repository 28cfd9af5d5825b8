"""What a written GLB shows of a wheelchair and the person in it."""

import numpy as np

from walkon.motion.arms import PALM


def mesh_points(play, piece):
    node = play.nodes[play._node(piece)]
    return play.read(play.gltf["meshes"][node["mesh"]]["primitives"][0]["attributes"]["POSITION"]).astype(float)


def seen_from(play, piece, points):
    """World points (frames, ..., 3) in a piece's own frame."""
    return np.einsum("fji,f...j->f...i", play.axes(piece), (points.swapaxes(0, -2) - play.at(piece)).swapaxes(0, -2))


def radius(play, wheel):
    return np.hypot(*mesh_points(play, wheel)[:, 1:].T).max()


def spin(play, wheel):
    """Radians that a wheel turns about its axle from each frame to the next."""
    axes = play.axes(wheel)
    ahead = np.cross(axes[:, :, 0], [0, 1, 0])
    up = np.cross(ahead, axes[:, :, 0])
    return np.diff(np.unwrap(np.arctan2(np.sum(axes[:, :, 1] * ahead, axis=1), np.sum(axes[:, :, 1] * up, axis=1))))


def rolling(play, wheel):
    """For each frame: metres that the tyre turns, that its hub advances, and that its hub moves along the axle."""
    axles, moves = play.axes(wheel)[:, :, 0], np.diff(play.at(wheel), axis=0)
    axles = (axles[1:] + axles[:-1]) / np.linalg.norm(axles[1:] + axles[:-1], axis=1, keepdims=True)
    aside = np.sum(moves * axles, axis=1)
    way = np.sign(np.sum(moves * np.cross(axles, [0, 1, 0]), axis=1))
    return spin(play, wheel) * radius(play, wheel), way * np.linalg.norm(moves - aside[:, None] * axles, axis=1), aside


def slip(play, wheel):
    """The shares of a wheel's path by which it skids along and slides sideways."""
    turned, advanced, aside = rolling(play, wheel)
    return np.abs(turned - advanced).sum() / np.abs(advanced).sum(), np.abs(aside).sum() / np.abs(advanced).sum()


def speeds(play, frame="wheelchair"):
    return np.sum(np.diff(play.at(frame), axis=0) * play.axes(frame)[1:, :, 2], axis=1) / np.diff(play.times)


def heading(play, frame="wheelchair"):
    ahead = play.axes(frame)[:, :, 2]
    return np.degrees(np.unwrap(np.arctan2(ahead[:, 0], ahead[:, 2])))


def palm(play, side):
    forearm = np.linalg.norm(play.at(f"{side}_radiocarpal")[0] - play.at(f"{side}_elbow")[0])
    own = np.multiply(PALM, (forearm if side == "l" else -forearm, forearm, forearm))
    return play.at(f"{side}_radiocarpal") + play.axes(f"{side}_radiocarpal") @ own


def on_rim(play, side):
    """A palm's distance from the middle of the push rim, and its angle round the wheel's own axes."""
    points, hand = mesh_points(play, f"{side}_wheel"), seen_from(play, f"{side}_wheel", palm(play, side))
    outer = points[np.abs(points[:, 0]) > np.abs(points[:, 0]).max() - 1e-5]
    across, rim = np.abs(outer[0, 0]) - 0.009, np.hypot(*outer[0, 1:])
    distance = np.hypot(np.abs(hand[:, 0]) - across, np.hypot(hand[:, 1], hand[:, 2]) - rim)
    return distance, np.unwrap(np.arctan2(hand[:, 2], hand[:, 1]))


def flexion(play, parent, joint):
    """Degrees by which a bone swings forward against the one above it."""
    bone = np.einsum("fji,fj->fi", play.axes(parent), -play.axes(joint)[:, :, 1])
    return np.degrees(np.arctan2(bone[:, 2], -bone[:, 1]))


def joints(play):
    names = [node["name"] for node in play.nodes if "mesh" not in node and node["name"].startswith(f"{play.person}_")]
    return [name.removeprefix(f"{play.person}_") for name in names if "eyeball" not in name]


def hardest_jolt(play, frames=slice(None)):
    """The greatest acceleration of any joint in metres a second squared, and the fastest turn in degrees a second."""
    step, names = play.times[1] - play.times[0], joints(play)
    places, axes = (np.stack([read(name) for name in names], axis=1) for read in (play.at, play.axes))
    cosine = (np.sum(axes[1:] * axes[:-1], axis=(2, 3)).min() - 1) / 2
    jolts = np.pad(np.linalg.norm(np.diff(places, 2, axis=0), axis=2).max(axis=1), 1)
    return jolts[frames].max() / step**2, np.degrees(np.arccos(cosine)) / step


def sunk_into(play, part, piece, frame=0):
    """How deep a part of the body lies below the top of a cushion or a plate. It is negative for a gap."""
    _, _, _, skinned = play.part(part)
    points = (skinned(slice(None), [frame])[0] - play.at(piece)[frame]) @ play.axes(piece)[frame]
    (primitive,) = play.gltf["meshes"][play.nodes[play._node(piece)]["mesh"]]["primitives"]
    depths = []
    for a, b, c in mesh_points(play, piece)[play.read(primitive["indices"]).reshape(-1, 3)]:
        x, y, z = (b - a)[[1, 2, 0]] * (c - a)[[2, 0, 1]] - (b - a)[[2, 0, 1]] * (c - a)[[1, 2, 0]]
        if y > 0.004 + 2 * np.hypot(x, z):  # broad, and facing up
            u, v, depth = np.linalg.solve(np.column_stack([b - a, c - a, (0, -1, 0)]), (points - a).T)
            depths += depth[(u > 0) & (v > 0) & (u + v < 1) & (np.abs(depth) < 0.06)].tolist()
    return max(depths)


def lowest(play, piece):
    """The height of a piece's lowest point in each frame."""
    return (play.axes(piece)[:, 1] @ mesh_points(play, piece).T).min(axis=1) + play.at(piece)[:, 1]
