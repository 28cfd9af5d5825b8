"""Writes a take as binary glTF: a skin per person, and one animation for the whole scene."""

import math
from collections import Counter
from pathlib import Path

import numpy as np

from walkon.arrays import Bools, Floats
from walkon.body.face import FACE_SHAPES
from walkon.formats.gltf.baking import morphing_mesh, particle_mesh
from walkon.formats.gltf.document import Document, Json
from walkon.formats.gltf.surfaces import add_mesh, add_part
from walkon.formats.resting import rest_poses
from walkon.geometry import quat
from walkon.geometry.mesh import Mesh
from walkon.motion.cutaway import Overhead
from walkon.motion.effects import Effect, Sprites, Tint
from walkon.motion.recentring import recentred
from walkon.motion.simplify import simplified
from walkon.motion.take import Actor, Prop, Take
from walkon.progress import tracked

_UNMOVED, _SKY = 1e-6, 1e6  # metres; JSON has no infinity
_PARTICLE_FPS = 15
_NEAR, _FAR = 0.018, 0.06  # metres of the grids on which the bodies of a large crowd are simplified


def write_glb(take: Take, path: Path) -> None:
    path.write_bytes(glb_bytes(take))


def glb_bytes(take: Take, *, idle_face_shapes: bool = True) -> bytes:
    """The whole file. Without `idle_face_shapes`, a face has only the shapes that this take moves."""
    document, (take, origin) = Document(), recentred(take)
    animation = _Animation(document, np.arange(take.frames) / take.fps)
    nodes: list[int] = []
    for actor in tracked(take.actors, "Dressing people", len(take.actors)):
        nodes += _add_actor(document, animation, actor, idle_face_shapes)
        nodes += _add_gear(document, animation, actor)
    nodes += [_add_prop(document, animation, prop) for prop in take.props]
    nodes += [_add_effect(document, animation, effect) for effect in take.effects if not isinstance(effect.look, Tint)]
    document.add("scenes", {"name": "scene", "nodes": nodes} | ({"extras": {"origin": origin}} if origin else {}))
    if animation.channels:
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
        self._add(node, path, times, values, "LINEAR")

    def switch(self, node: int, shown: Bools) -> None:
        """Show and hide a node. glTF has no way to do so but by its scale."""
        changes = np.flatnonzero(np.r_[True, shown[1:] != shown[:-1]])
        self._add(node, "scale", self._times[changes], np.outer(shown[changes], np.ones(3)).astype(np.float32), "STEP")

    def _add(self, node: int, path: str, times: Floats, values: Floats, interpolation: str) -> None:
        self.channels.append({"sampler": len(self.samplers), "target": {"node": node, "path": path}})
        self.samplers.append(
            {
                "input": self._document.accessor(times, bounds=True),
                "output": self._document.accessor(values.ravel() if path == "weights" else values),
                "interpolation": interpolation,
            }
        )


def _add_actor(document: Document, animation: _Animation, actor: Actor, idle_shapes: bool) -> list[int]:
    """Returns the actor's top nodes. glTF wants skinned meshes among them, since it ignores their parents."""
    joints = _add_joints(document, animation, actor)
    skin, axes, clip = actor.body.skin(), actor.body.skeleton.axes, actor.clip
    matrices = skin.inverse_bind.astype(np.float32)
    if axes is not None:
        matrices[:, :3] = quat.to_matrix(quat.inverse(axes)) @ matrices[:, :3]
    matrices[:, 3] = 0, 0, 0, 1  # Inverting leaves rounding here, which glTF does not allow.
    item: Json = {"name": actor.id, "joints": joints, "skeleton": joints[0]}
    # Even with no mesh, a skin tells other programs that these nodes are joints.
    if skin.parts:
        item["inverseBindMatrices"] = document.accessor(matrices.transpose(0, 2, 1))
    skin_index = document.add("skins", item)

    weights = dict(zip(FACE_SHAPES, clip.face.T, strict=True)) | dict(clip.shapes)
    moved = [shape for shape, values in weights.items() if values.any()]
    idle_shapes, far = idle_shapes and not actor.extra, simplified(skin, _FAR).parts if actor.extra else ()
    face = [shape for shape in FACE_SHAPES if idle_shapes or shape in moved]
    nodes, idle = [joints[0]], np.zeros(clip.frames)
    for number, part in enumerate(simplified(skin, _NEAR).parts if actor.extra else skin.parts):
        if not len(part.mesh.triangles):
            continue
        name = _named(actor, part.name)
        shapes = [shape for shape in part.morphs if shape not in FACE_SHAPES and (idle_shapes or shape in moved)]
        shapes = face + shapes if any(shape in part.morphs for shape in face) else shapes
        node: Json = {"name": name, "mesh": add_part(document, name, part, shapes), "skin": skin_index}
        if far:
            node["extras"] = {
                "far": add_part(document, name, far[number], ()) if len(far[number].mesh.triangles) else -1
            }
        nodes.append(document.add("nodes", node))
        if shapes:
            values = np.column_stack([weights.get(shape, idle) for shape in shapes])
            animation.key(nodes[-1], "weights", values, rest=np.zeros(len(shapes)))
    return nodes


def _add_joints(document: Document, animation: _Animation, actor: Actor) -> list[int]:
    skeleton, clip = actor.body.skeleton, actor.clip
    places, turns, moves, rotations = skeleton.offsets, quat.identity(len(skeleton.names)), clip.offsets, clip.rotations
    if (axes := skeleton.axes) is not None:
        undone = quat.inverse(np.vstack([quat.identity(), axes[skeleton.parents[1:]]]))
        places, turns = quat.rotate(undone, places), quat.continuous(quat.mul(undone, axes)[None])[0]
        moves = None if moves is None else quat.rotate(undone, moves)
        rotations = quat.mul(undone, quat.mul(rotations, axes))
    places, turns, rotations = places.astype(np.float32), turns.astype(np.float32), quat.continuous(rotations)
    items: list[Json] = [
        {"name": _named(actor, name), "translation": place.tolist()}
        | ({"rotation": turn.tolist()} if turn[:3].any() else {})
        for name, place, turn in zip(skeleton.names, places, turns, strict=True)
    ]
    items[0]["extras"] = {"person": actor.id, "height": round(float(actor.body.measures.height), 4)}
    nodes = [document.add("nodes", item) for item in items]
    animation.key(nodes[0], "translation", clip.root)
    for joint, node in enumerate(nodes):
        animation.key(node, "rotation", rotations[:, joint], rest=turns[joint])
        if joint:
            items[skeleton.parents[joint]].setdefault("children", []).append(node)
        if joint and moves is not None and np.abs(moves[:, joint] - places[joint]).max() > _UNMOVED:
            animation.key(node, "translation", moves[:, joint], rest=places[joint])
    return nodes


def _named(actor: Actor, name: str) -> str:
    return name if actor.own_names else f"{actor.id}_{name}"


def _add_gear(document: Document, animation: _Animation, actor: Actor) -> list[int]:
    nodes, seen = [], Counter[str]()
    for piece, (position, rotation) in zip(actor.gear, rest_poses(actor), strict=True):
        seen[piece.name] += 1  # Two chairs in turn both have wheels.
        suffix = f"_{seen[piece.name]}" if seen[piece.name] > 1 else ""
        name, size = f"{actor.id}_{piece.name}{suffix}", np.full(3, float(piece.scales[0] > 0.0))
        node: Json = {
            "name": name,
            "mesh": add_mesh(document, name, piece.mesh),
            "translation": position.tolist(),
            "rotation": rotation.tolist(),
            "extras": {"gear": piece.name, "owner": actor.id},
        }
        nodes.append(document.add("nodes", node if size.all() else node | {"scale": size.tolist()}))
        animation.key(nodes[-1], "translation", piece.positions, rest=position)
        animation.key(nodes[-1], "rotation", quat.continuous(piece.rotations), rest=rotation)
        animation.key(nodes[-1], "scale", np.outer(piece.scales, np.ones(3)), rest=size)
    return nodes


def _add_prop(document: Document, animation: _Animation, prop: Prop) -> int:
    extras = {"scenery" if prop.scenery else "thing": prop.id}
    item: Json = {"name": prop.id, "translation": prop.pose(0)[0].tolist(), "extras": extras}
    if len(prop.mesh.triangles):
        item["mesh"] = add_mesh(document, prop.id, prop.mesh)
    node = document.add("nodes", item)
    if isinstance(prop, Overhead):
        item["extras"]["overhead"] = {"low": prop.low, "high": min(prop.high, _SKY), "faint": prop.faint}
        if prop.shown is not None:
            item["scale"] = [float(prop.shown[0])] * 3
            animation.switch(node, prop.shown)
    if prop.positions is not None:
        animation.key(node, "translation", prop.positions, rest=prop.positions[0].astype(np.float32))
    if prop.rotations is not None:
        rotations = quat.continuous(prop.rotations).astype(np.float32)
        item["rotation"] = rotations[0].tolist()
        animation.key(node, "rotation", rotations, rest=rotations[0])
    return node


def _add_effect(document: Document, animation: _Animation, effect: Effect) -> int:
    item: Json = {"name": effect.id, "translation": list(effect.origin), "extras": {"effect": effect.id}}
    node, frames = document.add("nodes", item), np.arange(len(effect.states))
    if isinstance(effect.look, Mesh):
        item["mesh"], weights = morphing_mesh(document, effect.id, effect.look, effect.states)
        animation.key(node, "weights", weights)
    elif isinstance(effect.look, Sprites):
        every = math.ceil(effect.fps / _PARTICLE_FPS)
        for first in frames[::every]:
            if (mesh := particle_mesh(document, effect.id, effect.look, effect.states[first])) is not None:
                child = {"name": f"{effect.id}_{first}", "mesh": mesh, "scale": [float(first == 0)] * 3}
                item.setdefault("children", []).append(document.add("nodes", child))
                animation.switch(item["children"][-1], frames // every == first // every)
    return node
