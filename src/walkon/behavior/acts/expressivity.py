"""How a gesture is made: Greta's expressivity values, added to a style that each person keeps for life."""

from dataclasses import dataclass

import numpy as np

from walkon.behavior.acts.act import Situation
from walkon.behavior.acts.attributes import Attributes, as_number
from walkon.geometry.easing import clamp

_VALUES = ("SPC", "TMP", "FLD", "PWR", "REP", "OPN", "TEN")
_PERSONAL = (0.25, 0.12, 0.2, 0.3, 0.0, 0.3, 0.25)  # the most that a person's own style adds to each
_STYLE = 40  # a noise stream


@dataclass(frozen=True, slots=True)
class Expressivity:
    """Each is about 0 for an ordinary gesture, and runs from -1 to 1."""

    space: float
    tempo: float
    fluidity: float
    power: float
    repetition: float
    openness: float
    tension: float

    @property
    def slowness(self) -> float:
        """A factor on every length of time."""
        return float(2.0 ** (-0.7 * self.tempo))


def noise_of(situation: Situation) -> int:
    return int(situation.stage.walkers.states.rows[situation.person]["key"]) + _STYLE


def described(attributes: Attributes) -> dict[str, str]:
    """The fields of a `gretabml` description, by their names in lower case."""
    description = attributes.description("gretabml")
    children = description.children if description else ()
    return {
        child.name.rpartition(":")[2]: "".join(item for item in child.content if isinstance(item, str)).strip()
        for child in children
    }


def read_expressivity(attributes: Attributes, situation: Situation, personal: bool = True) -> Expressivity:
    """An attribute wins over the description."""
    fields = described(attributes)
    style = np.random.default_rng(noise_of(situation)).uniform(-1.0, 1.0, len(_VALUES)) * _PERSONAL * personal
    if personal and (mood := situation.walker.condition.mood):
        style = np.clip(style + mood.expressivity, -1.0, 1.0)
    values = []
    for name, own in zip(_VALUES, style.tolist(), strict=True):
        given = attributes.number(name, f"{name}.value", low=-1, high=1)
        if given is None:
            given = clamp(as_number(fields.get(f"{name.lower()}.value", "")) or 0.0, -1.0, 1.0)
        values.append(given + own * (1.0 - abs(given)))
    return Expressivity(*values)


def read_intensity(attributes: Attributes) -> float:
    """From 0 to 1, which is the default."""
    given = as_number(described(attributes).get("intensity", ""))
    return 1.0 if given is None else clamp(given, 0.0, 1.0)
