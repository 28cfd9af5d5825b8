"""The colours and styles of a person: those asked for, and the variant's picks for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from PIL import ImageColor

from walkon.arrays import Floats
from walkon.body.human.shape import Shape, dice
from walkon.body.human.surface import mix, smoothstep
from walkon.body.human.traits import Traits

_Choice = TypeVar("_Choice")

_SKIN = ("#ebc4ab", "#dfb090", "#cb9872", "#a9744f", "#7f5236", "#523424")
_HAIR = ("#b9955e", "#8d4a28", "#7a5838", "#573a26", "#422c1f", "#33231a", "#261b16")  # fair to dark
_IRISES = ("#5b7f9e", "#66805f", "#7d6a3c", "#6b4426", "#52321d", "#3d2617")
_SILVER, _CREAM = "#c4c1bd", "#ece6d8"
# Top, trousers and shoes that go together.
_OUTFITS = (
    ("#c4573c", "#2f3f5c", "#e9e6df"),
    ("#3f7c85", "#3a3c44", "#8d6a4a"),
    ("#e0ac3f", "#44608a", "#c2463a"),
    ("#7d3344", "#5c5e66", "#4a382e"),
    ("#6f8f6a", "#d0c2a4", "#6b4c36"),
    ("#30466e", "#b39c75", "#e9e6df"),
    ("#e8e2d4", "#3d5478", "#9a6b42"),
    ("#8fb0cf", "#2c3446", "#70747c"),
    ("#c98b8b", "#41434b", "#e9e6df"),
    ("#2f5d4a", "#8a7b66", "#33353b"),
    ("#9a9ca3", "#252a38", "#34507c"),
    ("#756a92", "#34363f", "#d8d4cc"),
    ("#d9824a", "#4d5743", "#3a3632"),
)


@dataclass(frozen=True, slots=True, eq=False)
class Looks:
    """Colours are linear RGB."""

    skin: Floats
    iris: Floats
    hair_style: str
    hair: Floats
    brows: Floats
    top: Floats
    stripes: Floats | None  # across the chest
    trousers: Floats
    shoes: Floats
    long_sleeves: bool
    seed: int  # for strands and folds


def linear(color: str) -> Floats:
    encoded = np.array(ImageColor.getrgb(color)[:3]) / 255.0
    return np.asarray(np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4))


def _pick(choices: Sequence[_Choice], share: float) -> _Choice:
    return choices[min(int(share * len(choices)), len(choices) - 1)]


def _usual_styles(shape: Shape, masculine: bool) -> list[str]:
    curly = ["curly"] * round(3 * shape.skin_tone**2)
    if masculine:
        return ["crop", "side-part", *curly, *["receding"] * int(max(shape.age - 35, 0) / 15)]
    if shape.age > 60:
        return ["bob", "bun", "curly", *curly]
    return ["long", "ponytail", "bob", "bun", *curly]


def choose_looks(traits: Traits, shape: Shape) -> Looks:
    def roll(purpose: str) -> float:
        return dice(traits.variant, purpose).random()

    def colouring(purpose: str) -> float:
        """Fair hair and eyes are rare with dark skin."""
        least = min(1.5 * shape.skin_tone, 0.8)
        return least + (1.0 - least) * roll(purpose)

    tones = np.log([linear(color) for color in _SKIN])
    skin = np.exp([np.interp(shape.skin_tone, np.linspace(0, 1, len(tones)), channel) for channel in tones.T])
    own_hair = linear(traits.hair_color or _pick(_HAIR, colouring("hair colour")))
    onset = 38.0 + 14.0 * roll("greying")
    grey = 0.0 if traits.hair_color else float(smoothstep(onset, onset + 34.0, shape.age)) ** 1.5
    # Neighbouring variants never dress alike, nor do the members of a family who share one.
    top, trousers, shoes = _OUTFITS[
        (traits.variant + round(5 * shape.maleness) + 2 * (shape.age < 13) + 11 * (shape.age > 65)) % len(_OUTFITS)
    ]
    striped = traits.top_color is None and roll("stripes") < (0.6 if shape.age < 13 else 0.25 * shape.maleness)
    return Looks(
        skin=skin,
        iris=linear(_pick(_IRISES, colouring("iris"))),
        hair_style=traits.hair or _pick(_usual_styles(shape, roll("grooming") < shape.maleness), roll("hair")),
        hair=mix(own_hair, linear(_SILVER), grey),
        brows=mix(0.6 * own_hair, linear(_SILVER), 0.3 * grey),
        top=linear(traits.top_color or top),
        stripes=linear(trousers if linear(top).mean() > 0.4 else _CREAM) if striped else None,
        trousers=linear(traits.trousers_color or trousers),
        shoes=linear(traits.shoe_color or shoes),
        long_sleeves=roll("sleeves") < 0.45 + max(shape.age - 40, 0) / 70,
        seed=int(roll("seed") * 2**31),
    )
