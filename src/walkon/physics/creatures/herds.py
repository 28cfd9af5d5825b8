"""Creatures of one kind, which sense food, threats and each other, and steer by a fuzzy cognitive map."""

import math
from functools import cache
from pathlib import Path

import numpy as np

from walkon.arrays import Floats
from walkon.geometry import quat
from walkon.geometry.rigid import about_y
from walkon.mind.maps import CognitiveMap
from walkon.physics.contacts import collide
from walkon.physics.creatures.evolution import METHODS, MOST_BUDGET, evolve
from walkon.physics.creatures.hides import hide_of
from walkon.physics.creatures.moving import live
from walkon.physics.creatures.plans import GENES, NOSE, SPECIES, TAIL, plan_of
from walkon.physics.systems import TICK, Setting, System, color, over
from walkon.world.given import Given

MOST_CREATURES = 200
_KEYS = (
    "at",
    "facing",
    "count",
    "length",
    "color",
    "food",
    "threats",
    "senses",
    "schools",
    "muscles",
    "grip",
    "genes",
    "evolve",
)
_COLORS = {"worm": "#c9766a", "snake": "#5d7a2e", "fish": "#e8862a"}
_EATEN, _ALARMING, _CROWDED = 0.35, 2.0, 0.8  # body lengths
_TICKS_TO_A_THOUGHT = 6


@cache
def _map() -> CognitiveMap:
    return CognitiveMap(Path(__file__).with_name("creature.yaml"))


class Herd(System):
    """They are worked out at a length of 1 m and then scaled, so that one gait serves every size."""

    def __init__(self, kind: str, given: Given, setting: Setting, random: np.random.Generator) -> None:
        given = over(given, {"color": _COLORS[kind], "schools": kind == "fish"}, _KEYS)
        self._length, count = given.get("length", 1).number(0.05, 10), given.get("count", 1).whole(1, MOST_CREATURES)
        self._food, self._threats = (_listed(given.get(key, ()), setting) for key in ("food", "threats"))
        self._range, self._schools = given.get("senses", 20).number(0, 1000), given.get("schools").flag()
        self._muscles, grip = given.get("muscles", 1).number(0, 1), given.get("grip", 1).number(0, 2)
        self.origin, hue = (
            setting.point(given.get("at", (0, 1, 0) if kind == "fish" else (0, 0))),
            color(given.get("color")),
        )
        heading = math.radians(given.get("facing", 0).number(-3600, 3600))
        self._found: dict[str, float] = {}
        self._plan = plan = plan_of(kind, self._genes(kind, given, random))
        for force in ("water", "forward", "backward", "sideways"):
            plan.nature[force] *= grip
        turns, away = 2.4 * np.arange(count), 0.62 * np.sqrt(np.arange(count))
        depths = random.uniform(-0.7, 0.7, count) * (count > 1) if kind == "fish" else np.full(count, 0.03)
        starts = np.column_stack([away * np.cos(turns), depths, away * np.sin(turns)])
        headings = heading + random.normal(0.0, 0.7, count) * (count > 1)
        places = [quat.rotate(np.array(about_y(each)), plan.places) for each in headings] + starts[:, None]
        self._states = np.stack([places, np.zeros_like(places)], axis=1)
        self._states[:, 0] += np.divide(self.origin, self._length)
        self._ground = setting.ground.copy()
        for field in ("box", "corners", "level"):
            self._ground[field] /= self._length
        self._wills = np.column_stack([np.zeros((count, 2)), random.uniform(0, 2 * np.pi, count) * (count > 1)])
        self._minds: Floats = np.zeros((count, len(_map().concepts)))
        self._ticks = self._eaten = 0
        self._starts, self._aheads = self._middles, np.column_stack([np.sin(headings), np.cos(headings)])
        self._weights, self.look = hide_of(kind, plan.places, hue, self._length * self._states[:, 0] - self.origin)

    def advance(self, setting: Setting) -> None:
        if self._ticks % _TICKS_TO_A_THOUGHT == 0:
            self._think(setting)
        plan = self._plan
        live(plan.nature, plan.springs, plan.fibres, self._ground, self._states, self._wills, self._ticks * TICK, 1)
        self._ticks += 1
        if len(solids := setting.solids(self.points(), 0.05)):
            state = np.ascontiguousarray(self._length * self._states.transpose(1, 0, 2, 3)).reshape(2, -1, 3)
            collide(setting.ground, solids, state, 0.0, 0.0, 0.0)
            self._states[:] = state.reshape(2, len(self._states), -1, 3).transpose(1, 0, 2, 3) / self._length

    def points(self) -> Floats:
        return np.asarray(self._length * self._states[:, 0].reshape(-1, 3))

    def state(self, since: float) -> Floats:
        places = self._length * (self._states[:, 0] + since * self._states[:, 1]) - self.origin
        return np.asarray((self._weights @ places).reshape(-1, 3))

    def measures(self) -> dict[str, float]:
        """`body_lengths` is from the start, for the one that is nearest it. `alignment` is 1 if all head one way."""
        gone = np.linalg.norm(self._middles - self._starts, axis=1).min()
        together = {"alignment": float(np.linalg.norm(self._aheads.mean(axis=0)))} if len(self._states) > 1 else {}
        return {"body_lengths": float(gone), "eaten": self._eaten, **together, **self._found}

    @property
    def _middles(self) -> Floats:
        return np.asarray(self._states[:, 0, :, ::2].mean(axis=1))

    def _genes(self, kind: str, given: Given, random: np.random.Generator) -> Floats:
        if given.has("genes"):
            return np.array([each.number(0, 1) for each in given.get("genes").items(GENES, GENES, f"{GENES} numbers")])
        if not given.has("evolve"):
            return SPECIES[kind].genes
        search = given.get("evolve").mapping(("method", "budget"))
        method, budget = (
            search.get("method", METHODS[0]).choice(METHODS),
            search.get("budget", 400).whole(1, MOST_BUDGET),
        )
        best = evolve(kind, method=method, budget=budget, seed=int(random.integers(2**31)))
        self._found = {"best": best.distance}
        return np.array(best.genes)

    def _think(self, setting: Setting) -> None:
        middles, spines = self._middles, self._states[:, 0, NOSE, ::2] - self._states[:, 0, TAIL, ::2]
        self._aheads += 0.4 * spines / np.linalg.norm(spines, axis=1, keepdims=True)
        self._aheads /= np.linalg.norm(self._aheads, axis=1, keepdims=True)
        sensors: dict[str, Floats] = {}
        if self._food:
            ways, gaps = self._nearest(setting, self._food, self._states[:, 0, NOSE, ::2])
            sensors |= {"food": self._bearings(ways), "smell": 1.0 * (gaps * self._length < self._range)}
            if gaps.min() < _EATEN:
                nose = self._length * self._states[gaps.argmin(), 0, NOSE, ::2]
                self._food.remove(min(self._food, key=lambda each: math.dist(setting.point(each)[::2], nose)))
                self._eaten += 1
        if self._threats:
            ways, gaps = self._nearest(setting, self._threats, middles)
            danger = np.maximum(1.0 - gaps / _ALARMING, 0.0) * (gaps * self._length < self._range)
            sensors |= {"threat": self._bearings(ways), "danger": danger}
        if self._schools and len(middles) > 1:
            sensors |= self._school(middles)
        self._minds = _map().settle(self._minds, sensors).states
        wills = _map().effectors(self._minds)
        sated = self._eaten and not (self._food or self._schools)
        effort = wills["effort"] * (sensors.get("danger", np.zeros(1)) > 0.0 if sated else 1.0)
        self._wills[:, 0] += 0.4 * (self._muscles * effort - self._wills[:, 0])
        self._wills[:, 1] += 0.4 * (wills["turn"] - self._wills[:, 1])

    def _nearest(self, setting: Setting, targets: list[Given], points: Floats) -> tuple[Floats, Floats]:
        ways = np.array([setting.point(each)[::2] for each in targets]) / self._length - points[:, None]
        gaps = np.linalg.norm(ways, axis=-1)
        return ways[np.arange(len(ways)), gaps.argmin(axis=1)], gaps.min(axis=1)

    def _school(self, middles: Floats) -> dict[str, Floats]:
        """Reynolds's three rules: head as the others do, keep with them, and keep clear of the nearest."""
        apart, depths = middles - middles[:, None], self._states[:, 0, 0, 1]
        gaps = np.hypot(np.linalg.norm(apart, axis=-1), 2.0 * (depths - depths[:, None]))
        seen = (gaps > 0.0) & (gaps * self._length < self._range)
        shares = seen / np.maximum(seen.sum(axis=1, keepdims=True), 1)
        middle = np.einsum("ab,abi->ai", shares, apart)
        clear = np.einsum("ab,abi->ai", np.maximum(_CROWDED / (gaps + 1e-9) - 1.0, 0.0) * seen, apart)
        wanted = shares @ self._aheads + 0.25 * middle - 1.5 * clear
        lag = np.sum(middle * self._aheads, axis=1)
        return {"school": self._bearings(wanted), "company": 1.0 * seen.any(axis=1), "lag": 0.4 * lag}

    def _bearings(self, ways: Floats) -> Floats:
        x, z = self._aheads.T
        return np.asarray(np.arctan2(ways[:, 0] * z - ways[:, 1] * x, ways[:, 0] * x + ways[:, 1] * z))


def _listed(given: Given, setting: Setting) -> list[Given]:
    targets = [given] if isinstance(given.value, str) else given.items(0, 100, "a list of at most 100 ids or points")
    for each in targets:
        setting.point(each)
    return targets
