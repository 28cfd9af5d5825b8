"""Active perception: a slow oscillation selects an affordance, and a fast one checks what that leads one to expect."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from walkon.arrays import Floats
from walkon.mind.maps import CognitiveMap

Sensors: TypeAlias = Mapping[str, float]
Configuration: TypeAlias = Mapping[str, tuple[float, float]]  # the range in which each sensor is expected


def perceived(sensation: float, perceptive: float, motor: float) -> float:
    """An affordance's relative value, from its absolute value and how accessible it is to the senses and to action."""
    return sensation * perceptive * motor


@dataclass(frozen=True, slots=True)
class Posture:
    """A stage of a strategy. It ends when its configuration is recognised, or fails after `patience` slow cycles."""

    expects: Configuration
    patience: int = 1


def mismatch(expects: Configuration, sensors: Sensors) -> float:
    return sum(max(low - sensors[name], sensors[name] - high, 0.0) for name, (low, high) in expects.items())


class ActivePerception:
    """One agent's. `sense` is called on each fast oscillation, of which a slow one has `ratio`."""

    def __init__(self, map: CognitiveMap, strategies: Mapping[str, Sequence[Posture]], ratio: int, rate: float) -> None:
        self._map, self._strategies, self._ratio, self.rate = map, strategies, ratio, rate
        self.affordance, self.posture = "", 0
        self.states: Floats = np.zeros((1, len(map.concepts)))
        self.selections = self.errors = 0
        self.entered = False  # whether this posture has just begun
        self._cycle: list[Sensors] = []
        self._failed: str | None = None
        self.offered: list[str] = []  # the affordances that were perceived at all at the last selection

    def double(self) -> "ActivePerception":
        """To be run ahead in imagination. Nothing that it meets changes this one, or teaches the map."""
        double = copy(self)
        double.rate, double._cycle = 0.0, list(self._cycle)
        return double

    def select(self, sensors: Sensors) -> str:
        """The affordance that is most active along the map's attractor. One that has just failed is inhibited."""
        external = self._map._external(np.array([[sensors[name] for name in self._map.sensors]]))
        if self._failed:
            external[0, self._map.concepts.index(self._failed)] *= 0.5
        attractor = self._map._settle(self.states, external)
        self.states, self._failed = attractor.states, None
        self.affordance = self._map.concepts[int(self._map._selected(attractor.peaks, external + 1e-9)[0])]
        self.offered = [name for name in self._strategies if external[0, self._map.concepts.index(name)] > 0.0]
        self.selections += 1
        return self.affordance

    def sense(self, sensors: Sensors) -> None:
        self._cycle.append(sensors)
        self.entered, over = False, not self.affordance
        if not over and len(self._cycle) >= self._ratio:
            strategy = self._strategies[self.affordance]
            posture = strategy[self.posture]
            if self._error(posture) == 0.0:
                self.posture += 1
                self.entered, over = True, self.posture == len(strategy)
            elif len(self._cycle) >= self._ratio * posture.patience:
                over = True
                if self.posture == 0:
                    self._learn_from_the_cycle()
        if over:
            self.select(sensors)
            self.posture, self.entered = 0, True
        if self.entered:
            self._cycle = []

    def _error(self, posture: Posture) -> float:
        """Only the later half of a cycle is checked, since an action takes time to show."""
        return min(mismatch(posture.expects, sensors) for sensors in self._cycle[-(self._ratio // 2) :])

    def _learn_from_the_cycle(self) -> None:
        """Replay it in imagination for every affordance, and learn toward the one that it would have suited best."""
        self.errors, self._failed = self.errors + 1, self.affordance
        errors = {name: self._error(strategy[0]) for name, strategy in self._strategies.items()}
        active = dict(zip(self._map.concepts, self.states[0], strict=True))
        best = min(errors, key=lambda name: (errors[name], -active[name]))
        if self.rate and best != self.affordance:
            self._map.learn(self.states, best, self.rate)
