"""What a take holds besides people and things: meshes that change shape, particles, and the colour of the light."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from walkon.arrays import Floats
from walkon.geometry.mesh import Mesh
from walkon.geometry.rigid import Vec

# The columns of a particle: its place, the way to its tail, its radius, and its linear colour and opacity.
AT, TAIL, RADIUS, COLOR, OPACITY, COLUMNS = 0, 3, 6, 7, 10, 11


@dataclass(frozen=True, slots=True)
class Sprites:
    drawn: Literal["points", "streaks", "volume"]
    glows: bool = False


@dataclass(frozen=True, slots=True)
class Tint:
    color: Vec  # multiplies all that does not glow


Look: TypeAlias = Mesh | Sprites | Tint


@dataclass(frozen=True, slots=True, eq=False)
class Effect:
    id: str
    look: Look
    origin: Vec  # from which the states are measured
    fps: float
    states: Floats  # float32: (frames, vertices, 3) of a mesh, or (frames, particles, COLUMNS)
    framed: bool = True  # by a camera
    measures: Mapping[str, float] = field(default_factory=dict)

    def extent(self) -> Floats:
        """Some points (n, 3) of the world that stand for all that it covers. A few stray particles are left out."""
        rows = self.states[:: len(self.states) // 40 + 1].reshape(-1, self.states.shape[2])
        if isinstance(self.look, Sprites) and len(rows := rows[rows[:, OPACITY] > 0.25 * rows[:, OPACITY].max()]):
            low, high = np.quantile(rows[:, :3], (0.003, 0.997), axis=0)
            rows = np.clip(rows[:, :3], low, high)
        ways = np.indices((3, 3, 3)).reshape(3, -1) - 1.0
        return np.asarray((rows[(rows @ ways).argmax(axis=0)] if len(rows) else np.zeros((1, 3))) + self.origin)
