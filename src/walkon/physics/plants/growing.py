"""A plant in a scene. Its shoots are settled when it is sown, and where they lie is worked out as it grows."""

from functools import cache
from pathlib import Path

import numpy as np

from walkon.arrays import Floats, Rows
from walkon.documents import shipped
from walkon.geometry.rigid import Vec
from walkon.physics.contacts import collide
from walkon.physics.plants.foliage import Foliage
from walkon.physics.plants.grammar import MOST_STEPS, Grammar
from walkon.physics.plants.turtle import LEAF, STEM, exposure, shoots_of, spread
from walkon.physics.systems import TICK, Setting, System, color, over
from walkon.world.given import Given

_KEYS = ("at", "size", "axiom", "rules", "steps", "seconds", "soil", "light", "tropism", "color")
_FOLLOWING = 0.8  # seconds in which it turns most of the way to a light that has moved


@cache
def species() -> dict[str, dict[str, object]]:
    return dict(shipped(Path(__file__).with_name("species.yaml")))


def grown(given: Given, root: Vec, light: Floats, solids: Rows, random: np.random.Generator) -> Rows:
    """The shoots after every step. Before each, the modules that may change sense where they are."""
    grammar, size = Grammar(given), given.get("size", 1).number(0.01, 20)
    soil, tropism, word = given.get("soil", 1).number(0, 2), given.get("tropism").number(-20, 20), grammar.axiom
    for step in range(1, given.get("steps").whole(0, MOST_STEPS) + 1):
        shoots, seats = shoots_of(word, size)
        ends = spread(shoots, solids, root, tuple(light), tropism / size, np.inf)[0]
        changing = [at for at, module in enumerate(word) if grammar.rewrites(module)]
        places = ends[seats[changing]]
        lights = exposure(places, ends[shoots["kind"] == LEAF], light, solids, 0.06 * size)
        sensed = {
            at: {"light": lit, "soil": soil, "height": height - root[1], "step": step}
            for at, lit, height in zip(changing, lights.tolist(), places[:, 1].tolist(), strict=True)
        }
        word = grammar.step(word, sensed, step, random)
    return shoots_of(word, size)[0]


class Plant(System):
    def __init__(self, kind: str, given: Given, setting: Setting, random: np.random.Generator) -> None:
        given = over(given, species()[kind], _KEYS)
        self.origin, size = setting.point(given.get("at", (0, 0))), given.get("size", 1).number(0.01, 20)
        self._lamp = given.get("light", (self.origin[0], self.origin[1] + 100.0, self.origin[2]))
        self._light, self._tropism = np.array(setting.point(self._lamp)), given.get("tropism").number(-20, 20) / size
        self._ground, self._solids = setting.ground, setting.solids(np.array([self.origin]), 6.0 * size)
        self._shoots = grown(given, self.origin, self._light, self._solids, random)
        self._steps = given.get("steps").whole(0, MOST_STEPS)
        self._pace, self._age = (self._steps + 1) / max(given.get("seconds", 0).number(0, 1e6), 1e-9), -1.0
        self._age += min(self._pace * 1e-9, self._steps + 1.0)
        self._foliage = Foliage(self._shoots, color(given.get("color", "#e8c02a")), random)
        age, self._age = self._age, np.inf
        self.look, self._age = self._foliage.mesh(self.state(0.0)), age

    def advance(self, setting: Setting) -> None:
        self._age = min(self._age + self._pace * TICK, self._steps)
        self._light += (setting.point(self._lamp) - self._light) * TICK / _FOLLOWING * 2.0
        reach = np.array([self.origin]) + self._shoots["length"].sum().clip(0.0, 12.0) * np.array([[-1.0], [1.0]])
        self._solids = setting.solids(reach, 0.0)

    def points(self) -> Floats:
        return self.state(0.0) + self.origin

    def state(self, since: float) -> Floats:
        places = self._foliage.vertices(*self._spread())
        state = np.stack([places, np.zeros_like(places)])
        collide(self._ground, self._solids, state, 0.001, 0.0, 0.0)
        return np.asarray(state[0] - self.origin)

    def measures(self) -> dict[str, float]:
        (ends, _, shares), shoots = self._spread(), self._shoots
        stems = float(np.sum(shares * shoots["length"] * (shoots["kind"] == STEM)))
        leaves = int(np.sum((shares > 0.0) & (shoots["kind"] == LEAF)))
        return {"height": float(ends[:, 1].max() - self.origin[1]), "stems": stems, "leaves": leaves}

    def _spread(self) -> tuple[Floats, Floats, Floats]:
        return spread(self._shoots, self._solids, self.origin, tuple(self._light), self._tropism, float(self._age))
