"""Puts a person's meshes together."""

from dataclasses import replace

import numpy as np

from walkon.body.human import baked, hair
from walkon.body.human.brows import make_brows
from walkon.body.human.clothes import Pattern, baked_surface
from walkon.body.human.complexion import skin_colors
from walkon.body.human.expressions import fit_expressions
from walkon.body.human.eyes import make_eyes
from walkon.body.human.frame import inverse_bind
from walkon.body.human.looks import choose_looks
from walkon.body.human.mouth import make_mouth
from walkon.body.human.scalp import Scalp, heading
from walkon.body.human.shape import Shape
from walkon.body.human.shoes import make_shoes
from walkon.body.human.surface import Surface, smoothstep
from walkon.body.human.traits import Traits
from walkon.body.model import Measures, Skin
from walkon.body.skeleton import Skeleton
from walkon.geometry.mesh import Material

_SKIN = Material("skin", roughness=0.55)
_TOP, _TROUSERS = (Material(name, roughness=0.92, double_sided=True) for name in ("top", "trousers"))


def _tuck_ears(skin: Surface, scalp: Scalp) -> Surface:
    """Lay the ears back, so that they stay under hair that hangs over them."""
    x = skin.positions[:, 0]
    side = scalp.place(heading(90.0, 95.0))[0]
    excess = np.maximum(abs(x) - side, 0.0) * (baked.mask("ears") > 0.05)
    return replace(skin, positions=skin.positions - np.outer(0.5 * excess * np.sign(x), (1.0, 0.0, 0.0)))


def make_skin(traits: Traits, shape: Shape, skeleton: Skeleton, measures: Measures) -> Skin:
    looks, joints = choose_looks(traits, shape), skeleton.rest_positions()
    points, expressions = fit_expressions(shape.points())
    manliness = shape.maleness * float(smoothstep(10.0, 20.0, shape.age))
    scalp = Scalp.of(points["scalp"], manliness)
    pattern = Pattern(joints, shape.height, looks)

    skin = baked_surface("skin", points, looks.skin)
    has_hair = looks.hair_style != "bald"
    cover = hair.coverage(scalp, looks.hair_style, skin.positions) * has_hair
    lash_roots = points["upper_lashes"].reshape(2, 2, -1, 3)[:, 0].reshape(-1, 3)
    skin = replace(skin, colors=skin_colors(skin, shape, looks, cover, lash_roots))
    if looks.hair_style in hair.OVER_THE_EARS:
        skin = _tuck_ears(skin, scalp)
    shown, kept = pattern.bare(skin)

    parts = [
        shown.part(_SKIN, expressions["skin"][:, kept]),
        make_eyes(points["eyeball"], joints, looks),
        make_mouth(points, expressions),
        make_brows(points, expressions, looks, manliness, scalp.scale),
        pattern.top(points, skin).part(_TOP),
        pattern.trousers(points).part(_TROUSERS),
        make_shoes(joints, measures, looks.shoes),
    ]
    if has_hair:
        parts.append(hair.make_hair(scalp, looks, points["top"], joints))
    return Skin(tuple(parts), inverse_bind(joints))
