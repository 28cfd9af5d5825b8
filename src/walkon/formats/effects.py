"""Effects as the player and the studio take them: a look as JSON, and states as numbers of 16 bits."""

from typing import Any

import numpy as np

from walkon.arrays import Floats
from walkon.geometry.mesh import Mesh
from walkon.geometry.rigid import Vec
from walkon.motion.effects import Look, Sprites


def described(name: str, look: Look, origin: Vec, shape: tuple[int, ...]) -> dict[str, Any]:
    common = {"id": name, "origin": list(origin), "rows": shape[0], "columns": shape[1]}
    if isinstance(look, Mesh):
        colors = look.colors.astype(float).round(3).ravel().tolist()
        return common | {
            "triangles": look.triangles.ravel().tolist(),
            "colors": colors,
            "roughness": look.material.roughness,
        }
    return common | ({"drawn": look.drawn, "glows": look.glows} if isinstance(look, Sprites) else {"tint": look.color})


def packed(state: Floats) -> bytes:
    """A float32 step for each column, and then the rows as int16 counts of those steps, padded to four bytes."""
    steps = (2.0 ** np.ceil(np.log2(np.maximum(np.abs(state).max(axis=0, initial=0.0), 1e-3) / 8191.0))).astype("<f4")
    counts = np.rint(state / steps).astype("<i2").tobytes()
    return bytes(steps.tobytes() + counts + bytes(-len(counts) % 4))
