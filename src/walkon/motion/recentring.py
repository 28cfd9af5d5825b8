"""Moves a take that is far from the origin to it, since files and graphics cards hold positions as float32."""

from dataclasses import replace

import numpy as np

from walkon.geometry.rigid import Vec
from walkon.motion.take import Take

JITTERY = 8000.0  # metres; beyond this, float32 is coarser than half a millimetre


def recentred(take: Take, beyond: float = JITTERY) -> tuple[Take, Vec | None]:
    """The take, and the point of the place that has become its origin, if it was moved. Only a place's takes are."""
    if not take.actors:
        return take, None
    start = take.actors[0].clip.root[0]
    if np.abs(start[::2]).max() <= beyond or not any(prop.scenery for prop in take.props):
        return take, None
    origin = np.round(start.astype(float), -2) * (1.0, 0.0, 1.0) + 0.0
    actors = (
        replace(
            actor,
            clip=replace(actor.clip, root=actor.clip.root - origin),
            gear=tuple(replace(piece, positions=piece.positions - origin) for piece in actor.gear),
        )
        for actor in take.actors
    )
    props = (
        replace(
            prop,
            at=tuple((prop.at - origin).tolist()),
            positions=None if prop.positions is None else prop.positions - origin,
        )
        for prop in take.props
    )
    effects = tuple(replace(each, origin=tuple((each.origin - origin).tolist())) for each in take.effects)
    views = None if take.views is None else take.views - np.r_[origin, origin, 0.0]
    return replace(take, actors=tuple(actors), props=tuple(props), effects=effects, views=views), tuple(origin.tolist())
