import numpy as np

from walkon.body.face import FACE_SHAPES
from walkon.body.model import Morph, Part, Skin
from walkon.geometry import quat
from walkon.geometry.mesh import Material, Mesh
from walkon.motion.skinning import pack_skin, pose_skin

JOINTS = 6


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def rigid(places, turns):
    matrices = np.tile(np.eye(4), (len(places), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = quat.to_matrix(turns), places
    return matrices


def random_part(rng, count, shapes):
    positions, normals = rng.normal(size=(2, count, 3)).astype(np.float32)
    weights = rng.random((count, 4)) * (rng.random((count, 4)) < 0.6) + [0, 0.1, 0, 0]
    morphs = {
        shape: Morph(np.sort(rng.choice(count, 7, replace=False)).astype(np.int32), rng.normal(size=(7, 3)))
        for shape in shapes
    }
    mesh = Mesh(positions, unit(normals), positions, np.empty((0, 3), np.int32), Material("any"))
    joints = rng.integers(JOINTS, size=(count, 4)).astype(np.uint16)
    return Part("part", mesh, joints, (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32), morphs)


def test_a_skin_is_morphed_and_then_blended_as_in_gltf():
    rng = np.random.default_rng(1)
    shapes = (["jawOpen", "tongueOut"], [], ["eyeBlinkLeft", "jawOpen"])
    bind, pose = ((rng.normal(size=(JOINTS, 3)), unit(rng.normal(size=(JOINTS, 4)))) for _ in range(2))
    skin = Skin(tuple(random_part(rng, 30, some) for some in shapes), rigid(*bind).astype(np.float32))
    face = rng.random(52)

    positions, normals = [], []
    for part in skin.parts:
        morphed = part.mesh.positions.astype(float)
        for shape, morph in part.morphs.items():
            morphed[morph.vertices] += face[FACE_SHAPES.index(shape)] * morph.deltas
        blended = np.einsum("vs,vsij->vij", part.weights, (rigid(*pose) @ skin.inverse_bind)[part.joints])
        positions.append(np.einsum("vij,vj->vi", blended[:, :3, :3], morphed) + blended[:, :3, 3])
        normals.append(unit(np.einsum("vij,vj->vi", blended[:, :3, :3], part.mesh.normals)))

    packed = pack_skin(skin)
    for _ in range(2):  # The first time must leave the skin as it was.
        posed = pose_skin(packed, *pose, face)
        np.testing.assert_allclose(posed[0], np.concatenate(positions), atol=1e-5)
        np.testing.assert_allclose(posed[1], np.concatenate(normals), atol=1e-5)
