"""A chain of masses and springs, hung between two points that may move."""

import numpy as np

from walkon.arrays import Floats
from walkon.geometry import solids
from walkon.geometry.mesh import Mesh
from walkon.physics.contacts import collide
from walkon.physics.masses import SPRING, integrate
from walkon.physics.systems import AIR_KEYS, TICK, Setting, System, color, over, read_air
from walkon.world.given import Given

_STRETCH = 0.002  # under its whole weight
_RADIUS = 0.012


class Chain(System):
    def __init__(self, kind: str, given: Given, setting: Setting, random: np.random.Generator) -> None:
        given = over(given, {"drag": 1.5}, ("from", "to", "length", "links", "color", *AIR_KEYS))
        self._ends, self._air = (given.get("from"), given.get("to")), read_air(given)
        start, end = (np.array(setting.point(each)) for each in self._ends)
        if (gap := float(np.linalg.norm(end - start))) < 0.05:
            raise given.get("to").error("it must be at least 0.05 m from 'from'")
        count, length = given.get("links", 30).whole(2, 100), given.get("length", 1.2 * gap).number(gap, 10 * gap)
        stiffness = 9.81 * count**2 / (_STRETCH * length)
        self._step = 0.8 / np.sqrt(stiffness)
        self._springs = np.array(
            [(at, at + 1, length / count, stiffness, 0.1 / self._step) for at in range(count)], SPRING
        )
        shares = np.linspace(0.0, 1.0, count + 1)[:, None]
        sag = np.sqrt(max(length**2 - gap**2, 0.0)) * np.minimum(shares, 1.0 - shares) * (0.0, 1.0, 0.0)
        self._state = np.stack([start + shares * (end - start) - sag, np.zeros((count + 1, 3))])
        self._lightness, self.origin = np.r_[0.0, np.ones(count - 1), 0.0], tuple(start.tolist())
        self._color = tuple(color(given.get("color", "#8a6a3a")).tolist())
        self.look = self._tube()

    def advance(self, setting: Setting) -> None:
        state, span = self._state, np.array([setting.time - TICK, setting.time])
        state[1, [0, -1]] = ([setting.point(each) for each in self._ends] - state[0, [0, -1]]) / TICK
        integrate(0, self._air, self._springs, self._lightness, state, span, self._step)
        inner = np.ascontiguousarray(state[:, 1:-1])
        collide(setting.ground, setting.solids(inner[0], 0.1), inner, _RADIUS, 0.0, 0.5)
        state[:, 1:-1] = inner

    def points(self) -> Floats:
        return np.array(self._state[0])

    def state(self, since: float) -> Floats:
        return self._tube().positions

    def _tube(self) -> Mesh:
        return solids.tube(self._state[0] - self.origin, _RADIUS, self._color, sides=8)
