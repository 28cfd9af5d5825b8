"""Every kind of effect, and what makes it."""

from pkgutil import resolve_name

import numpy as np

from walkon.motion.effects import Tint
from walkon.physics.systems import Setting, System, color, over
from walkon.world.given import Given

# Each takes the kind, what was given, the setting and a source of chance.
KINDS = {
    **dict.fromkeys(("particles", "smoke", "fire", "candle", "water", "fireworks"), "particles:Particles"),
    **dict.fromkeys(("cloth", "flag"), "cloth:cloth"),
    **dict.fromkeys(("skirt", "coat"), "garments:Garment"),
    "chain": "chains:Chain",
    "flesh": "flesh:Flesh",
    **dict.fromkeys(("worm", "snake", "fish"), "creatures.herds:Herd"),
    **dict.fromkeys(("plant", "tree", "bush", "flower"), "plants.growing:Plant"),
    "light": "kinds:Light",
}


def make(given: Given, setting: Setting, key: int) -> System:
    kind = given.get("kind").choice(tuple(KINDS))
    made: System = resolve_name(f"walkon.physics.{KINDS[kind]}")(kind, given, setting, np.random.default_rng(key))
    return made


class Light(System):
    """Dusk, or the blue of deep water."""

    framed = False

    def __init__(self, kind: str, given: Given, setting: Setting, random: np.random.Generator) -> None:
        self.look = Tint(tuple(color(over(given, {}, ("color",)).get("color")).tolist()))
