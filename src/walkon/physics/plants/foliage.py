"""The mesh of a plant's stems, leaves and blossoms."""

import numpy as np

from walkon.arrays import Floats, Rows
from walkon.body.human.surface import grid_triangles
from walkon.geometry import quat
from walkon.geometry.mesh import Material, Mesh, vertex_normals
from walkon.physics.plants.turtle import BLOSSOM, LEAF, STEM

_BARK, _GREEN, _HEART = np.array([0.13, 0.075, 0.04]), np.array([0.06, 0.22, 0.035]), (0.12, 0.05, 0.01)
_WOODY = 0.012  # metres of radius
_MATERIAL = Material("plant", roughness=0.7, double_sided=True)


def _ring(sides: int, radii: Floats | float, height: float) -> Floats:
    turn = np.arange(sides) * 2.0 * np.pi / sides
    return np.column_stack([radii * np.cos(turn), np.full(sides, height), radii * np.sin(turn)])


# Each runs from its start at y = 0 to its end at y = 1.
_FORMS = {
    STEM: (np.vstack([_ring(5, 1.0, 0.0), _ring(5, 0.85, 1.0)]), grid_triangles(1, 2, 5, True)),
    LEAF: (
        np.array(
            [
                (0, 0, 0),
                (0.27, 0.3, -0.06),
                (0.22, 0.68, -0.03),
                (0, 1, 0.08),
                (-0.22, 0.68, -0.03),
                (-0.27, 0.3, -0.06),
            ]
        ),
        np.array([(0, 1, 2), (0, 2, 3), (0, 3, 4), (0, 4, 5)]),
    ),
    BLOSSOM: (
        np.vstack(
            [_ring(24, 0.0, 0.12), _ring(24, 0.3, 0.06), _ring(24, 0.33, 0.05), _ring(24, np.tile([1, 1, 0.5], 8), 0.2)]
        ),
        grid_triangles(1, 4, 24, True),
    ),
}


class Foliage:
    def __init__(self, shoots: Rows, petals: Floats, random: np.random.Generator) -> None:
        owners, forms, triangles, colors, first = [], [], [], [], 0
        for kind, (form, faces) in _FORMS.items():
            own = np.flatnonzero(shoots["kind"] == kind)
            triangles.append((faces + first + len(form) * np.arange(len(own))[:, None, None]).reshape(-1, 3))
            woody = np.clip(shoots["width"][own] / _WOODY * 2.0 - 1.0, 0.0, 1.0)[:, None, None]
            hues = {
                STEM: _GREEN + woody * (_BARK - _GREEN),
                LEAF: _GREEN * random.uniform(0.6, 1.6, (len(own), 1, 1)),
                BLOSSOM: np.repeat([_HEART, petals], 48, axis=0),
            }
            colors.append(np.broadcast_to(hues[kind], (len(own), len(form), 3)).reshape(-1, 3))
            owners.append(np.repeat(own, len(form)))
            forms.append(np.tile(form, (len(own), 1)))
            first += len(own) * len(form)
        self._owners, self._triangles = np.concatenate(owners), np.concatenate(triangles).astype(np.int32)
        self._colors, own, form = np.concatenate(colors).astype(np.float32), shoots[self._owners], np.concatenate(forms)
        self._parents, self._along = own["parent"], form[:, 1:2]
        self._across = form * (1.0, 0.0, 1.0) * np.where(own["kind"] == STEM, own["width"], own["length"])[:, None]

    def vertices(self, ends: Floats, turns: Floats, grown: Floats) -> Floats:
        starts, owners = ends[self._parents], self._owners
        across = quat.rotate(turns[owners], self._across * grown[owners, None])
        return np.asarray(starts + self._along * (ends[owners] - starts) + across)

    def mesh(self, vertices: Floats) -> Mesh:
        shown = vertices.astype(np.float32)
        return Mesh(shown, vertex_normals(shown, self._triangles), self._colors, self._triangles, _MATERIAL)
