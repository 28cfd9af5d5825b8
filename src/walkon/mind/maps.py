"""Fuzzy cognitive maps (Kosko, 1986): concepts that excite and inhibit each other."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from walkon.arguments import choice, number
from walkon.arrays import Floats, Ints
from walkon.documents import Document
from walkon.errors import InputError, suggest
from walkon.mind import dynamics
from walkon.mind.map_file import MOST_CONCEPTS, MOST_LINKS, MapFile

_PASSED_ON: tuple[float, ...] = (0.0, 1.0, np.inf, np.inf)


@dataclass(frozen=True, slots=True, eq=False)
class Attractor:
    """Where a map's dynamics end, with a row for each mind."""

    states: Floats  # (minds, concepts), the last
    peaks: Floats  # the highest along it
    periods: Ints  # 1 for a fixed point, more for a limit cycle, and 0 if neither was reached


class CognitiveMap:
    """Sensors are given by name, each as a number or as an array with one for each mind. One that is left out is 0."""

    _weights: Floats

    def __init__(self, path: str | os.PathLike[str]) -> None:
        document = Document(path)
        file = document.read(MapFile)
        self._source, self._entries = document.source, file.concepts
        self._kind, self._gain = dynamics.ACTIVATIONS.index(file.activation), file.gain
        self.concepts = tuple(entry.id.lower() for entry in file.concepts)
        if not 0 < len(self.concepts) <= MOST_CONCEPTS:
            raise document.error(f"a map has from 1 to {MOST_CONCEPTS} concepts", "concepts")
        for at, name in enumerate(self.concepts):
            if name in self.concepts[:at]:
                raise document.error(f"'{name}' is the id of another concept", "concepts", at, "id")
        self._bias = np.array([entry.bias for entry in file.concepts])
        self._affordances = np.flatnonzero([entry.kind == "affordance" for entry in file.concepts])
        self._read_conditions(file)
        self._read_links(document, file)
        self._effectors = {
            name: {self._index(document, concept, "effectors", name, concept): value for concept, value in own.items()}
            for name, own in file.effectors.items()
        }

    @property
    def weights(self) -> dict[tuple[str, str], float]:
        """By the concepts that a link runs from and to."""
        pairs = ((self.concepts[a], self.concepts[b]) for a, b in self._links)
        return dict(zip(pairs, self._weights.tolist(), strict=True))

    def step(self, states: Any = None, sensors: Mapping[str, Any] | None = None) -> Floats:
        """The activations (minds, concepts) one step after `states`, which are 0 by default."""
        return self._settle(*self._given(states, sensors), 1).states

    def settle(self, states: Any = None, sensors: Mapping[str, Any] | None = None) -> Attractor:
        return self._settle(*self._given(states, sensors))

    def effectors(self, states: Any) -> dict[str, Floats]:
        """Each is the mean of its concepts' values, weighted by their activations."""
        active, found = np.maximum(self._given(states, None)[0], 0.0), {}
        for name, own in self._effectors.items():
            shares = active[:, list(own)]
            found[name] = shares @ list(own.values()) / np.maximum(shares.sum(axis=1), 1e-12)
        return found

    def learn(self, states: Any, affordance: str, rate: float = 0.05) -> None:
        """Hebb's rule: links from what was active come to excite this affordance, and to inhibit the others."""
        names = [self.concepts[each] for each in self._affordances]
        wanted, rate = self.concepts.index(choice("affordance", affordance, names)), number("rate", rate, 0.0, 100.0)
        start, end = self._links.T
        for state in self._given(states, None)[0]:
            change = rate * state[start] * ((end == wanted) - state[end]) * np.isin(end, self._affordances)
            self._weights = np.clip(self._weights + change, *self._bounds.T)

    def draw(self, path: str | os.PathLike[str], states: Any = None) -> None:
        """A picture of the map as .png, above one of the activations (steps, concepts) if they are given."""
        history = None if states is None else self._given(states, None)[0]
        resolve_name("walkon.render.maps:write_map")(self, history, Path(path))

    def _external(self, sensors: Floats) -> Floats:
        """From (minds, sensors), in the order of `sensors`."""
        external = np.zeros((len(sensors), len(self.concepts)))
        dynamics.fuzzify(self._conditions, np.ascontiguousarray(sensors, dtype=float), external)
        return external

    def _settle(self, states: Floats, external: Floats, most: int = dynamics.MOST_STEPS) -> Attractor:
        found = Attractor(
            np.array(states, dtype=float, order="C"), np.empty(states.shape), np.zeros(len(states), np.int64)
        )
        given = self._kind, self._gain, self._links, self._weights[None], external + self._bias, most
        dynamics.settle(*given, found.states, found.peaks, found.periods)
        return found

    def _selected(self, peaks: Floats, external: Floats) -> Ints:
        """Of the affordances that are perceived at all, the most active; or -1."""
        own = self._affordances
        ranks = np.where(external[:, own] > 0.0, peaks[:, own] + 1e-6 * external[:, own], -np.inf)
        return np.where(np.isfinite(ranks.max(axis=1)), own[ranks.argmax(axis=1)], -1)

    def _given(self, states: Any, sensors: Mapping[str, Any] | None) -> tuple[Floats, Floats]:
        named = {choice("sensor", name, self.sensors): value for name, value in (sensors or {}).items()}
        try:
            rows = np.array(np.zeros(len(self.concepts)) if states is None else states, dtype=float, ndmin=2)
            columns = np.array(np.broadcast_arrays(rows[:, 0], *(named.get(name, 0.0) for name in self.sensors)), float)
            rows = np.broadcast_to(rows, (columns.shape[1], len(self.concepts)))
        except (ValueError, TypeError, IndexError):
            raise InputError(
                f"states must be rows of {len(self.concepts)} numbers, and sensors one for each."
            ) from None
        if columns.ndim != 2 or not (np.abs(rows) <= 1.0).all() or not np.isfinite(columns).all():
            raise InputError("activations must be from -1 to 1, and sensors finite.")
        return rows, self._external(columns[1:].T)

    def _index(self, document: Document, name: str, *keys: str | int) -> int:
        if name.lower() not in self.concepts:
            raise document.error(f"there is no concept '{name}'. {suggest(name, self.concepts)}", *keys)
        return self.concepts.index(name.lower())

    def _read_conditions(self, file: MapFile) -> None:
        rules: list[tuple[int, Mapping[str, tuple[float, ...]]]] = [
            (concept, rule)
            for concept, entry in enumerate(file.concepts)
            for rule in list(entry.when) + [{name.lower(): _PASSED_ON} for name in (entry.sensor,) if name]
        ]
        self.sensors = tuple(dict.fromkeys(name for _, rule in rules for name in rule))
        rows = [
            (concept, at, self.sensors.index(name), corners)
            for at, (concept, rule) in enumerate(rules)
            for name, corners in rule.items()
        ]
        self._conditions = np.array(rows, dynamics.CONDITION)

    def _read_links(self, document: Document, file: MapFile) -> None:
        links: dict[tuple[int, int], tuple[float, float, float]] = {}
        for at, entry in enumerate(file.links):
            low, high = entry.bounds or (entry.weight, entry.weight)
            if not low <= entry.weight <= high:
                raise document.error(f"the weight {entry.weight:g} is outside its bounds", "links", at)
            starts = [self._index(document, name, "links", at, "from") for name in entry.start]
            ends = [self._index(document, name, "links", at, "to") for name in entry.to]
            for pair in ((a, b) for a in starts for b in ends if a != b or len(starts) == len(ends) == 1):
                if pair in links or len(links) == MOST_LINKS:
                    twice = f"'{self.concepts[pair[0]]}' is linked to '{self.concepts[pair[1]]}' already"
                    raise document.error(
                        twice if pair in links else f"a map has at most {MOST_LINKS:,} links", "links", at
                    )
                links[pair] = entry.weight, low, high
        self._links, table = np.array(list(links), np.int64).reshape(-1, 2), np.reshape(list(links.values()), (-1, 3))
        self._weights = table[:, 0].copy()
        self._bounds: Floats = table[:, 1:]
