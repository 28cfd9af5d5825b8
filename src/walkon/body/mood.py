"""How an emotion shows in a body: in its bearing, which a file in `moods/` gives, and in the manner of its gestures."""

from dataclasses import dataclass
from pathlib import Path

from walkon.arguments import choice
from walkon.body.deficits import Deficit
from walkon.body.impairments import read_impairment

NEUTRAL = "neutral"
# What each adds to a gesture's space, tempo, fluidity, power, repetition, openness and tension. Model-labelled.
EMOTIONS = {
    "joy": (0.6, 0.3, 0.3, 0.2, 0.0, 0.6, -0.2),
    "sadness": (-0.7, -0.6, 0.3, -0.7, 0.0, -0.5, -0.5),
    "anger": (0.3, 0.6, -0.6, 0.9, 0.0, 0.0, 0.8),
    "fear": (-0.6, 0.4, -0.4, -0.2, 0.0, -0.7, 0.8),
}
_GRADES = 4  # Each grade is a gait to solve, so there are few.


@dataclass(frozen=True, slots=True)
class Mood:
    """A mood is no impairment, though it moves the body by the same means."""

    emotion: str
    amount: float
    bearing: tuple[Deficit, ...]
    expressivity: tuple[float, ...]


def read_mood(emotion: str, amount: float) -> Mood | None:
    emotion, amount = choice("the mood", emotion, (NEUTRAL, *EMOTIONS)), round(amount * _GRADES) / _GRADES
    if emotion == NEUTRAL or not amount:
        return None
    bearing = read_impairment({"gait": f"{emotion}.yaml", "severity": amount}, Path(__file__).with_name("moods"))
    return Mood(emotion, amount, bearing.deficits, tuple(amount * each for each in EMOTIONS[emotion]))
