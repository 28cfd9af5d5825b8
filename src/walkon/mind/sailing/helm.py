"""The helmsman: equation 1 with coefficients for each affordance, steered reactively or by active perception."""

import math
from collections import deque
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from walkon.arrays import Floats
from walkon.mind.active import ActivePerception, Posture
from walkon.mind.maps import CognitiveMap
from walkon.mind.sailing.imagination import MEMORY, ImaginedYacht
from walkon.mind.sailing.yacht import RATE, Reading

MAP = Path(__file__).with_name("helmsman.yaml")
SLOW = 6  # readings in a slow oscillation, which makes it the paper's 4/3 Hz
SENSORS = ("heel", "pitch", "speed", "heeling", "turn", "veering")
TERMS = ("compass", "wind_angle", "roll", "roll_rate", "compass_rate")

_SPAN = 2  # readings over which a rate is taken
_AHEAD = 2 * SLOW  # readings for which each affordance is tried in imagination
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
    """With `active`, it follows each affordance's postures. Otherwise it selects on every slow oscillation.

    An active helm with an `imagined` yacht tries there each affordance that it perceives, and takes the one that
    would keep the course best.
    """

    def __init__(
        self,
        map: CognitiveMap,
        feel: Feel,
        coefficients: Mapping[str, Floats],
        active: bool,
        imagined: ImaginedYacht | None = None,
    ) -> None:
        self.perception = ActivePerception(map, STRATEGIES, SLOW, 0.0)
        self._feel, self._coefficients, self._active, self._imagined = feel, coefficients, active, imagined
        self._recent: deque[Floats] = deque(maxlen=MEMORY)
        self._ticks, self._rudder = 0, 0.0

    def steer(self, reading: Reading | Floats) -> float:
        self._recent.extend([np.array(reading)] * (1 if self._recent else MEMORY))
        mind, sensors = self.perception, dict(zip(SENSORS, self._feel.sensors(*self._ends).tolist(), strict=True))
        if self._active:
            mind.sense(sensors)
        elif self._ticks % SLOW == 0:
            mind.select(sensors)
        self._ticks += 1
        if (yacht := self._imagined) and mind.entered and mind.posture == 0 and len(mind.offered) > 1:
            mind.affordance = min(mind.offered, key=lambda name: self._off_course(self.foresee(yacht, _AHEAD, name)))
        return self._act()

    def foresee(self, yacht: ImaginedYacht, count: int, affordance: str | None = None) -> Floats:
        """The next readings (count, 7), as its own map and postures would steer that yacht, from this affordance on."""
        double = copy(self)
        double.perception, double._recent, double._imagined = self.perception.double(), self._recent.copy(), None
        double.perception.affordance = affordance or self.perception.affordance
        readings = [yacht.sail(np.array(double._recent), double._act())]
        while len(readings) < count:
            rudder = double.steer(readings[-1])
            readings.append(yacht.sail(np.array(double._recent), rudder))
        return np.array(readings)

    @property
    def _ends(self) -> tuple[Floats, Floats]:
        return self._recent[-1], self._recent[-1 - _SPAN]

    def _off_course(self, readings: Floats) -> float:
        return float(np.mean((readings[:, 2] - self._feel.wanted[0]) ** 2))

    def _act(self) -> float:
        mind = self.perception
        relaunching = self._active and mind.affordance == "relaunch"
        # In a relaunch's first posture the rudder is worked out once, and the reactive process is inhibited.
        if not (relaunching and mind.posture == 0 and not mind.entered):
            terms, speed = self._feel.terms(*self._ends) + _LUFF * relaunching, float(self._recent[-1][3])
            self._rudder = float(self._coefficients[mind.affordance] @ terms) / max(speed, 0.5) ** 2
        return self._rudder
