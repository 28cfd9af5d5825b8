"""Writes a take as binary glTF: a skin per person, and one animation for the whole scene."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from walkon.arrays import Floats
from walkon.body.face import FACE_SHAPES
from walkon.body.model import Part
from walkon.formats.gltf_document import INDEX_DATA, VERTEX_DATA, Document, Json, as_indices
from walkon.formats.resting import rest_poses
from walkon.geometry import quat
from walkon.geometry.mesh import Mesh
from walkon.motion.take import Actor, Prop, Take
from walkon.progress import tracked


def write_glb(take: Take, path: Path) -> None:
    path.write_bytes(glb_bytes(take))


def glb_bytes(take: Take, *, idle_face_shapes: bool = True) -> bytes:
    """The whole file. Without `idle_face_shapes`, a face has only the shapes that this take moves."""
    document = Document()
    animation = _Animation(document, np.arange(take.frames) / take.fps)
    nodes: list[int] = []
    for actor in tracked(take.actors, "Dressing people", len(take.actors)):
        shapes = [shape for at, shape in enumerate(FACE_SHAPES) if idle_face_shapes or actor.clip.face[:, at].any()]
        nodes += _add_actor(document, animation, actor, shapes)
        nodes += _add_gear(document, animation, actor)
    nodes += [_add_prop(document, prop) for prop in take.props]
    document.add("scenes", {"name": "scene", "nodes": nodes})
    document.add("animations", {"name": "scene", "samplers": animation.samplers, "channels": animation.channels})
    return document.to_glb()


class _Animation:
    def __init__(self, document: Document, times: Floats) -> None:
        self._document = document
        self._times = times.astype(np.float32)
        self.samplers: list[Json] = []
        self.channels: list[Json] = []

    def key(self, node: int, path: str, values: Floats, rest: Floats | None = None) -> None:
        """Key a property with `values` (frames, components). A constant has two keys, or none if it is `rest`."""
        times, values = self._times, values.astype(np.float32)
        if rest is not None and (values == values[0]).all():
            if (values[0] == rest).all():
                return
            times, values = np.unique(times[[0, -1]]), values[:2]
        self.channels.append({"sampler": len(self.samplers), "target": {"node": node, "path": path}})
        self.samplers.append(
            {
                "input": self._document.accessor(times, bounds=True),
                "output": self._document.accessor(values.ravel() if path == "weights" else values),
                "interpolation": "LINEAR",
            }
        )


def _add_actor(document: Document, animation: _Animation, actor: Actor, shapes: Sequence[str]) -> list[int]:
    """Returns the actor's top nodes. glTF wants skinned meshes among them, since it ignores their parents."""
    joints = _add_joints(document, actor)
    animation.key(joints[0], "translation", actor.clip.root)
    rotations = _continuous(actor.clip.rotations)
    for joint, node in enumerate(joints):
        animation.key(node, "rotation", rotations[:, joint], rest=quat.identity())

    skin = actor.body.skin()
    matrices = skin.inverse_bind.astype(np.float32)
    matrices[:, 3] = 0, 0, 0, 1  # Inverting leaves rounding here, which glTF does not allow.
    inverse_bind = document.accessor(matrices.transpose(0, 2, 1))
    skin_index = document.add(
        "skins", {"name": actor.id, "joints": joints, "skeleton": joints[0], "inverseBindMatrices": inverse_bind}
    )

    nodes = [joints[0]]
    for part in skin.parts:
        if not len(part.mesh.triangles):
            continue
        name = f"{actor.id}_{part.name}"
        has_face = any(shape in part.morphs for shape in shapes)
        mesh = _add_part(document, name, part, shapes if has_face else ())
        nodes.append(document.add("nodes", {"name": name, "mesh": mesh, "skin": skin_index}))
        if has_face:
            weights = actor.clip.face[:, [FACE_SHAPES.index(shape) for shape in shapes]]
            animation.key(nodes[-1], "weights", weights, rest=np.zeros(len(shapes)))
    return nodes


def _add_joints(document: Document, actor: Actor) -> list[int]:
    skeleton = actor.body.skeleton
    items: list[Json] = [
        {"name": f"{actor.id}_{name}", "translation": offset.tolist()}
        for name, offset in zip(skeleton.names, skeleton.offsets, strict=True)
    ]
    items[0]["extras"] = {"person": actor.id, "height": round(float(actor.body.measures.height), 4)}
    nodes = [document.add("nodes", item) for item in items]
    for node, parent in zip(nodes[1:], skeleton.parents[1:], strict=True):
        items[parent].setdefault("children", []).append(node)
    return nodes


def _continuous(rotations: Floats) -> Floats:
    """Unit quaternions (frames, joints, 4), each on the side of the one before, for readers that blend naively."""
    unit = rotations / np.linalg.norm(rotations.astype(np.float64), axis=-1, keepdims=True)
    before = np.concatenate([quat.identity(1, unit.shape[1]), unit[:-1]])
    flips = np.where(np.sum(unit * before, axis=-1, keepdims=True) < 0, -1.0, 1.0)
    return np.asarray(unit * np.cumprod(flips, axis=0))


def _add_part(document: Document, name: str, part: Part, shapes: Sequence[str]) -> int:
    primitive = _primitive(document, part.mesh)
    weights = (part.weights / part.weights.sum(axis=1, keepdims=True, dtype=np.float64)).astype(np.float32)
    primitive["attributes"] |= {
        "JOINTS_0": document.accessor(np.where(weights > 0, part.joints, 0).astype(np.uint16), VERTEX_DATA),
        "WEIGHTS_0": document.accessor(weights, VERTEX_DATA),
    }
    mesh: Json = {"name": name, "primitives": [primitive]}
    if shapes:
        primitive["targets"] = [{"POSITION": _add_morph(document, part, shape)} for shape in shapes]
        mesh |= {"weights": [0] * len(shapes), "extras": {"targetNames": list(shapes)}}
    return document.add("meshes", mesh)


def _add_morph(document: Document, part: Part, shape: str) -> int:
    count = len(part.mesh.positions)
    if morph := part.morphs.get(shape):
        return document.sparse_accessor(count, morph.vertices, morph.deltas)
    # One explicit zero, because some readers stumble over an accessor that has no data at all.
    return document.sparse_accessor(count, np.zeros(1, np.int32), np.zeros((1, 3)))


def _add_gear(document: Document, animation: _Animation, actor: Actor) -> list[int]:
    nodes, seen = [], Counter[str]()
    for piece, (position, rotation) in zip(actor.gear, rest_poses(actor), strict=True):
        seen[piece.name] += 1  # Two chairs in turn both have wheels.
        suffix = f"_{seen[piece.name]}" if seen[piece.name] > 1 else ""
        name, size = f"{actor.id}_{piece.name}{suffix}", np.full(3, float(piece.scales[0] > 0.0))
        node: Json = {
            "name": name,
            "mesh": document.add("meshes", {"name": name, "primitives": [_primitive(document, piece.mesh)]}),
            "translation": position.tolist(),
            "rotation": rotation.tolist(),
            "extras": {"gear": piece.name, "owner": actor.id},
        }
        nodes.append(document.add("nodes", node if size.all() else node | {"scale": size.tolist()}))
        animation.key(nodes[-1], "translation", piece.positions, rest=position)
        animation.key(nodes[-1], "rotation", _continuous(piece.rotations[:, None])[:, 0], rest=rotation)
        animation.key(nodes[-1], "scale", np.outer(piece.scales, np.ones(3)), rest=size)
    return nodes


def _add_prop(document: Document, prop: Prop) -> int:
    extras = {"scenery" if prop.scenery else "thing": prop.id}
    node: Json = {"name": prop.id, "translation": [float(x) for x in prop.at], "extras": extras}
    if len(prop.mesh.triangles):
        node["mesh"] = document.add("meshes", {"name": prop.id, "primitives": [_primitive(document, prop.mesh)]})
    return document.add("nodes", node)


def _primitive(document: Document, mesh: Mesh) -> Json:
    material = {
        "name": mesh.material.name,
        "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": float(mesh.material.roughness)},
        "doubleSided": mesh.material.double_sided,
    }
    return {
        "attributes": {
            "POSITION": document.accessor(mesh.positions.astype(np.float32), VERTEX_DATA, bounds=True),
            "NORMAL": document.accessor(mesh.normals.astype(np.float32), VERTEX_DATA),
            "COLOR_0": document.accessor(np.clip(mesh.colors, 0, 1).astype(np.float32), VERTEX_DATA),
        },
        "indices": document.accessor(as_indices(mesh.triangles, len(mesh.positions)), INDEX_DATA),
        "material": document.share("materials", material),
    }
