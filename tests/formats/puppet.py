"""A made-up take for the writers' tests: a box on every joint, moving in every way that a joint can."""

import numpy as np
from scipy.spatial.transform import Rotation

from walkon.body.face import FACE_SHAPES
from walkon.body.hanim import JOINT_COUNT, JOINTS, PARENTS
from walkon.body.model import TRUNK_SECTIONS, Body, Measures, Morph, Part, Skin
from walkon.body.skeleton import Skeleton
from walkon.geometry import quat
from walkon.geometry.mesh import Material, Mesh, vertex_normals
from walkon.motion.clip import Clip
from walkon.motion.take import Actor, Prop, Take

CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], dtype=np.float32)
QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]], dtype=np.int32)
TRIANGLES = np.concatenate([QUADS[:, [0, 1, 2]], QUADS[:, [0, 2, 3]]])


def boxes(centres, half_size, name, color):
    positions = (np.asarray(centres)[:, None] + CORNERS * half_size).reshape(-1, 3).astype(np.float32)
    triangles = np.concatenate([TRIANGLES + 8 * box for box in range(len(centres))])
    colors = np.tile(np.float32(color), (len(positions), 1))
    return Mesh(positions, vertex_normals(positions, triangles), colors, triangles, Material(name))


def make_body(seed=0):
    """Bound in a pose that is not the rest pose, as real bodies are."""
    random = np.random.default_rng(seed)
    offsets = random.uniform(-0.12, 0.12, (JOINT_COUNT, 3)).astype(np.float32)
    offsets[0] = 0, 0.95, 0
    skeleton = Skeleton(JOINTS, PARENTS, offsets)
    bind = world_matrices(skeleton, offsets[0], Rotation.from_rotvec(random.normal(0, 0.2, (JOINT_COUNT, 3))).as_quat())

    def part(name, joints, morphs):
        mesh = boxes(bind[joints, :3, 3], 0.04, name, (0.8, 0.05, 0.05))
        influences = np.zeros((len(mesh.positions), 4), np.uint16)
        influences[:, 0], influences[:, 1] = np.repeat(joints, 8), np.repeat(PARENTS[joints], 8)
        return Part(name, mesh, influences, np.tile(np.float32([0.7, 0.3, 0, 0]), (len(influences), 1)), morphs)

    morphs = {
        "jawOpen": Morph(np.int32([1, 5, 40]), random.uniform(0.01, 0.03, (3, 3)).astype(np.float32)),
        "eyeBlinkLeft": Morph(np.int32([5]), np.float32([[0, -0.01, 0]])),
    }
    parts = (part("skin", np.arange(6, JOINT_COUNT), morphs), part("shoes", np.arange(1, 6), {}))
    skin = Skin(parts, np.linalg.inv(bind).astype(np.float32))
    return Body(skeleton, Measures(1.7, 0.06, 0.2, 0.05, 0.08, 0.04, np.zeros((TRUNK_SECTIONS, 4))), 30, lambda: skin)


def make_clip(frames, seed=0, fps=30.0):
    """Each joint spins about an axis of its own, and the quaternions change sign at random."""
    random = np.random.default_rng(seed)
    times = np.arange(frames) / fps
    angles = times[:, None] * random.uniform(1, 3, JOINT_COUNT) + 0.1
    rotations = quat.from_axis_angle(random.normal(size=(JOINT_COUNT, 3)), angles)
    rotations[:, JOINTS.index("vl3")] = quat.identity()
    rotations[:, JOINTS.index("vl1")] = quat.from_axis_angle((1, 0, 0), 0.3)
    rotations *= random.choice([-1, 1], (frames, JOINT_COUNT, 1))
    face = np.zeros((frames, len(FACE_SHAPES)), np.float32)
    face[:, FACE_SHAPES.index("jawOpen")] = np.cos(times) ** 2
    root = np.array([seed, 0.95, 0]) + times[:, None] * (0.2, 0, 1)
    return Clip(fps, root, rotations.astype(np.float32), face)


def make_take(ids=("ana",), frames=20, events=(), thing="door"):
    actors = tuple(Actor(name, make_body(seed), make_clip(frames, seed)) for seed, name in enumerate(ids))
    return Take(actors, (Prop(thing, (1.0, 0.5, 2.0), boxes([(0, 0, 0)], 0.1, "thing", (0.1, 0.2, 0.8))),), events)


def world_matrices(skeleton, root, rotations):
    """Forward kinematics of one frame, the slow and obvious way."""
    matrices = np.tile(np.eye(4), (len(rotations), 1, 1))
    matrices[:, :3, :3] = Rotation.from_quat(rotations).as_matrix()
    matrices[:, :3, 3] = skeleton.offsets
    matrices[0, :3, 3] = root
    for joint, parent in list(enumerate(skeleton.parents))[1:]:
        matrices[joint] = matrices[parent] @ matrices[joint]
    return matrices
