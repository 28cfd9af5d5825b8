import dataclasses

import numpy as np
import pytest
from pygltflib import GLTF2
from scipy.spatial.transform import Rotation

from formats.outside_tools import validator_complaints
from formats.puppet import boxes, make_clip, make_take, world_matrices
from walkon.body.face import FACE_SHAPES
from walkon.body.hanim import JOINTS
from walkon.body.human.build import build_human
from walkon.body.human.traits import Traits
from walkon.formats.glb import glb_bytes
from walkon.motion.take import Actor, Prop, Take

TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def load(take, **options):
    return GLTF2.load_from_bytes(glb_bytes(take, **options))


def read(gltf, index):
    accessor = gltf.accessors[index]
    width = WIDTHS[accessor.type]

    def view(index, component, count, width):
        start = gltf.bufferViews[index].byteOffset
        return np.frombuffer(gltf.binary_blob(), TYPES[component], count * width, start).reshape(count, width)

    if not (sparse := accessor.sparse):
        return view(accessor.bufferView, accessor.componentType, accessor.count, width)
    values = np.zeros((accessor.count, width))
    places = view(sparse.indices.bufferView, sparse.indices.componentType, sparse.count, 1)[:, 0]
    values[places] = view(sparse.values.bufferView, accessor.componentType, sparse.count, width)
    return values


def channels(gltf):
    """Times and values by node name and property."""
    (animation,) = gltf.animations
    found = {}
    for channel in animation.channels:
        sampler = animation.samplers[channel.sampler]
        times = read(gltf, sampler.input)[:, 0]
        values = read(gltf, sampler.output).reshape(len(times), -1)
        found[gltf.nodes[channel.target.node].name, channel.target.path] = times, values
    return found


def played_vertices(gltf, name, t):
    """Where a viewer that follows the specification draws a skinned node's vertices."""
    now = {key: [np.interp(t, times, part) for part in values.T] for key, (times, values) in channels(gltf).items()}
    world = {}

    def place(index, above):
        node, local = gltf.nodes[index], np.eye(4)
        local[:3, :3] = Rotation.from_quat(now.get((node.name, "rotation"), node.rotation or [0, 0, 0, 1])).as_matrix()
        local[:3, 3] = now.get((node.name, "translation"), node.translation or 0)
        world[index] = above @ local
        for child in node.children:
            place(child, world[index])

    for top in gltf.scenes[gltf.scene].nodes:
        place(top, np.eye(4))
    node = next(node for node in gltf.nodes if node.name == name)
    skin, (primitive,) = gltf.skins[node.skin], gltf.meshes[node.mesh].primitives
    points = read(gltf, primitive.attributes.POSITION).astype(float)
    for weight, target in zip(now.get((name, "weights"), []), primitive.targets, strict=True):
        points += weight * read(gltf, target["POSITION"])
    inverse_bind = read(gltf, skin.inverseBindMatrices).reshape(-1, 4, 4).transpose(0, 2, 1)
    matrices = np.array([world[joint] for joint in skin.joints]) @ inverse_bind
    joints, weights = read(gltf, primitive.attributes.JOINTS_0), read(gltf, primitive.attributes.WEIGHTS_0)
    return skinned(points, matrices[joints], weights)


def skinned(points, matrices, weights):
    return np.einsum("vk,vkij,vj->vi", weights, matrices, np.c_[points, np.ones(len(points))])[:, :3]


@pytest.mark.parametrize("idle_face_shapes", [True, False])
@pytest.mark.parametrize("frame", [0, 7, 19])
def test_a_viewer_draws_every_vertex_where_the_take_has_it(frame, idle_face_shapes):
    take = make_take(("ana", "rui"))
    gltf = load(take, idle_face_shapes=idle_face_shapes)
    for actor in take.actors:
        clip, skin = actor.clip, actor.body.skin()
        matrices = world_matrices(actor.body.skeleton, clip.root[frame], clip.rotations[frame]) @ skin.inverse_bind
        for part in skin.parts:
            points = part.mesh.positions.copy()
            for shape, morph in part.morphs.items():
                points[morph.vertices] += clip.face[frame, FACE_SHAPES.index(shape)] * morph.deltas
            drawn = played_vertices(gltf, f"{actor.id}_{part.name}", frame / take.fps)
            np.testing.assert_allclose(drawn, skinned(points, matrices[part.joints], part.weights), atol=1e-5)


def test_each_person_has_a_skin_of_named_joints_at_rest():
    take = make_take(("ana", 'Zoë "佐藤" 🚶'))
    gltf = load(take)
    for actor, skin in zip(take.actors, gltf.skins, strict=True):
        nodes = [gltf.nodes[joint] for joint in skin.joints]
        assert [node.name for node in nodes] == [f"{actor.id}_{joint}" for joint in JOINTS]
        assert not any(node.rotation for node in nodes)
        np.testing.assert_array_equal([node.translation for node in nodes], actor.body.skeleton.offsets)


def test_only_face_meshes_have_targets_and_they_have_all_52():
    meshes = {mesh.name: mesh for mesh in load(make_take()).meshes}
    assert meshes["ana_skin"].extras["targetNames"] == list(FACE_SHAPES)
    assert len(meshes["ana_skin"].primitives[0].targets) == 52
    assert not meshes["ana_shoes"].primitives[0].targets


def test_a_thing_is_a_named_node_at_its_place():
    assert [node.translation for node in load(make_take()).nodes if node.name == "door"] == [[1, 0.5, 2]]


def test_quaternions_never_change_sign_between_keys():
    times, rotations = channels(load(make_take(frames=200)))["ana_l_knee", "rotation"]
    np.testing.assert_allclose(times, np.arange(200) / 30, atol=1e-6)
    assert np.sum(rotations[1:] * rotations[:-1], axis=1).min() > 0.99


def test_constant_channels_are_reduced():
    keyed = channels(load(make_take()))
    assert ("ana_vl3", "rotation") not in keyed
    assert len(keyed["ana_vl1", "rotation"][0]) == 2


def test_people_of_one_body_share_its_arrays():
    take = make_take(("ana", "rui"))
    twins = tuple(dataclasses.replace(actor, body=take.actors[0].body) for actor in take.actors)
    meshes = {node.name: node.mesh for node in load(dataclasses.replace(take, actors=twins)).nodes}
    assert meshes["ana_skin"] == meshes["rui_skin"] is not None


def test_the_same_take_gives_the_same_bytes():
    assert glb_bytes(make_take(("ana", "rui"))) == glb_bytes(make_take(("ana", "rui")))


def with_large_thing():
    mesh = boxes(np.arange(9000 * 3).reshape(-1, 3) / 100, 0.01, "gravel", (0.5, 0.5, 0.5))
    return dataclasses.replace(make_take(), props=(Prop("gravel", (0, 0, 0), mesh),))


@pytest.mark.parametrize(
    "build",
    [lambda: make_take(("ana", "佐藤")), lambda: make_take(frames=1), lambda: make_take(frames=2), with_large_thing],
    ids=["two people", "one frame", "two frames", "over 65,535 vertices"],
)
def test_the_validator_has_no_error_or_warning(build, tmp_path):
    (tmp_path / "take.glb").write_bytes(glb_bytes(build()))
    assert validator_complaints(tmp_path / "take.glb") == []


def test_the_validator_has_no_error_or_warning_for_the_default_human(tmp_path):
    people = {"girl": Traits(age=8), "man": Traits(sex="male", age=80)}
    actors = tuple(Actor(name, build_human(traits), make_clip(5)) for name, traits in people.items())
    (tmp_path / "take.glb").write_bytes(glb_bytes(Take(actors)))
    assert validator_complaints(tmp_path / "take.glb") == []
