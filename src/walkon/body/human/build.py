"""Builds the default human."""

from functools import lru_cache, partial

from walkon.body.human.frame import make_measures, make_skeleton
from walkon.body.human.shape import solve_shape
from walkon.body.human.traits import Traits
from walkon.body.model import Body, Skin


def build_human(traits: Traits) -> Body:
    """A clothed person on H-Anim's joints. No mesh is made until the skin is asked for."""
    shape = solve_shape(traits)
    measures = make_measures(shape)
    skeleton = make_skeleton(shape, measures)
    return Body(skeleton, measures, shape.age, partial(_skin, traits))


@lru_cache(maxsize=32)  # Each is 6 MB, which a crowd cannot keep.
def _skin(traits: Traits) -> Skin:
    from walkon.body.human.assembly import make_skin  # A crowd that is never drawn need not import the meshing.

    body = build_human(traits)
    return make_skin(traits, solve_shape(traits), body.skeleton, body.measures)
