"""Simple meshes and people whose pictures can be worked out by hand."""

import dataclasses

import numpy as np

from walkon.body import hanim
from walkon.body.model import Body, Measures, Part, Skin
from walkon.body.skeleton import Skeleton
from walkon.geometry import quat, solids
from walkon.geometry.mesh import Material, Mesh
from walkon.motion.clip import Clip
from walkon.motion.take import Actor, Gear, Prop

RED, GREEN, BLUE = (0.8, 0.02, 0.02), (0.02, 0.8, 0.02), (0.02, 0.02, 0.8)
FRAMES = 40
CHALK = Material("chalk", roughness=1.0)


def mesh_of(positions, normals, triangles, color, material=CHALK):
    positions = np.array(positions, np.float32)
    normals, colors = (np.broadcast_to(rows, positions.shape).astype(np.float32) for rows in (normals, color))
    return Mesh(positions, normals, colors, np.array(triangles, np.int32), material)


def ball(centre, radii, color=RED, material=CHALK, rings=32):
    down, around = np.meshgrid(np.linspace(0, np.pi, rings + 1), np.linspace(0, 2 * np.pi, rings + 1), indexing="ij")
    outward = np.stack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], -1).reshape(-1, 3)
    corner = (np.arange(rings)[:, None] * (rings + 1) + np.arange(rings)).reshape(-1, 1, 1)
    triangles = (corner + np.array([[0, rings + 1, rings + 2], [0, rings + 2, 1]])).reshape(-1, 3)
    normals = outward / radii
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return mesh_of(outward * radii + centre, normals, triangles, color, material)


def quad(corners, color=RED, material=CHALK):
    a, b, c, _ = np.array(corners, float)
    normal = np.cross(b - a, c - a)
    return mesh_of(corners, normal / np.linalg.norm(normal), [[0, 1, 2], [0, 2, 3]], color, material)


def doll(height=1.7):
    """A red body with a green nose, and a blue left hand on an arm that hangs from the shoulder."""
    offsets = np.zeros((hanim.JOINT_COUNT, 3), np.float32)
    offsets[hanim.ROOT] = 0, 0.55, 0
    offsets[hanim.VT1] = 0, 0.27, 0
    offsets[hanim.SKULL] = 0, 0.09, 0
    for side, sign in enumerate((1, -1)):
        offsets[hanim.HIP[side]] = 0.05 * sign, 0, 0
        offsets[hanim.ANKLE[side]] = 0, -0.51, 0
        offsets[hanim.SHOULDER[side]] = 0.13 * sign, 0, 0
        offsets[hanim.WRIST[side]] = 0, -0.4, 0
    skeleton = Skeleton(hanim.JOINTS, hanim.PARENTS, offsets * np.float32(height))

    def part(joint, centre, radii, color):
        mesh = ball(np.multiply(centre, height), np.multiply(radii, height), color)
        joints, weights = np.zeros((len(mesh.positions), 4), np.uint16), np.zeros((len(mesh.positions), 4), np.float32)
        joints[:, 0], weights[:, 0] = joint, 1
        return Part(hanim.JOINTS[joint], mesh, joints, weights)

    def skin():
        inverse_bind = np.tile(np.eye(4, dtype=np.float32), (hanim.JOINT_COUNT, 1, 1))
        inverse_bind[:, :3, 3] = -skeleton.rest_positions()
        parts = (
            part(hanim.ROOT, (0, 0.5, 0), (0.1, 0.5, 0.07), RED),
            part(hanim.SKULL, (0, 0.9, 0.04), 0.025, GREEN),
            part(hanim.WRIST[hanim.LEFT], (0.13, 0.42, 0), 0.025, BLUE),
        )
        return Skin(parts, inverse_bind)

    return Body(skeleton, Measures(height, 0.06, 0.2, 0.05, 0.08, 0.04, np.zeros((8, 4))), 30.0, skin)


def glider(path, facing=0.0, *, fps=30.0, body=None, name="doll"):
    """An actor who slides along ground points (frames, 2) without moving a limb."""
    body, path = body or doll(), np.array(path, float)
    root = np.insert(path, 1, body.skeleton.offsets[0, 1], axis=1)
    rotations = quat.identity(len(path), hanim.JOINT_COUNT).astype(np.float32)
    rotations[:, 0] = quat.from_axis_angle([0, 1, 0], np.radians(np.broadcast_to(facing, len(path))))
    return Actor(name, body, Clip(fps, root, rotations, np.zeros((len(path), 52), np.float32)))


def equipped(color=GREEN, ahead=1.5):
    """A doll who faces +X, behind a wheel that spins, and with a stick from the middle of the take on."""
    path = np.column_stack([np.linspace(3, 4, FRAMES), np.full(FRAMES, 2.0)])
    actor = glider(path, 90)
    places = np.insert(path, 1, 0.3, axis=1) + np.array([ahead, 0, 0])
    spin = quat.mul(quat.from_axis_angle((0, 1, 0), np.pi / 2), quat.from_axis_angle((1, 0, 0), np.arange(FRAMES) / 2))
    spin[::3] *= -1
    wheel = Gear("wheel", solids.wheel(0.3, 0.1, color, color), places, spin, np.ones(FRAMES))
    stick = solids.tube([(0, -0.3, 0), (0, 0.5, 0)], 0.03, BLUE)
    later = Gear("stick", stick, places - (0.5, 0, 0), quat.identity(FRAMES), 1.0 * (np.arange(FRAMES) >= 20))
    return dataclasses.replace(actor, gear=(wheel, later))


def paving(level, half_size):
    """A green square of scenery."""
    corners = np.array([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)]) * half_size + np.array([0, level, 0])
    return Prop("paving", (0.0, 0.0, 0.0), quad(corners, GREEN), scenery=True)


def showing(picture, color):
    """The pixels of a picture in which one of the three pure colours shows."""
    pixels = np.asarray(picture)[..., :3].astype(int)
    channel = np.argmax(color)
    return pixels[..., channel] - np.delete(pixels, channel, axis=-1).max(axis=-1) > 45
