"""H-Anim's sites: named points that move with a joint. A file's own come first, and the rest are estimated."""

from collections.abc import Iterator

import numpy as np

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.model import Body

BEFORE_THE_EYES = 0.036  # leg lengths from between the eyeballs' centres to the bridge of the nose
_DIGITS = ("thumb", "index", "middle", "ring", "pinky")
_NAVEL = 0.6  # of the height


def site_key(name: str) -> str:
    """H-Anim 2 adds `_pt` to the names that H-Anim 1 has, and files may put `hanim_` before them."""
    return name.lower().replace("-", "_").removeprefix("hanim_").removesuffix("_pt")


def sites_of(body: Body) -> dict[str, tuple[int, Floats]]:
    """By `site_key`: the joint, and the way from it in the neutral pose."""
    own, sites = {site_key(name): site for name, site in body.sites.items()}, dict[str, tuple[int, Floats]]()
    for names, joint, offset in _standard(body):
        sites |= dict.fromkeys(names, next((own[name] for name in names if name in own), (joint, offset)))
    return sites | own


def _standard(body: Body) -> Iterator[tuple[tuple[str, ...], int, Floats]]:
    rest, offsets, measures = body.skeleton.rest_positions(), body.skeleton.offsets, body.measures
    eyes = offsets[list(hanim.EYE)].mean(axis=0)
    yield ("sellion",), hanim.SKULL, eyes + np.array((0.0, 0.0, BEFORE_THE_EYES * rest[hanim.HIP[0], 1]))
    crown = np.array((0.0, measures.height - rest[hanim.SKULL, 1], 0.25 * eyes[2]))
    yield ("skull_tip", "skull_vertex", "skull_vertex_tip"), hanim.SKULL, crown
    height = _NAVEL * measures.height
    belly = np.interp(height, measures.trunk[:, 0], measures.trunk[:, 2])
    yield ("navel",), hanim.VL5, np.array((0.0, height, belly)) - rest[hanim.VL5]
    for side, prefix in enumerate(("l_", "r_")):
        for digit, name in enumerate(_DIGITS):
            names = [f"{name}_distal_tip", f"carpal_distal_phalanx_{digit + 1}_tip"]
            names += ("hand_tip", "dactylion") if name == "middle" else ()
            # No joint marks a fingertip. With its pulp, the last bone is about as long as the one before.
            last = hanim.THUMB[side] + 3 * digit + 2
            yield tuple(prefix + each for each in names), last, offsets[last]
        ankle, ball = rest[hanim.ANKLE[side]], rest[hanim.TOE[side]]
        toes = np.array((ball[0], 0.3 * ankle[1], ankle[2] + measures.toe_tip)) - ball
        yield (f"{prefix}forefoot_tip", f"{prefix}middistal_tip"), hanim.TOE[side], toes
        heel = np.array((0.0, -0.7 * ankle[1], -measures.heel))
        yield (f"{prefix}calcaneus_posterior", f"{prefix}calcaneous_post"), hanim.ANKLE[side], heel
