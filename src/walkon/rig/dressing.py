"""A puppet's skin: its method, its weights as they were edited, and its corrective shapes."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from walkon.arguments import choice, number, whole_number
from walkon.arrays import Floats
from walkon.body.model import Body, Morph, Skin
from walkon.errors import InputError
from walkon.geometry import quat
from walkon.motion.character import Character
from walkon.motion.clip import Clip
from walkon.motion.figure import Figure
from walkon.motion.mapping.bodies import character_of
from walkon.motion.showing import posed
from walkon.motion.skinning import pack_skin, pose_skin
from walkon.rig import weights
from walkon.rig.deforming import deforming_figure, unposed, with_shape
from walkon.rig.surface import Surface

METHODS = ("linear", "dual-quaternion")
_MOST_SMOOTHING = 100


class Dressing:
    """No mesh is made until one is needed."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self.method, self.smooth = METHODS[0], 0
        self.mirror: str | None = None
        self.shapes: dict[str, Morph] = {}

    @cached_property
    def figure(self) -> Figure:
        figure = deforming_figure(self._body)
        assert figure.skin
        skin, names = replace(figure.skin, dual=self.method != METHODS[0]), figure.skeleton.names
        if self.smooth or self.mirror:
            surface = Surface.of(figure)
            table = weights.smoothed(surface, weights.table_of(skin.parts, len(names)), self.smooth)
            table = weights.mirrored(surface.points, table, names, self.mirror) if self.mirror else table
            skin = replace(skin, parts=weights.with_weights(skin.parts, table))
        for name, shape in self.shapes.items():
            skin = with_shape(skin, name, shape)
        return replace(figure, skin=skin)

    @property
    def skin(self) -> Skin:
        assert self.figure.skin
        return self.figure.skin

    def choose(self, method: str, smooth: int, mirror: str | None) -> None:
        self.method, self.smooth, self.mirror = (
            choice("method", method, METHODS),
            int(number("smooth", whole_number("smooth", smooth), 0, _MOST_SMOOTHING)),
            mirror and choice("mirror", mirror, ("left", "right")),
        )
        vars(self).pop("figure", None)

    def add_shape(self, name: str, shape: Morph) -> None:
        count = sum(len(part.mesh.positions) for part in self.skin.parts)
        if len(shape.vertices) and not 0 <= shape.vertices[0] <= shape.vertices[-1] < count:
            raise InputError(f"the shape '{name}' was made for another skin: this one has {count:,} vertices.")
        self.shapes[name] = shape
        self.figure = replace(self.figure, skin=with_shape(self.skin, name, shape))

    def character(self) -> Character:
        figure, plain = self.figure, character_of(self._body, skin=False)
        return replace(
            plain, figure=figure, joints=figure.stated.joints, neutral=quat.identity(len(figure.skeleton.names))
        )

    def vertices(self, clip: Clip) -> Floats:
        """In the clip's first frame."""
        (places, turns), packed = posed(self.figure.skeleton, clip, slice(1)), pack_skin(self.skin)
        others = [clip.shapes[name][0] if name in clip.shapes else 0.0 for name in packed.other_shapes]
        return pose_skin(packed, places[0], turns[0], np.append(clip.face[0], others))[0].astype(float)

    def weights(self, joint: str) -> Floats:
        names = self.figure.skeleton.names
        index = names.index(choice("joint", joint, names))
        return np.concatenate([np.sum(part.weights * (part.joints == index), axis=1) for part in self.skin.parts])

    def unposed(self, places: Floats, turns: Floats, shifts: Floats) -> Morph:
        world = np.tile(np.eye(4), (len(places), 1, 1))
        world[:, :3, :3], world[:, :3, 3] = quat.to_matrix(turns), places
        return unposed(self.skin, world @ self.skin.inverse_bind, shifts)
