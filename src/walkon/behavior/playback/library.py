"""A scene's motions and blends, fitted to the person who is to play them."""

from collections.abc import Callable, Sequence
from typing import TypeVar, cast

import numpy as np

from walkon.behavior.acts.act import SEVEN_POINTS, Situation
from walkon.behavior.acts.attributes import Attributes
from walkon.behavior.motions import Examples
from walkon.errors import InputError
from walkon.gait.played import score as s
from walkon.gait.played.cycles import Cycles, shared_keys
from walkon.gait.played.fitting import Fitted, fit
from walkon.gait.played.spaces import Space, Walks, sound
from walkon.gait.played.strides import repeatable, strides_of
from walkon.motion.character import Character

_Made = TypeVar("_Made")
_REMEMBERED = 256


def fitted(motion: Character, situation: Situation, mirrored: bool = False) -> Fitted:
    body = situation.stage.bodies[situation.person]
    return remembered(situation, (motion, mirrored), lambda: fit(motion, body, mirrored))


def takes_of(examples: Examples, situation: Situation) -> list[Fitted]:
    return [
        fitted(motion, situation, mirrored)
        for motion in examples.motions
        for mirrored in (False, True)[: 1 + examples.mirror]
    ]


def loop_of(motion: Character, situation: Situation) -> Space:
    """A space of one example."""
    return space_of(remembered(situation, (motion,), lambda: Examples((motion,), ((0.0,),))), situation, loops=True)


def space_of(examples: Examples, situation: Situation, loops: bool) -> Space:
    def make() -> Space:
        takes = takes_of(examples, situation)
        if examples.points is None:
            return walks_of(takes, "the blend's motions")
        scores = [repeatable(take.score) if loops else take.score for take in takes]
        whole = all(len(score) == len(take.score) for score, take in zip(scores, takes, strict=True))
        shared = [point for point in SEVEN_POINTS[1:-1] if whole and all(point in take.clip.syncs for take in takes)]
        strokes = [
            sorted(min(take.clip.syncs[point], take.clip.seconds) * s.RATE for point in shared) for take in takes
        ]
        return Space(Cycles.of(scores, shared_keys(scores, strokes)), np.array(examples.points))

    return remembered(situation, (examples, loops), make)


def walks_of(takes: Sequence[Fitted], what: str) -> Walks:
    strides = [stride for take in takes for stride in sound(strides_of(take.score))]
    if not any(stride.pace.any() for stride in strides):
        raise InputError(f"none of {what} has a whole stride, from one landing of a foot to its next.")
    return Walks(strides)


def read(source: Callable[[], _Made]) -> _Made:
    """A file that cannot be played fails its behaviour, and not the scene."""
    try:
        return source()
    except InputError as error:
        raise Attributes.refusal(str(error)) from None


def remembered(situation: Situation, what: tuple[object, ...], make: Callable[[], _Made]) -> _Made:
    """People of one build share it."""
    body, known = situation.stage.bodies[situation.person], situation.stage.motions.fitted
    key = (*what, body.skeleton.offsets.tobytes(), body.measures.heel, body.measures.toe_tip)
    known[key] = known.pop(key) if key in known else read(make)
    if len(known) > _REMEMBERED:
        del known[next(iter(known))]
    return cast(_Made, known[key])
