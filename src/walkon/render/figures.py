"""People and things as plain painted triangles, ready to draw."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Bools, Floats, Ints
from walkon.geometry.mesh import Mesh

PAINT_FIELDS = 5  # red, green, blue, roughness, and 1 on skin


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    """All of a figure that does not change as it moves."""

    paint: Floats  # (vertices, PAINT_FIELDS) float32
    triangles: Ints  # (triangles, 3) int32
    two_sided: Bools  # (triangles,)


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """A person or thing in one frame. Positions are measured from a point on the floor near the camera."""

    positions: Floats  # (vertices, 3) float32
    normals: Floats  # (vertices, 3) float32
    surface: Surface


def surface_of(meshes: Sequence[Mesh]) -> Surface:
    """Several meshes as one, their vertices in order."""
    surfaces = []
    for mesh in meshes:
        paint = np.empty((len(mesh.positions), PAINT_FIELDS), np.float32)
        paint[:, :3], paint[:, 3], paint[:, 4] = mesh.colors, mesh.material.roughness, mesh.material.name == "skin"
        surfaces.append(Surface(paint, mesh.triangles, np.full(len(mesh.triangles), mesh.material.double_sided)))
    return _join_surfaces(surfaces)


def join(figures: Sequence[Figure]) -> Figure:
    """One or more figures as one."""
    return Figure(
        np.concatenate([figure.positions for figure in figures]),
        np.concatenate([figure.normals for figure in figures]),
        _join_surfaces([figure.surface for figure in figures]),
    )


def _join_surfaces(surfaces: Sequence[Surface]) -> Surface:
    triangles = np.empty((sum(len(surface.triangles) for surface in surfaces), 3), np.int32)
    first_vertex = first_triangle = 0
    for surface in surfaces:
        np.add(surface.triangles, first_vertex, out=triangles[first_triangle:][: len(surface.triangles)])
        first_vertex += len(surface.paint)
        first_triangle += len(surface.triangles)
    return Surface(
        np.concatenate([surface.paint for surface in surfaces]),
        triangles,
        np.concatenate([surface.two_sided for surface in surfaces]),
    )
