"""Which mixes of MakeHuman's targets make each of walkon's archetypes."""

import numpy as np

from human_bake.source import Source
from walkon.arrays import Floats
from walkon.body.human.shape import ANCESTRIES, SEXES, STAGES

# How far each build leans toward MakeHuman's lightest and heaviest figures. Past 1 is an extrapolation.
_BUILDS = {"slight": (1.7, 0.0), "middle": (0.0, 0.0), "heavy": (0.0, 1.0), "heaviest": (0.0, 3.0)}

_EVERYONE = {
    "arms/measure-upperarm-length-incr": 0.55,
    "breast/nipple-point-decr": 1.0,
    "mouth/mouth-angles-up": 0.2,
    "neck/measure-neck-height-incr": 0.1,
}
_BY_SEX = {
    "female": {
        "eyes/*-eye-scale-incr": 0.25,
        "eyes/*-eye-height2-incr": 0.15,
        "head/head-oval": 0.3,
        "neck/measure-neck-circ-decr": 0.3,
        "torso/measure-shoulder-dist-decr": 0.4,
        "torso/torso-vshape-decr": 0.25,
        "arms/*-upperarm-shoulder-muscle-decr": 0.5,
        "arms/*-upperarm-fat-decr": 0.4,
        "arms/*-upperarm-muscle-decr": 0.3,
        "mouth/mouth-scale-horiz-incr": 0.2,
    },
    "male": {
        "eyes/*-eye-height2-incr": 0.25,
        "eyes/*-eye-scale-incr": 0.15,
        "torso/torso-vshape-decr": 0.3,
        "legs/upperlegs-height-decr": 0.2,
    },
}
_CHILD = {"eyes/*-eye-scale-incr": 0.25, "eyes/*-eye-height2-incr": 0.15, "mouth/mouth-scale-horiz-incr": 0.25}
_OLD = {"head/head-age-incr": 0.35, "eyes/*-eye-bag-incr": 0.4, "mouth/mouth-angles-up": 0.3}

# Each feature runs from its first target to its second.
FEATURES = (
    ("nose/nose-scale-horiz-decr", "nose/nose-scale-horiz-incr"),
    ("nose/nose-scale-vert-decr", "nose/nose-scale-vert-incr"),
    ("nose/nose-curve-concave", "nose/nose-curve-convex"),
    ("nose/nose-point-down", "nose/nose-point-up"),
    ("mouth/mouth-scale-horiz-decr", "mouth/mouth-scale-horiz-incr"),
    ("mouth/mouth-lowerlip-volume-decr", "mouth/mouth-lowerlip-volume-incr"),
    ("chin/chin-width-decr", "chin/chin-width-incr"),
    ("chin/chin-prominent-decr", "chin/chin-prominent-incr"),
    ("chin/chin-height-decr", "chin/chin-height-incr"),
    ("cheek/*-cheek-bones-decr", "cheek/*-cheek-bones-incr"),
    ("head/head-oval", "head/head-square"),
)


def _ancestry_mean(source: Source, sex: str, stage: str) -> Floats:
    return np.asarray(np.mean([source.target(f"macrodetails/{name}-{sex}-{stage}") for name in ANCESTRIES], axis=0))


def figure(source: Source, sex: str, stage: str, build: str, stature: str | None = None) -> Floats:
    """Every vertex of one archetype, in MakeHuman's rest pose."""

    def universal(muscle: str, weight: str) -> Floats:
        return source.target(f"macrodetails/universal-{sex}-{stage}-{muscle}muscle-{weight}weight")

    lighter, heavier = _BUILDS[build]
    middle = universal("average", "average")
    vertices = source.vertices + _ancestry_mean(source, sex, stage) + middle
    vertices = vertices + lighter * (universal("average", "min") - middle)
    vertices = vertices + heavier * ((universal("average", "max") + universal("min", "max")) / 2 - middle)
    vertices = vertices + 0.3 * heavier * source.target("head/head-fat-incr") * (stage != "baby")
    if sex == "female" and stage in ("young", "old"):  # Without this, their legs are short for their height.
        name = f"macrodetails/proportions/{sex}-{stage}-averagemuscle-averageweight-idealproportions"
        vertices = vertices + 0.8 * source.target(name)
    if stature:
        name = f"macrodetails/height/{sex}-{stage}-averagemuscle-averageweight-{stature}height"
        vertices = vertices + 0.25 * source.target(name)
    for touches in (_EVERYONE, _BY_SEX[sex] if stage in ("young", "old") else _CHILD, _OLD if stage == "old" else {}):
        for name, amount in touches.items():
            vertices = vertices + amount * (0.5 if stage == "baby" else 1.0) * source.target(name)
    return vertices


def ancestry_changes(source: Source) -> list[tuple[str, str, Floats]]:
    """For each sex, stage and ancestry in turn: the first two, and the change from the even mix."""
    return [
        (sex, stage, source.target(f"macrodetails/{name}-{sex}-{stage}") - _ancestry_mean(source, sex, stage))
        for sex in SEXES
        for stage in STAGES
        for name in ANCESTRIES
    ]
