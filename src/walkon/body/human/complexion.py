"""The colours of the skin."""

import numpy as np
from numpy.typing import ArrayLike

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.human import baked
from walkon.body.human.looks import Looks, linear
from walkon.body.human.shape import Shape
from walkon.body.human.strands import waves
from walkon.body.human.surface import Surface, mix, smoothstep

_MOUTH, _NAIL, _PALM = linear("#4d1b1c"), linear("#e3b9aa"), linear("#d3a184")


def _patch(centre: ArrayLike, size: ArrayLike) -> Floats:
    """A soft spot on both sides of the face, placed in metres from between the eyes of MakeHuman's base figure."""
    place = baked.array("face_map")
    mirrored = np.column_stack([abs(place[:, 0]), place[:, 1:]])
    return np.asarray(np.exp(-np.sum(((mirrored - centre) / size) ** 2, axis=1)))


def skin_colors(skin: Surface, shape: Shape, looks: Looks, hair_cover: Floats, lash_roots: Floats) -> Floats:
    colors = np.tile(looks.skin, (len(skin.positions), 1))

    def tint(factors: ArrayLike, where: Floats) -> None:
        colors[:] *= mix((1.0, 1.0, 1.0), factors, np.clip(where, 0.0, 1.0))

    def paint(color: Floats, where: Floats) -> None:
        colors[:] = mix(colors, color, where)

    mottle = waves(baked.array("face_map"), 70.0, np.random.default_rng(looks.seed))
    tint((0.96, 0.92, 0.9), (0.5 + 0.5 * mottle) * (0.5 + shape.age / 120))
    shaven = shape.maleness * float(smoothstep(15.0, 25.0, shape.age))
    cheeks = _patch((0.043, -0.033, 0.01), (0.022, 0.02, 0.04))
    nose = _patch((0.0, -0.032, 0.04), (0.016, 0.014, 0.02))
    tint((1.0, 0.76, 0.78), (0.85 - 0.35 * shaven) * cheeks + 0.55 * nose + 0.6 * baked.mask("ears"))
    tint((0.8, 0.72, 0.75), 0.55 * baked.mask("eyelids") + 0.35 * _patch((0.024, -0.012, 0.012), (0.016, 0.007, 0.02)))
    lash_line = np.linalg.norm(skin.positions[:, None] - lash_roots, axis=2).min(axis=1)
    tint((0.3, 0.26, 0.26), smoothstep(0.0032, 0.0008, lash_line) * (0.9 - 0.3 * shaven))
    lips = smoothstep(0.2, 1.0, baked.mask("lips"))
    jaw = _patch((0.0, -0.095, 0.02), (0.055, 0.032, 0.07)) + _patch((0.01, -0.054, 0.032), (0.02, 0.007, 0.02))
    tint((0.72, 0.76, 0.8), 0.75 * shaven * jaw * (1.0 - lips))
    tint(mix((0.84, 0.48, 0.56), (0.82, 0.58, 0.63), shaven), lips)
    brow = _patch((0.022, 0.017, 0.022), (0.012, 0.0035, 0.03)) + _patch((0.04, 0.019, 0.015), (0.012, 0.003, 0.03))
    paint(looks.brows, 0.3 * np.minimum(brow, 1.0))

    hands = sum(skin.weights[:, wrist : wrist + 1 + hanim.HAND_JOINTS].sum(axis=1) for wrist in hanim.WRIST)
    palms = hands * smoothstep(
        0.0, 0.6, -0.8 * skin.normals[:, 0] * np.sign(skin.positions[:, 0]) - 0.6 * skin.normals[:, 1]
    )
    paint(np.maximum(_PALM, looks.skin), 0.6 * palms)
    tint((0.98, 0.9, 0.9), np.asarray(hands))
    paint(_NAIL, 0.55 * baked.mask("fingernails"))
    paint(0.6 * looks.hair, hair_cover * (1.0 - baked.mask("ears")))
    paint(_MOUTH, baked.mask("inside-mouth") * (1.0 - lips))
    # Light that reaches a crease has passed through skin, so creases go red and not grey.
    tint((0.5, 0.3, 0.27), (1.0 - baked.mask("openness")) ** 1.3)
    return colors
