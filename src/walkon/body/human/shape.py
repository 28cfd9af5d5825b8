"""From traits to a mix of the baked archetypes."""

import random
from dataclasses import dataclass
from functools import cache

import numpy as np

from walkon.arrays import Floats
from walkon.body.human import baked, growth
from walkon.body.human.traits import Traits

# The archetypes, in order: each sex, stage and build; tallness for each sex; then the changes to the face alone,
# which are each sex, stage and ancestry, and last the single features. The names are MakeHuman's, bar the builds.
SEXES = ("female", "male")
STAGES = ("baby", "child", "young", "old")
BUILDS = ("slight", "middle", "heavy", "heaviest")
ANCESTRIES = ("african", "asian", "caucasian")
_GRID = len(SEXES) * len(STAGES) * len(BUILDS)

DENSITY = 1040.0  # kg/m3
_STAGE_BY_AGE = ((2, 4, 7, 10, 14, 18, 26, 40, 60, 80, 100), (0.38, 0.62, 0.85, 1, 1.45, 1.85, 2, 2.15, 2.6, 3, 3))
_TALLNESS_SPAN = 0.14  # the change in height, as a share of the usual, that takes the whole change in proportions


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    """A body's form, as shares of the archetypes."""

    height: float
    age: float
    maleness: float
    skin_tone: float
    shares: Floats  # (archetypes,), scaled so that mixes come out in metres
    numbers: Floats  # laid out as in `baked`, in metres
    volume: float  # cubic metres

    def points(self) -> dict[str, Floats]:
        """Each named set of points in the bind pose."""
        bodies, faces = baked.shapes("bodies"), baked.shapes("faces")
        points = np.zeros(bodies.shape[1:])
        # Not a matrix product, whose last bits would depend on how many threads the library uses.
        for share, archetype in zip(self.shares, [*bodies, *faces], strict=True):
            if share:
                points[: len(archetype)] += share * archetype
        return {name: points[span] for name, span in baked.point_sets().items()}


def dice(variant: int, purpose: str) -> random.Random:
    """Separate draws for each purpose, so that setting one trait changes no other."""
    return random.Random(f"{purpose} {variant}")


@cache
def _numbers() -> Floats:
    return baked.array("numbers").astype(np.float64)


def _between(position: float, count: int) -> Floats:
    """Shares of `count` evenly spaced knots that interpolate at `position`."""
    return np.maximum(1.0 - abs(np.arange(count) - position), 0.0)


def _face(variant: int, skin_tone: float, features: int) -> tuple[Floats, Floats]:
    """Shares of the ancestries, which lean toward those in which the skin tone is common, and of the features."""
    draws = dice(variant, "face")
    leanings = (0.1 + 4.0 * skin_tone**2, 1.1 - abs(skin_tone - 0.35) * 1.5, 0.2 + 2.5 * (1.0 - skin_tone) ** 2)
    mix = np.array([leaning * (0.1 + draws.random()) ** 2 for leaning in leanings])
    return mix / mix.sum(), np.array([0.9 * (draws.random() - 0.5) for _ in range(features)])


def solve_shape(traits: Traits) -> Shape:
    maleness, numbers = traits.maleness, _numbers()
    age = growth.assumed_age(traits.height, maleness) if traits.age is None else traits.age
    usual_height = growth.typical_height(age, maleness)
    height = traits.height or round(usual_height, 2)
    weight = traits.weight or growth.typical_weight(height, age, maleness)
    skin_tone = (0.3 + traits.variant % 1009 * 0.618034) % 1.0 if traits.skin_tone is None else traits.skin_tone

    sexes = _between(maleness, len(SEXES))
    stage = float(np.interp(age, *_STAGE_BY_AGE))
    kinds = np.outer(sexes, _between(stage, len(STAGES))).ravel()
    tallness = sexes * min(max((height / usual_height - 1.0) / _TALLNESS_SPAN, -1.5), 1.2) * min(stage / 2, 1.0)
    volumes = kinds @ numbers[:_GRID, baked.VOLUME].reshape(-1, len(BUILDS))
    volumes += tallness @ numbers[_GRID : _GRID + len(SEXES), baked.VOLUME]
    build = float(np.interp(weight / DENSITY / height**3, volumes, np.arange(len(BUILDS))))

    features = len(numbers) - _GRID - len(SEXES) - len(kinds) * len(ANCESTRIES)
    ancestry, face = _face(traits.variant, skin_tone, features)
    builds = np.outer(kinds, _between(build, len(BUILDS)))
    shares = np.concatenate([builds.ravel(), tallness, np.outer(kinds, ancestry).ravel(), face])
    mixed = (shares[:, None] * numbers).sum(axis=0)
    scale = height / mixed[baked.CROWN].max()
    return Shape(height, age, maleness, skin_tone, shares * scale, mixed * scale, mixed[baked.VOLUME] * scale**3)
