"""Shoes against the ground that a GLB draws. Lengths are metres."""

import numpy as np

from measuring import measures as m


class Ground:
    """The upward faces of the named meshes, over a floor at y = 0 where there are none."""

    def __init__(self, play, names):
        faces = []
        for node in play.nodes:
            if node.get("name") in names and "mesh" in node:
                for primitive in play.gltf["meshes"][node["mesh"]]["primitives"]:
                    points = play.read(primitive["attributes"]["POSITION"]) + node.get("translation", np.zeros(3))
                    faces.append(points[play.read(primitive["indices"]).reshape(-1, 3)])
        faces = np.concatenate(faces).astype(float)
        normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
        # Handrails are made of small faces, and markings of narrow ones.
        widths = normals[:, 1] / np.linalg.norm(faces - np.roll(faces, 1, axis=1), axis=-1).max(axis=1)
        self.faces, self.normals = faces[widths > 0.13], normals[widths > 0.13]

    def above(self, points):
        """How far each point (..., 3) is over the ground. Inside a step it is the depth below its top."""
        flat = points.reshape(-1, 3)
        heights = np.full(len(flat), -np.inf)
        for face, normal in zip(self.faces, self.normals, strict=True):
            inside = np.ones(len(flat), bool)
            for a, b in zip(face, np.roll(face, -1, axis=0), strict=True):
                inside &= (b[2] - a[2]) * (flat[:, 0] - a[0]) - (b[0] - a[0]) * (flat[:, 2] - a[2]) >= -1e-9
            height = face[0, 1] - (flat[:, ::2] - face[0, ::2]) @ normal[::2] / normal[1]
            heights = np.where(inside & (height < flat[:, 1] + 1.5), np.maximum(heights, height), heights)
        return (flat[:, 1] - np.where(np.isfinite(heights), heights, 0.0)).reshape(points.shape[:-1])


def worst_slide(play, ground):
    """The longest way that any sole vertex travels along the ground during one footfall."""
    worst = 0.0
    for sole in m.soles(play):
        down = ground.above(sole) < m.TOUCHING
        moves = np.diff(sole, axis=0)
        travel = np.sqrt(np.maximum((moves**2).sum(axis=-1) - np.diff(ground.above(sole), axis=0) ** 2, 0.0))
        for first, end in m.runs_of(down.any(axis=1)):
            worst = max(worst, (travel * (down[1:] & down[:-1]))[first : end - 1].sum(axis=0).max())
    return worst


def sinking(play, ground):
    """How deep the shoes are in the ground, in each frame."""
    points, _, _, skinned = play.part("shoes")
    return np.maximum(-ground.above(skinned(points[:, 1] < 0.04)).min(axis=1), 0.0)


def footfalls(play, ground):
    """In order: the frame of each landing, its side, the height, and the share of the sole that then lies flat."""
    falls = []
    for side, sole in zip("lr", m.soles(play), strict=True):
        down = abs(ground.above(sole)) < m.TOUCHING
        for first, end in m.runs_of(down.any(axis=1)):
            flattest = first + down[first:end].mean(axis=1).argmax()
            if first > 0:
                falls.append((int(first), side, float(sole[flattest, :, 1].mean()), float(down[flattest].mean())))
    return sorted(falls)


def rectangle(x, z, far_x, far_z):
    return [[x, z], [far_x, z], [far_x, far_z], [x, far_z]]


def flight(kind, first, last, run, **more):
    """Stairs or a ramp along +Z from z = 2, between two floors."""
    ends = {"from": [0, first, 2], "to": [0, last, 2 + run]}
    return {
        kind: [{"id": "flight", **ends, "width": 8, **more}],
        "floors": [
            {"id": "near", "outline": rectangle(-4, -8, 4, 2), "level": first},
            {"id": "far", "outline": rectangle(-4, 2 + run, 4, 12), "level": last},
        ],
    }
