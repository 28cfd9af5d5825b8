"""People and things as plain painted triangles, ready to draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from walkon.arrays import Bools, Floats, Ints
from walkon.geometry.mesh import Mesh
from walkon.kernels import kernel
from walkon.render.simplify import coarse_triangles


class Shape(NamedTuple):
    """Bare triangles, which are enough to cast a shadow."""

    positions: Floats  # (vertices, 3) float32
    triangles: Ints  # (triangles, 3) int32


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    """All of a figure that does not change as it moves."""

    paint: Floats  # (vertices, 5) float32: red, green, blue, roughness, and 1 on skin
    triangles: Ints  # (triangles, 3) int32
    two_sided: Bools  # (triangles,)
    coarse_vertices: Ints  # the few that a soft shadow needs
    coarse_triangles: Ints  # (fewer, 3) int32, indices into those


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """A person or thing in one frame. Positions are measured from a point on the floor near the camera."""

    positions: Floats  # (vertices, 3) float32
    normals: Floats  # (vertices, 3) float32
    surface: Surface
    scenery: bool = False  # takes the shadows of the others, and casts none on them

    def coarse(self) -> Shape:
        return Shape(self.positions.take(self.surface.coarse_vertices, axis=0), self.surface.coarse_triangles)


@dataclass(frozen=True, slots=True, eq=False)
class Stage:
    """All the figures of a frame as one mesh."""

    shape: Shape
    attributes: Floats  # (vertices, 8) float32: the normal and then the paint
    two_sided: Bools  # (triangles,)


def surface_of(meshes: Sequence[Mesh], shadow_cell: float = 0.0) -> Surface:
    """Several meshes as one, their vertices in order. Soft shadows ignore detail finer than `shadow_cell` metres."""
    paints = []
    for mesh in meshes:
        finish = np.tile([mesh.material.roughness, mesh.material.name == "skin"], (len(mesh.positions), 1))
        paints.append(np.column_stack([mesh.colors, finish]).astype(np.float32))
    two_sided = np.concatenate([np.full(len(mesh.triangles), mesh.material.double_sided) for mesh in meshes])
    positions, triangles = join_shapes([Shape(mesh.positions, mesh.triangles) for mesh in meshes])
    kept, fewer = (
        coarse_triangles(positions, triangles, shadow_cell) if shadow_cell else (np.arange(len(positions)), triangles)
    )
    return Surface(np.concatenate(paints), triangles, two_sided, kept, fewer)


def stage_of(figures: Sequence[Figure]) -> Stage:
    shape = join_shapes([Shape(figure.positions, figure.surface.triangles) for figure in figures])
    attributes, first = np.empty((len(shape.positions), 8), np.float32), 0
    for figure in figures:
        _interleave(figure.normals, figure.surface.paint, attributes[first:])
        first += len(figure.normals)
    return Stage(shape, attributes, np.concatenate([figure.surface.two_sided for figure in figures]))


def join_shapes(shapes: Sequence[Shape]) -> Shape:
    triangles = np.empty((sum(len(shape.triangles) for shape in shapes), 3), np.int32)
    first_vertex = first_triangle = 0
    for shape in shapes:
        np.add(shape.triangles, first_vertex, out=triangles[first_triangle:][: len(shape.triangles)])
        first_vertex += len(shape.positions)
        first_triangle += len(shape.triangles)
    return Shape(np.concatenate([shape.positions for shape in shapes]), triangles)


@kernel
def _interleave(normals: Floats, paint: Floats, attributes: Floats) -> None:
    for vertex in range(len(normals)):
        for field in range(3):
            attributes[vertex, field] = normals[vertex, field]
        for field in range(5):
            attributes[vertex, 3 + field] = paint[vertex, field]
