"""The shapes of arm gestures, as data."""

from dataclasses import dataclass, replace

import numpy as np

from walkon.arrays import Floats
from walkon.behavior.acts.act import HOLDING, STRIKING, WAITING
from walkon.behavior.schedule import Phase

# Curl of the index, the other fingers and the thumb, and spread.
_RELAXED, _OPEN, _POINTING = (0.14, 0.22, 0.15, 0.35), (0.04, 0.06, 0.0, 0.75), (0.02, 0.92, 0.95, 0.0)


@dataclass(frozen=True, slots=True)
class Key:
    """A pose of the left arm. Angles are degrees."""

    wrist: tuple[float, float, float]  # outward, up and forward from the shoulder, in arm lengths
    swivel: float = 0.0  # of the elbow, outward
    pronation: float = 0.0
    flexion: float = 0.0  # of the wrist, toward the palm
    deviation: float = 0.0  # toward the thumb
    hand: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)

    def channels(self) -> Floats:
        angles = np.radians([self.swivel, self.pronation, self.flexion, self.deviation])
        return np.array([*self.wrist, *angles, *self.hand])


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    keys: dict[int, Key]  # by sync point, from 0 (start) to 6 (end)
    phases: tuple[Phase, ...]
    wag: Key = Key((0.0, 0.0, 0.0))
    wag_rate: float = 0.0


def _phases(rise: float, attack: float, recoil: Phase, hold: Phase, fall: float) -> tuple[Phase, ...]:
    waiting = Phase(0.0, 0.0, give=WAITING)
    return Phase(0.15, rise), waiting, Phase(0.06, attack, give=STRIKING), recoil, hold, Phase(0.15, fall)


def _beat() -> Shape:
    wound = Key((0.1, -0.3, 0.5), 6, -12, -6, 12, _RELAXED)
    struck = Key((0.14, -0.53, 0.56), 6, -28, -10, -16, _OPEN)
    held = Key((0.13, -0.48, 0.56), 6, -24, -6, -6, _RELAXED)
    keys = {0: replace(wound, wrist=(0.1, -0.45, 0.5)), 1: wound, 2: wound, 3: struck, 4: held, 5: held}
    return Shape(keys, _phases(0.45, 0.17, Phase(0.05, 0.18, give=STRIKING), Phase(0, 0.12, give=HOLDING), 0.65))


def _wave() -> Shape:
    raised = Key((0.42, 0.2, 0.42), 0, 58, -14, 0, _OPEN)
    phases = _phases(0.55, 0.2, Phase(0.2, 1.15, give=HOLDING), Phase(0.0, 0.0, give=WAITING), 0.75)
    return Shape({0: raised, 6: raised}, phases, wag=Key((0.1, -0.025, -0.02), -11, 0, 0, -15), wag_rate=2.1)


def _pointing() -> Shape:
    drawn = Key((0.0, -0.03, 0.8), 14, 42, -4, 0, _POINTING)
    struck = Key((0.0, 0.0, 0.99), 14, 55, 4, -5, _POINTING)
    held = replace(struck, wrist=(0.0, 0.0, 0.975), flexion=7, deviation=-7)
    keys = {0: replace(drawn, wrist=(0.0, -0.08, 0.7)), 1: drawn, 2: drawn, 3: struck, 4: held, 5: held}
    return Shape(keys, _phases(0.5, 0.22, Phase(0.04, 0.2, give=STRIKING), Phase(0, 0.7, give=HOLDING), 0.8))


GESTURES = {"BEAT": _beat(), "WAVE": _wave()}
POINTING = _pointing()
