"""Particles: born at an emitter, moved by the air, and deleted by age, crowding or chance."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.documents import shipped
from walkon.motion import effects
from walkon.physics import contacts
from walkon.physics.masses import INTEGRATORS, NO_SPRINGS, integrate
from walkon.physics.systems import AIR_KEYS, TICK, Setting, System, color, over, read_air, span, vector
from walkon.world.given import Given

MOST_PARTICLES = 20_000  # alive in one effect
_KEYS = (
    *("at", "radius", "path", "surface", "rate", "start", "end", "velocity", "spread", "burst"),
    *("life", "densest", "sparse", "decay", *AIR_KEYS, "toward", "pull", "integrator", "tolerance"),
    *("collides", "jostles", "bounce", "friction", "drawn", "size", "colors", "opacity", "glows", "streak", "obscures"),
)
_DRAWN: tuple[Any, ...] = ("points", "streaks", "volume")
_PARTICLE = np.dtype([("age", "f8"), ("life", "f8"), ("hue", "f8"), ("shell", "?")])
_FUSE, _BURST_SPEED = 1.5, 7.0  # seconds, and metres a second
_UNSEEN = 3.0  # the optical depth at which 5 % of a contrast is left


@cache
def presets() -> dict[str, dict[str, object]]:
    return dict(shipped(Path(__file__).with_name("presets.yaml")))


class Emitter:
    """A disc about a point, which may follow a thing or a person; a path; or the triangles of a surface."""

    def __init__(self, given: Given, setting: Setting) -> None:
        if len(kinds := [key for key in ("at", "path", "surface") if given.has(key)]) > 1:
            raise given.error("particles come from one of at, path and surface")
        self._radius = given.get("radius", 0).number(0, 1000)
        if kinds in ([], ["at"]):
            self._points, self._cells = [given.get("at", (0, 0, 0))], np.zeros((1, 1), int)
        else:
            least = 2 if kinds == ["path"] else 3
            self._points = given.get(kinds[0]).items(least, 200, f"a list of {least} to 200 points")
            self._cells = np.arange(len(self._points) - least + 1)[:, None] + np.arange(least)
            self._cells[:, 0] *= least == 2  # A surface is a fan about its first corner.
        self.follow(setting)

    def follow(self, setting: Setting) -> None:
        self.corners = np.array([setting.point(each) for each in self._points])

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        cells = self.corners[self._cells]
        sides = cells[:, 1:] - cells[:, :1]
        sizes = np.sqrt(np.abs(np.linalg.det(sides @ sides.transpose(0, 2, 1)))) + 1e-12
        shares = random.dirichlet(np.ones(cells.shape[1]), count)
        places = np.einsum("nc,nci->ni", shares, cells[random.choice(len(cells), count, p=sizes / sizes.sum())])
        turn, away = random.uniform(0.0, 2.0 * np.pi, count), self._radius * np.sqrt(random.random(count))
        return np.asarray(places + np.column_stack([away * np.cos(turn), np.zeros(count), away * np.sin(turn)]))


class Particles(System):
    look: effects.Sprites

    def __init__(self, kind: str, given: Given, setting: Setting, random: np.random.Generator) -> None:
        given = over(given, presets()[kind], _KEYS)
        self._random, self._emitter, self._air = random, Emitter(given, setting), read_air(given)
        self.origin = tuple(self._emitter.corners[0].tolist())
        self._rate, self._life = given.get("rate", 100).number(0, 1e5), span(given.get("life", 2), TICK, 600)
        self._times = [
            setting.time + given.get(key, usual).number(0, 1e9) for key, usual in (("start", 0), ("end", 1e9))
        ]
        self._velocity, self._spread = vector(given.get("velocity", (0, 0, 0))), given.get("spread", 0).number(0, 100)
        self._burst, self._decay = given.get("burst", 0).whole(0, 5000), given.get("decay", 0).number(0, 60)
        self._densest, self._sparse = given.get("densest", 0).whole(0, 1000), given.get("sparse", False).flag()
        self._toward = given.get("toward") if given.has("toward") else None
        self._air["pull"] = given.get("pull", 0).number(-100, 100)
        self._method = INTEGRATORS.index(given.get("integrator", "runge-kutta").choice(INTEGRATORS))
        self._fineness = given.get("tolerance", 1e-4).number(1e-10, 1) if self._method == 2 else TICK
        self._collides, self._jostles = given.get("collides", True).flag(), given.get("jostles", False).flag()
        self._surface = given.get("bounce", 0.4).number(0, 1), given.get("friction", 0.2).number(0, 10)
        self.obscures = given.get("obscures", False).flag()
        self.look = effects.Sprites(given.get("drawn", "points").choice(_DRAWN), given.get("glows", False).flag())
        self._sizes, self._opacity = span(given.get("size", 0.02), 1e-4, 50), given.get("opacity", 1).number(0, 1)
        self._colors = np.array(
            [color(each) for each in given.get("colors", ["#2f5fb0"]).items(1, 16, "1 to 16 colours")]
        )
        self._streak = given.get("streak", 0.03).number(0, 2) * (self.look.drawn == "streaks")
        longest = max(self._life) + _FUSE * bool(self._burst)
        most = (int(self._rate * min(longest + TICK, self._times[1] - self._times[0])) + 2) * (self._burst or 1)
        if most > MOST_PARTICLES:
            raise given.error(f"its rate and life make {most:,} particles at once, and the limit is {MOST_PARTICLES:,}")
        self._own, self._state, self._born = np.zeros(max(most, 1), _PARTICLE), np.zeros((2, max(most, 1), 3)), 0
        self._aim(setting)

    def advance(self, setting: Setting) -> None:
        own, began = self._own, setting.time - TICK
        self._emitter.follow(setting)
        self._aim(setting)
        self._delete()
        self._emit(began)
        alive = self._alive
        state, lightness = self._state.take(alive, axis=1), np.ones(len(alive))
        integrate(
            self._method, self._air, NO_SPRINGS, lightness, state, np.array([began, setting.time]), self._fineness
        )
        if self._jostles:
            apart = 2.0 * self._sizes[0]
            contacts.jostle(contacts.close_pairs(state[0], apart, 16 * len(alive)), state, apart, self._surface[0])
        if self._collides:
            contacts.collide(setting.ground, setting.solids(state[0], 0.1), state, min(self._sizes), *self._surface)
        self._state[:, alive] = state
        own["age"][alive] += TICK

    def points(self) -> Floats:
        return np.asarray(self._state[0, self._alive])

    def state(self, since: float) -> Floats:
        own, (places, speeds), alive = self._own[self._alive], self._state[:, self._alive], self._alive
        share = np.where(own["shell"], 0.2, np.minimum(own["age"] / own["life"], 1.0))
        along = (own["hue"] if self._burst else share) * (len(self._colors) - 1)
        colors = [np.interp(along, np.arange(len(self._colors)), channel) for channel in self._colors.T]
        fading = np.minimum((1.0 - share) / (0.7 if self.look.drawn == "volume" else 0.3), 1.0)
        rows = np.zeros((len(self._own), effects.COLUMNS), np.float32)
        sizes = np.interp(share, (0.0, 1.0), self._sizes)
        moved = places + since * speeds - self.origin
        rows[alive] = np.column_stack([moved, -self._streak * speeds, sizes, *colors, self._opacity * fading])
        return rows

    def measures(self) -> dict[str, float]:
        return {"particles": len(self._alive), "born": self._born}

    def sight(self, eyes: Floats, aheads: Floats) -> Floats:
        """How far each eye sees along its line, before the particles on it hide nearly everything."""
        rows, found = self.state(0.0)[self._alive].astype(float), np.full(len(eyes), np.inf)
        radii, hiding = rows[:, effects.RADIUS], -np.log1p(-0.999 * rows[:, effects.OPACITY])
        for number, (eye, ahead) in enumerate(zip(eyes - self.origin, aheads, strict=True)):
            along = (rows[:, :3] - eye) @ ahead
            aside = (np.sum((rows[:, :3] - eye) ** 2, axis=1) - along**2) / radii**2
            met = np.flatnonzero((aside < 1.0) & (along > -radii))
            met = met[np.argsort(along[met])]
            if len(beyond := met[np.cumsum(hiding[met] * (1.0 - aside[met]) ** 2) > _UNSEEN]):
                found[number] = max(along[beyond[0]], 0.3)
        return found

    @property
    def _alive(self) -> Ints:
        return np.flatnonzero(self._own["life"])

    def _aim(self, setting: Setting) -> None:
        """With nothing to draw them `toward`, a pull narrows a flame."""
        above = self._emitter.corners.mean(axis=0) + np.array([0.0, 4.0 * self._sizes[0], 0.0])
        self._air["attractor"] = setting.point(self._toward) if self._toward else above

    def _emit(self, now: float) -> None:
        start, end = self._times
        due = int(np.ceil(self._rate * (min(now + TICK, end) - start) - 1e-6)) - self._born
        if due > 0:
            places = self._emitter.sample(due * (4 if self._sparse else 1), self._random)
            if self._sparse:
                crowds = self._crowding(np.vstack([self.points(), places]))[-len(places) :]
                places = places[np.argsort(crowds, kind="stable")[:due]]
            speeds = self._velocity + self._random.normal(0.0, self._spread, (due, 3))
            # A dense stream would otherwise leave in slices, one for each tick.
            places += speeds * self._random.uniform(-TICK, 0.0, (due, 1)) * (due > 1 and self._spread > 0.0)
            hues = self._random.integers(len(self._colors), size=due) / max(len(self._colors) - 1, 1)
            self._add(places, speeds, hues, bool(self._burst))
            self._born += due

    def _add(self, places: Floats, speeds: Floats, hues: Floats, shell: bool) -> None:
        free = np.flatnonzero(self._own["life"] == 0.0)[: len(places)]
        self._state[:, free] = places[: len(free)], speeds[: len(free)]
        lives = (
            np.full(len(free), _FUSE) if shell else self._random.uniform(min(self._life), max(self._life), len(free))
        )
        for name, values in (("age", 0.0), ("life", lives), ("hue", hues[: len(free)]), ("shell", shell)):
            self._own[name][free] = values

    def _delete(self) -> None:
        own, alive = self._own, self._alive
        over = own["age"][alive] >= own["life"][alive] - 1e-9
        shells = alive[over & own["shell"][alive]]
        bursts = [(*self._state[:, shell], own["hue"][shell]) for shell in shells]
        if self._decay:
            over |= self._random.random(len(alive)) < 1.0 - np.exp(-self._decay * TICK)
        if self._densest:
            over |= self._crowding(self.points()) >= self._densest
        own["life"][alive[over]] = 0.0
        for at, speed, hue in [(at.copy(), speed.copy(), hue) for at, speed, hue in bursts]:
            ways = self._random.normal(size=(self._burst, 3))
            ways *= _BURST_SPEED / np.linalg.norm(ways, axis=1, keepdims=True)
            self._add(np.tile(at, (self._burst, 1)), speed + ways, np.full(self._burst, hue), False)

    def _crowding(self, places: Floats) -> Ints:
        """How many of those before each are within a particle's width of it."""
        pairs = contacts.close_pairs(places, 2.0 * max(self._sizes), 64 * len(places))
        return np.bincount(pairs[:, 1], minlength=len(places))
