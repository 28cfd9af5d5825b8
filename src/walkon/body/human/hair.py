"""A head of hair in a named style."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.human import long_hair, short_hair
from walkon.body.human.looks import Looks
from walkon.body.human.scalp import Scalp, angles
from walkon.body.human.surface import Surface, bound_to, join, mix, smoothstep
from walkon.body.model import Part
from walkon.geometry.mesh import Material

_MATERIAL = Material("hair", roughness=0.72, double_sided=True)
_STYLES: dict[str, Callable[[Scalp, np.random.Generator], list[Surface]]] = {
    "crop": short_hair.crop,
    "side-part": short_hair.side_part,
    "curly": short_hair.curly,
    "receding": short_hair.receding,
    "bob": long_hair.bob,
    "long": long_hair.long,
    "bun": long_hair.bun,
    "ponytail": long_hair.ponytail,
}
OVER_THE_EARS = ("bob", "long")


def coverage(scalp: Scalp, style: str, points: Floats) -> Floats:
    """How thickly hair grows at points of the skin, from 0 to 1."""
    directions = scalp.directions_of(points)
    down, around = angles(directions)
    thickness = scalp.inside(directions, -4.0, 7.0)
    return (
        thickness * smoothstep(-6.0, 14.0, down - short_hair.receded_to(around)) if style == "receding" else thickness
    )


def _rest_on_back(hair: Surface, scalp: Scalp, top: Floats, joints: Floats) -> Surface:
    """Sweep what hangs low behind the shoulders, and let it follow them when the head turns."""
    x, y, z = hair.positions.T
    neck = joints[hanim.VT1]
    levels = neck[1] + np.linspace(-0.2, 0.0, 9) * scalp.scale
    back = [top[abs(top[:, 1] - level) < 0.025 * scalp.scale, 2].min() for level in levels]
    # Depths are squeezed, not clipped, so that the layers keep their order.
    behind = np.interp(y, levels, back) - 0.02 * scalp.scale + 0.2 * (z - neck[2]) + 1.0 * x * x / scalp.scale
    low = smoothstep(joints[hanim.SKULL, 1] + 0.025 * scalp.scale, neck[1] - 0.07 * scalp.scale, y)
    positions = np.stack([x, y, z + low * np.minimum(behind - z, 0.0)], axis=1)
    return replace(hair, positions=positions, weights=mix(bound_to(hanim.SKULL), bound_to(hanim.VT1), low))


def make_hair(scalp: Scalp, looks: Looks, top: Floats, joints: Floats) -> Part:
    hair = join(_STYLES[looks.hair_style](scalp, np.random.default_rng(looks.seed)))
    if looks.hair_style == "long":
        hair = _rest_on_back(hair, scalp, top, joints)
    # Streaks show less in pale hair, through which light scatters.
    contrast = 1.25 - 1.1 * min(float(looks.hair.mean()), 0.6)
    # Hair shines in a band across its fibres, which a material for smooth surfaces cannot do.
    band = np.exp(-(((hair.normals[:, 1:2] - 0.5) / 0.22) ** 2)) * hair.colors**3
    sheen = 0.07 * band * np.sqrt(looks.hair) * (1.0 - looks.hair)
    return replace(hair, colors=hair.colors**contrast * looks.hair + sheen).part(_MATERIAL)
