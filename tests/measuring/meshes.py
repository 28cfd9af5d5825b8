"""Plain meshes to rig, and how far fitted joints are from true ones."""

from functools import cache

import numpy as np

import walkon
from walkon.rig.surface import Surface

MAIN = [
    f"{side}_{joint}" for side in "lr" for joint in ("hip", "knee", "talocrural", "shoulder", "elbow", "radiocarpal")
]


@cache
def human_mesh(arms, **traits):
    """The default human in its clothes, with its arms held out by so many degrees: points, triangles and joints."""
    puppet = walkon.Puppet(**{"hair": "crop", **traits})
    puppet.set("l_upper_arm_fk", rz=arms)
    puppet.set("l_foot_ik", tx=0.03, ty=0.001)
    puppet.mirror("left")
    puppet.set("body", ty=-0.001)
    triangles = Surface.of(puppet._dressing.figure).triangles
    return puppet.vertices(), triangles, {joint: puppet.position(joint) for joint in MAIN}


def joint_errors(figure, points, true):
    """Of the twelve main joints, as shares of the height, once the two meshes' boxes are laid on each other."""

    def in_box(place, mesh):
        return (place - (mesh.min(axis=0) + mesh.max(axis=0)) / 2) / np.ptp(mesh[:, 1])

    fitted, own = (
        dict(zip(figure.skeleton.names, figure.skeleton.rest_positions(), strict=True)),
        Surface.of(figure).points,
    )
    return np.array([np.linalg.norm(in_box(fitted[joint], own) - in_box(true[joint], points)) for joint in MAIN])


def write_obj(path, points, triangles):
    lines = [f"v {x} {y} {z}" for x, y, z in points.tolist()] + [f"f {a} {b} {c}" for a, b, c in triangles + 1]
    path.write_text("\n".join(lines))


def write_stl(path, points, triangles):
    facets = np.zeros(len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = points[triangles]
    path.write_bytes(b"solid but binary".ljust(80) + len(facets).to_bytes(4, "little") + facets.tobytes())


def write_ply(path, points, triangles):
    faces = np.zeros(len(triangles), [("size", "u1"), ("corners", ">i4", 3)])
    faces["size"], faces["corners"] = 3, triangles
    header = f"ply\nformat binary_big_endian 1.0\nelement vertex {len(points)}\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz")
    header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    path.write_bytes(header.encode() + points.astype(">f4").tobytes() + faces.tobytes())
