"""A sheet of cloth, lying free or pinned at an edge."""

import math

import numpy as np
from scipy.spatial import KDTree

from walkon.arrays import Floats, Ints, Rows
from walkon.body.human.surface import grid_triangles
from walkon.geometry import quat
from walkon.geometry.mesh import Material, Mesh, vertex_normals
from walkon.geometry.rigid import about_y
from walkon.physics.contacts import close_pairs
from walkon.physics.sheets import FABRIC, LINK, drape, strangers
from walkon.physics.systems import AIR_KEYS, TICK, Setting, System, color, over, read_air, span
from walkon.world.given import Given

FABRIC_KEYS = ("stretch", "stiffness", "friction", "weight", "colors", *AIR_KEYS[:3], *AIR_KEYS[4:])
MOST_POINTS = 10_000
_PRESETS: dict[str, dict[str, object]] = {
    "cloth": {},
    "flag": {
        "size": (1.2, 0.8),
        "pinned": "side",
        "wind": (7, 0, 0),
        "turbulence": 1.3,
        "stiffness": 0.1,
        "weight": 0.12,
    },
}
_PINNED = ("none", "side", "top", "corners", "edges")
CLOTH = Material("cloth", roughness=0.92, double_sided=True)
_AIR_DENSITY = 1.2
_MOST_PUSH = 100.0  # m/s²; at twice this, a cloth that stretches never comes to rest


class Fabric(System):
    """Points in a grid (rows, columns, 3), which may be `closed` into a tube."""

    def __init__(self, given: Given, grid: Floats, pinned: Ints, colors: Floats, closed: bool = False) -> None:
        self._air, places = read_air(given), grid.reshape(-1, 3)
        self.origin = tuple(places.mean(axis=0).tolist())
        self._state, self._lightness = np.stack([places, np.zeros_like(places)]), np.ones(len(places))
        self._pinned, self._goals, self._lightness[pinned], self._flat = pinned, places[pinned], 0.0, places.copy()
        numbers = np.arange(len(places)).reshape(grid.shape[:2])
        stretch, stiffness = given.get("stretch", 0).number(0, 1), given.get("stiffness", 0.3).number(0, 1)
        give, bend = 1e-4 * stretch**2, 10.0 ** (-1.5 - 4.0 * stiffness)
        self._threads = np.concatenate([self._linked(numbers, closed, *way, give) for way in ((0, 1), (1, 0))])
        others = ((1, 1, give + 2e-5), (1, -1, give + 2e-5), (0, 2, bend), (2, 0, bend))
        self._links = np.concatenate(
            [*(self._linked(numbers, closed, *each) for each in others), self._tethers(stretch), self._threads]
        )
        self._fabric = fabric = np.zeros(1, FABRIC)[0]
        fabric["friction"], fabric["steps"] = (
            given.get("friction", 0.6).number(0, 5),
            np.clip(max(numbers.shape) ** 2 / 54, 6, 48),
        )
        fabric["apart"], fabric["thickness"] = 0.8 * np.quantile(self._threads["rest"], 0.1), 0.008
        weight = given.get("weight", 0.25).number(0.02, 5)
        fabric["sail"] = 0.5 * _AIR_DENSITY / weight
        fabric["push"] = given.get("pressure", 0).number(-_MOST_PUSH * weight, _MOST_PUSH * weight) / weight
        triangles = np.ascontiguousarray(grid_triangles(1, len(grid), grid.shape[1], closed), np.int32)
        shown = self.state(0.0).astype(np.float32)
        colors = np.broadcast_to(colors, grid.shape).reshape(-1, 3).astype(np.float32)
        self._triangles, self.look = (
            triangles,
            Mesh(shown, vertex_normals(shown, triangles), colors, triangles, CLOTH),
        )

    def advance(self, setting: Setting) -> None:
        places, apart = self._state[0], self._fabric["apart"]
        pairs = strangers(close_pairs(places, 1.6 * apart, 24 * len(places)), self._flat, 2.0 * apart)
        mesh, world = (self._triangles, self._links, pairs), (setting.ground, self._solids(setting))
        span = np.array([setting.time - TICK, setting.time])
        drape(self._fabric, self._air, mesh, world, (self._pinned, self._goals), self._lightness, self._state, span)

    def points(self) -> Floats:
        return np.array(self._state[0])

    def state(self, since: float) -> Floats:
        return np.asarray(self._state[0] + since * self._state[1] - self.origin)

    def measures(self) -> dict[str, float]:
        """The most that any thread is stretched, and the speed of the fastest point."""
        places, threads = self._state[0], self._threads
        lengths = np.linalg.norm(places[threads["a"]] - places[threads["b"]], axis=1)
        fastest = np.linalg.norm(self._state[1], axis=1).max()
        return {"stretch": float((lengths / threads["rest"]).max() - 1.0), "speed": float(fastest)}

    def _tethers(self, stretch: float) -> Rows:
        """No point gets further from its nearest pin than the cloth allows (Kim, Chentanez and Müller, 2012)."""
        free = np.flatnonzero(self._lightness) if len(self._pinned) and not self.wearer else self._pinned[:0]
        links = np.zeros(len(free), LINK)
        if len(free):
            gaps, nearest = KDTree(self._goals).query(self._flat[free])
            links["a"], links["b"], links["rest"], links["slack"] = (
                self._pinned[nearest],
                free,
                gaps * (1.0 + stretch),
                1,
            )
        return links

    def _solids(self, setting: Setting) -> Rows:
        return setting.solids(self._state[0], 0.15)

    def _linked(self, numbers: Ints, closed: bool, down: int, across: int, give: float) -> Rows:
        rows, columns = numbers.shape
        row, column = np.indices((rows - down, columns)).reshape(2, -1)
        kept = np.flatnonzero(closed | ((column + across >= 0) & (column + across < columns)))
        # Links that follow each other share no point, so that the processor can work on several at once.
        kept = kept[np.argsort((row if down else column)[kept] // max(down or across, 1) % 2, kind="stable")]
        links = np.zeros(len(kept), LINK)
        links["a"], links["b"] = numbers[row, column][kept], numbers[row + down, (column + across) % columns][kept]
        links["rest"], links["give"] = np.linalg.norm(self._flat[links["a"]] - self._flat[links["b"]], axis=1), give
        return links


def cloth(kind: str, given: Given, setting: Setting, random: np.random.Generator) -> Fabric:
    """With no pins it lies level about `at`. With pins it hangs upright, and `at` is its upper corner."""
    given = over(given, _PRESETS[kind], ("at", "facing", "size", "spacing", "pinned", "pressure", *FABRIC_KEYS))
    (width, height), spacing = span(given.get("size", 1.5), 0.05, 50), given.get("spacing", 0.035).number(0.01, 5)
    rows, columns = (max(round(side / spacing), 2) + 1 for side in (height, width))
    if rows * columns > MOST_POINTS:
        raise given.error(f"its size and spacing make {rows * columns:,} points, and the limit is {MOST_POINTS:,}")
    down, across = np.meshgrid(np.linspace(0, height, rows), np.linspace(0, width, columns), indexing="ij")
    numbers, pins = np.arange(rows * columns).reshape(rows, columns), given.get("pinned", "none").choice(_PINNED)
    ripple = random.normal(0.0, 0.01 * spacing, down.shape)  # A perfect plane would never buckle.
    flat = (across - width / 2, ripple, down - height / 2) if pins == "none" else (across, -down, ripple)
    turn = np.array(about_y(math.radians(given.get("facing", 0).number(-3600, 3600))))
    grid = quat.rotate(turn, np.stack(flat, axis=-1)) + setting.point(given.get("at", (0, 1.5, 0)))
    pinned = {
        "none": numbers[0, :0],
        "side": numbers[:, 0],
        "top": numbers[0],
        "corners": numbers[0, [0, -1]],
        "edges": np.setdiff1d(numbers, numbers[1:-1, 1:-1]),
    }[pins]
    colors = np.array([color(each) for each in given.get("colors", ["#b03030"]).items(1, 16, "1 to 16 colours")])
    stripes = np.arange(rows)[:, None] * len(colors) // rows
    checks = (np.arange(rows)[:, None] // 3 + np.arange(columns) // 3) % len(colors)
    return Fabric(given, grid, np.ascontiguousarray(pinned), colors[checks if pins == "none" else stripes])
