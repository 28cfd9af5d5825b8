"""The helmsman: equation 1 with coefficients for each affordance, steered reactively or by active perception."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from walkon.arrays import Floats
from walkon.mind.active import ActivePerception, Posture
from walkon.mind.maps import CognitiveMap
from walkon.mind.sailing.yacht import RATE, Reading

MAP = Path(__file__).with_name("helmsman.yaml")
SLOW = 6  # readings in a slow oscillation, which makes it the paper's 4/3 Hz
SENSORS = ("heel", "pitch", "speed", "heeling", "turn", "veering")
TERMS = ("compass", "wind_angle", "roll", "roll_rate", "compass_rate")

_SPAN = 2  # readings over which a rate is taken
_ANY = math.inf
_LUFF = np.array([-5.0, 10.0, 0.0, 0.0, 0.0])  # what a relaunch adds to the terms
# The paper gives the relaunch's postures. The third is its end, at which the map is asked again.
STRATEGIES = {
    "relaunch": (
        Posture({"turn": (-_ANY, 0.0), "veering": (0.0, _ANY), "heeling": (-1.0, 1.0)}),
        Posture({"speed": (0.0, _ANY)}, patience=4),
    ),
    "gain": (Posture({"turn": (0.0, _ANY), "speed": (0.3, _ANY)}), Posture({"speed": (-_ANY, 0.5)}, patience=2)),
    "gyroscope": (Posture({"heeling": (-0.7, 0.7), "turn": (-0.7, 0.7)}),),
    "point_of_sail": (Posture({"veering": (-0.5, 0.5)}),),
    "broach": (Posture({"heel": (0.7, _ANY)}), Posture({"heeling": (-_ANY, 0.0)}, patience=2)),
    "gybe": (Posture({"heel": (-_ANY, -0.7)}), Posture({"heeling": (0.0, _ANY)}, patience=2)),
}


def _raw(now: Floats, before: Floats) -> Floats:
    """The values of SENSORS, from readings (..., 7)."""
    rates = (now - before) * RATE / _SPAN
    return np.concatenate([now[..., (0, 1, 3)], rates[..., (0, 2, 5)]], axis=-1)


def _earlier(log: Floats) -> Floats:
    return log[np.maximum(np.arange(len(log)) - _SPAN, 0)]


@dataclass(frozen=True, slots=True, eq=False)
class Feel:
    """What is usual on a stretch, against which a sailor feels each sensor."""

    means: Floats
    spreads: Floats
    wanted: Floats  # the compass and the wind's angle that are steered to

    @classmethod
    def of(cls, log: Floats) -> Self:
        raw = _raw(log, _earlier(log))
        return cls(raw.mean(axis=0), np.maximum(raw.std(axis=0), 1e-6), log[:, (2, 5)].mean(axis=0))

    def sensors(self, now: Floats, before: Floats | None = None) -> Floats:
        return np.asarray((_raw(now, _earlier(now) if before is None else before) - self.means) / self.spreads)

    def terms(self, now: Floats, before: Floats | None = None) -> Floats:
        """The right side of equation 1, which is speed² x rudder = coefficients · terms."""
        raw = _raw(now, _earlier(now) if before is None else before)
        return np.concatenate([self.wanted - now[..., (2, 5)], raw[..., (0, 3, 4)]], axis=-1)


class Helm:
    """With `active`, it follows each affordance's postures. Otherwise it selects on every slow oscillation."""

    def __init__(self, map: CognitiveMap, feel: Feel, coefficients: Mapping[str, Floats], active: bool) -> None:
        self.perception = ActivePerception(map, STRATEGIES, SLOW, 0.0)
        self._feel, self._coefficients, self._active = feel, coefficients, active
        self._recent: deque[Floats] = deque(maxlen=_SPAN + 1)
        self._ticks, self._rudder = 0, 0.0

    def steer(self, reading: Reading) -> float:
        self._recent.append(np.array(reading))
        ends, mind = (self._recent[-1], self._recent[0]), self.perception
        sensors = dict(zip(SENSORS, self._feel.sensors(*ends).tolist(), strict=True))
        if self._active:
            mind.sense(sensors)
        elif self._ticks % SLOW == 0:
            mind.select(sensors)
        self._ticks += 1
        relaunching = self._active and mind.affordance == "relaunch"
        # In a relaunch's first posture the rudder is worked out once, and the reactive process is inhibited.
        if not (relaunching and mind.posture == 0 and not mind.entered):
            terms = self._feel.terms(*ends) + _LUFF * relaunching
            self._rudder = float(self._coefficients[mind.affordance] @ terms) / max(reading.speed, 0.5) ** 2
        return self._rudder
