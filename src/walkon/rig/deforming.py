"""A body's skeleton with the joints that only bend its skin: twist joints, and the metacarpals that cup a palm."""

from dataclasses import dataclass, replace

import numpy as np

from walkon.arrays import Floats
from walkon.body.hanim import JOINTS, PARENTS
from walkon.body.model import Body, Morph, Skin
from walkon.body.skeleton import Skeleton
from walkon.motion.figure import Figure, Stated
from walkon.motion.mapping.reposing import blended, rest_matrices
from walkon.rig.surface import Surface
from walkon.rig.weights import table_of, with_weights

SIDES = ("l_", "r_")
METACARPALS = {4: 0.5, 5: 1.0}  # by digit, with its share of the cupping


@dataclass(frozen=True, slots=True)
class Twists:
    """Joints along a bone, which share out a twist."""

    name: str
    bone: str
    end: str
    places: tuple[float, ...]  # along the bone
    shares: tuple[float, ...]
    own_place: float  # where the skin follows the bone itself

    def joints(self, side: str) -> list[str]:
        return [f"{side}{self.name}_twist_{number}" for number in range(1, len(self.places) + 1)]


# A forearm takes up the wrist's twist. An upper arm and a thigh undo most of their own, near the trunk.
TWISTS = (
    Twists("forearm", "elbow", "radiocarpal", (0.3, 0.5, 0.7, 0.9), (0.25, 0.5, 0.75, 1.0), 0.1),
    Twists("upper_arm", "shoulder", "elbow", (0.1, 0.45), (-0.7, -0.35), 0.8),
    Twists("thigh", "hip", "knee", (0.1, 0.45), (-0.7, -0.35), 0.8),
)


def deforming_skeleton(body: Body) -> Skeleton:
    places = dict(zip(JOINTS, body.skeleton.rest_positions(), strict=True))
    parents = {name: JOINTS[parent] for name, parent in zip(JOINTS[1:], PARENTS[1:], strict=True)}
    names = list(JOINTS)
    for side in SIDES:
        for digit in METACARPALS:
            name, knuckle = f"{side}carpometacarpal_{digit}", f"{side}metacarpophalangeal_{digit}"
            parents[name], parents[knuckle] = parents[knuckle], name
            places[name] = 0.7 * places[parents[name]] + 0.3 * places[knuckle]
            names.insert(names.index(knuckle), name)
        for twists in TWISTS:
            start, end = places[side + twists.bone], places[side + twists.end]
            for name, along in zip(twists.joints(side), twists.places, strict=True):
                parents[name], places[name] = side + twists.bone, start + along * (end - start)
                names.append(name)
    offsets = [places[name] - (places[parents[name]] if name in parents else 0.0) for name in names]
    above = [names.index(parents[name]) if name in parents else -1 for name in names]
    return Skeleton(tuple(names), np.array(above, np.int32), np.array(offsets, np.float32))


def deforming_figure(body: Body) -> Figure:
    skeleton, plain = deforming_skeleton(body), Figure("", "walkon", body.skeleton, body.skin())
    assert plain.skin
    names, places, points = skeleton.names, skeleton.rest_positions(), Surface.of(plain).points
    own = [names.index(name) for name in JOINTS]
    table = np.zeros((len(points), len(names)), np.float32)
    table[:, own] = table_of(plain.skin.parts, len(JOINTS))
    matrices = np.zeros((len(names), 4, 4))
    matrices[own] = rest_matrices(plain)

    def share_out(joints: list[int], marks: list[float], along: Floats) -> None:
        whole, order = table[:, joints[0]].copy(), np.argsort(marks)
        for joint, share in zip(joints, np.eye(len(joints)), strict=True):
            table[:, joint] = whole * np.interp(along, np.sort(marks), share[order])
        matrices[joints] = matrices[joints[0]]

    for side in SIDES:
        for twists in TWISTS:
            bone, end = (names.index(side + each) for each in (twists.bone, twists.end))
            along = (points[:, 1] - places[bone, 1]) / (places[end, 1] - places[bone, 1])
            share_out([bone, *map(names.index, twists.joints(side))], [twists.own_place, *twists.places], along)
        wrist = names.index(f"{side}radiocarpal")
        knuckles = places[[names.index(f"{side}metacarpophalangeal_{digit}") for digit in (3, *METACARPALS)]]
        palm = np.clip(3.0 * (points[:, 1] - places[wrist, 1]) / min(knuckles[0, 1] - places[wrist, 1], -1e-6), 0, 1)
        across = palm * (points[:, 2] - knuckles[0, 2]) / min(knuckles[-1, 2] - knuckles[0, 2], -1e-6)
        share_out(
            [wrist, *(names.index(f"{side}carpometacarpal_{digit}") for digit in METACARPALS)], [0, 0.5, 1], across
        )
    matrices[:, :3, 3] -= places
    skin = Skin(with_weights(plain.skin.parts, table), matrices.astype(np.float32))
    return Figure("", "walkon", skeleton, skin, stated=Stated(1.0, "+y", "+z", dict(zip(JOINTS, own, strict=True))))


def unposed(skin: Skin, matrices: Floats, shifts: Floats) -> Morph:
    """The shape that moves the vertices by `shifts` once they are skinned with the joints' `matrices`."""
    moved = np.flatnonzero(np.linalg.norm(shifts, axis=1) > 1e-5)
    linear = np.concatenate([blended(part, matrices)[..., :3] for part in skin.parts])[moved]
    return Morph(moved.astype(np.int32), (np.linalg.pinv(linear) @ shifts[moved, :, None])[..., 0].astype(np.float32))


def with_shape(skin: Skin, name: str, shape: Morph) -> Skin:
    """The shape's vertices are counted through all the parts."""
    parts, first = [], 0
    for part in skin.parts:
        own = (shape.vertices >= first) & (shape.vertices < first + len(part.mesh.positions))
        piece = Morph((shape.vertices[own] - first).astype(np.int32), shape.deltas[own])
        parts.append(replace(part, morphs={**part.morphs, name: piece}) if own.any() else part)
        first += len(part.mesh.positions)
    return replace(skin, parts=tuple(parts))
