"""People and things as plain painted triangles, ready to draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from walkon.arrays import Bools, Floats, Ints
from walkon.geometry.mesh import Mesh
from walkon.kernels import kernel
from walkon.motion.simplify import coarse_triangles
from walkon.render.textures import PLAIN, Atlas, Coat, Coating, is_plain

_CASTS_A_SHADOW = 0.5  # of full opacity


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
    coat: Coat | None = None  # with the next two, only if it has a texture or is see-through
    atlas: Atlas | None = None
    casting: Bools | None = None  # (triangles,), those that are opaque enough to cast a shadow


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
    coat: Coating | None = None
    casting: Bools | None = None

    def casters(self) -> tuple[Shape, Bools]:
        """The triangles that cast a shadow, and which of them have two sides."""
        if self.casting is None:
            return self.shape, self.two_sided
        return Shape(self.shape.positions, self.shape.triangles[self.casting]), self.two_sided[self.casting]


def surface_of(meshes: Sequence[Mesh], shadow_cell: float = 0.0, atlas: Atlas | None = None) -> Surface:
    """Several meshes as one, their vertices in order. Soft shadows ignore detail finer than `shadow_cell` metres.

    Surfaces that have textures and share a picture must share an atlas.
    """
    paints = []
    for mesh in meshes:
        finish = np.tile([mesh.material.roughness, mesh.material.name == "skin"], (len(mesh.positions), 1))
        paints.append(np.column_stack([mesh.colors, finish]).astype(np.float32))
    two_sided = np.concatenate([np.full(len(mesh.triangles), bool(mesh.material.double_sided)) for mesh in meshes])
    positions, triangles = join_shapes([Shape(mesh.positions, mesh.triangles) for mesh in meshes])
    coat, casting, solid = None, None, triangles
    if not all(is_plain(mesh.material) for mesh in meshes):
        atlas = atlas or Atlas()
        coats, opacities = zip(*map(atlas.coat, meshes), strict=True)
        coat, casting = _join_coats(coats), np.concatenate(opacities) >= _CASTS_A_SHADOW
        solid = triangles[casting]
    kept, fewer = coarse_triangles(positions, solid, shadow_cell) if shadow_cell else (np.arange(len(positions)), solid)
    return Surface(np.concatenate(paints), triangles, two_sided, kept, fewer, coat, coat and atlas, casting)


def stage_of(figures: Sequence[Figure]) -> Stage:
    shape = join_shapes([Shape(figure.positions, figure.surface.triangles) for figure in figures])
    attributes, first = np.empty((len(shape.positions), 8), np.float32), 0
    for figure in figures:
        _interleave(figure.normals, figure.surface.paint, attributes[first:])
        first += len(figure.normals)
    surfaces = [figure.surface for figure in figures]
    two_sided = np.concatenate([surface.two_sided for surface in surfaces])
    atlas = next((surface.atlas for surface in surfaces if surface.atlas), None)
    if atlas is None:
        return Stage(shape, attributes, two_sided)
    coat = _join_coats([surface.coat or _bare(surface) for surface in surfaces])
    casting = [np.ones(len(each.triangles), bool) if each.casting is None else each.casting for each in surfaces]
    return Stage(shape, attributes, two_sided, (*coat, atlas.packed), np.concatenate(casting))


def _bare(surface: Surface) -> Coat:
    count = len(surface.triangles)
    return Coat(
        np.zeros((len(surface.paint), 2), np.float32), np.full(count, PLAIN, np.int32), np.zeros(count, np.float32)
    )


def _join_coats(coats: Sequence[Coat]) -> Coat:
    return Coat(*map(np.concatenate, zip(*coats, strict=True)))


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
