"""A mesh with no skeleton as a figure of one joint."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.errors import InputError
from walkon.formats.scenegraph.assembly import assemble
from walkon.formats.scenegraph.model import MOST_VERTICES, Graph, Surface, within
from walkon.formats.scenegraph.polygons import Points, Polygons, surface_of
from walkon.geometry.mesh import Material
from walkon.motion.figure import Figure, Stated

MOST_BYTES = 512 * 2**20
MOST_FACES = 2 * MOST_VERTICES
CLAY = (0.62, 0.52, 0.45)


def plain_figure(path: Path, format: str, surfaces: Sequence[Surface], vertices: int, notes: list[str]) -> Figure:
    if not any(len(surface.triangles) for surface in surfaces):
        cloud = ", only points; make a surface of them first" if vertices else ""
        raise InputError(f"the file holds no faces{cloud}")
    stated = Stated(counts={"joints": 0, "vertices": vertices})
    graph = Graph([path.stem], [-1], np.eye(4)[None], surfaces=list(surfaces), stated=stated, notes=notes)
    return assemble(graph, str(path), format)


def clay_surface(name: str, points: Floats, sizes: Ints, corners: Ints, colors: Floats | None = None) -> Surface:
    """`colors` (points, 3) are sRGB from 0 to 1."""
    return painted_surface(name, points, Polygons(sizes, corners), Material("clay"), np.array(CLAY), colors)


def painted_surface(
    name: str, points: Floats, polygons: Polygons, material: Material, color: Floats, colors: Floats | None
) -> Surface:
    within(len(points), MOST_VERTICES, "vertices")
    # An influence is the one thing that follows a point to its vertices, so it carries the point's number.
    numbers = np.arange(len(points))[:, None]
    surface = surface_of(Points(name, 0, points, influences=(numbers, numbers * 0.0)), polygons, material, color)
    if colors is not None and surface.joints is not None:
        own = np.clip(np.nan_to_num(colors[surface.joints[:, 0]]), 0.0, 1.0)
        surface = replace(surface, colors=np.where(own <= 0.04045, own / 12.92, ((own + 0.055) / 1.055) ** 2.4))
    return replace(surface, joints=None, weights=None)
