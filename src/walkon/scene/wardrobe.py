"""The members of a large crowd share a few skins, since each is slow to make and takes a megabyte to store."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from walkon.body.model import Body, Skin
from walkon.motion.take import Actor

_LARGE = 24  # members
_AGES, _TALL, _OF_A_BUILD = (16, 60), 1.7, 5


def with_shared_skins(actors: Sequence[Actor], members: Collection[str]) -> list[Actor]:
    """Each wears the skin of somebody of a like age and build, scaled to their height."""
    if len(members) <= _LARGE:
        return list(actors)
    models: dict[tuple[int, bool, int], Body] = {}
    dressed = []
    for number, actor in enumerate(actors):
        if actor.id in members:
            body = actor.body
            key = int(np.searchsorted(_AGES, body.age)), body.measures.height > _TALL, number % _OF_A_BUILD
            model = models.setdefault(key, replace(body, skin=cache(body.skin)))
            actor = replace(actor, body=replace(body, skin=partial(_scaled, model, body.measures.height)), extra=True)
        dressed.append(actor)
    return dressed


def _scaled(model: Body, height: float) -> Skin:
    skin, size = model.skin(), height / model.measures.height
    return replace(
        skin, inverse_bind=(skin.inverse_bind * np.array([size, size, size, 1.0])[:, None]).astype(np.float32)
    )
