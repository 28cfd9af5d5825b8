"""One frame, from figures to pixels."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from walkon.arrays import Bytes, Floats
from walkon.errors import InputError
from walkon.render import floor_shadows, shadows
from walkon.render.camera import Camera, Size
from walkon.render.figures import Figure, Shape, Stage, join_shapes, stage_of
from walkon.render.fragments import KEY_LIGHT, SKY_LIGHT, Fragments
from walkon.render.lighting import KEY_PENUMBRA, KEY_REACH, SKY_PENUMBRA, SKY_REACH, light, lights_for
from walkon.render.raster import draw_perspective, picture_samples
from walkon.render.sprites import Air, depths_of, lay_air
from walkon.render.studio import paint_studio

_LARGEST_SIDE = 8192
_BAND = 24  # rows lit at a time: their fragments stay in the cache
_FINEST_FLOOR_TEXEL = 0.0125  # metres
_CLOSE_UP = 0.0045  # metres in a pixel, below which every triangle casts its shadow


def origin_for(camera: Camera, floor: float = 0.0) -> Floats:
    """The point on the floor from which figures are measured, so that float32 serves anywhere in the world."""
    return np.array([round(camera.eye[0]), floor, round(camera.eye[2])], dtype=float)


class _View:
    def __init__(self, camera: Camera, size: Size, floor: float) -> None:
        self.origin, self.lights, self.matrix = origin_for(camera, floor), lights_for(camera), camera.matrix(size)
        self.eye, self.rays = np.array(camera.eye) - self.origin, np.ascontiguousarray(np.linalg.inv(self.matrix))
        self.pixel = camera.distance / camera.focal_length(size)  # metres


class Painter:
    """Draws frames of one size. It keeps its buffers between them, so each thread needs its own."""

    def __init__(self, size: Size) -> None:
        if not all(0 < side <= _LARGEST_SIDE for side in size):
            raise InputError(f"A picture's width and height must be from 1 to {_LARGEST_SIDE} pixels: got {size}.")
        self.size = width, height = size
        self._samples = picture_samples(height, width)
        self._fragments = Fragments(_BAND * width)
        self._floor_key = np.ones((height, width), np.float32)
        self._floor_sky = np.ones((height, width), np.float32)
        self._under_scenery: tuple[object, Any] = None, None  # its last shadow, and what that was made from

    def paint(self, figures: Sequence[Figure], camera: Camera, floor: float = 0.0, air: Air | None = None) -> Bytes:
        """An sRGB picture (rows, columns, 4), opaque, of figures measured from `origin_for(camera, floor)`."""
        view, picture = _View(camera, self.size, floor), np.empty((self.size[1], self.size[0], 4), np.uint8)
        stage = stage_of(figures) if figures else None
        if stage:
            placed = np.column_stack([view.matrix, -view.matrix @ view.eye])
            draw_perspective(self._samples, placed, *stage.shape, stage.two_sided, stage.coat)
        solid = [figure for figure in figures if not figure.scenery]
        casters, scenery = [figure.coarse() for figure in solid], [each.coarse() for each in figures if each.scenery]
        self._shade_floor(casters, scenery, view)
        paint_studio(picture, self._floor_key, self._floor_sky, view.eye, view.rays, 1.25 * camera.distance + 3.0)
        depths = depths_of(self._samples.nearness, self.size[0], view.eye, view.rays) if air else None
        if stage:
            # A map that spanned a whole place would be too coarse for the people in it.
            coarse, beyond = join_shapes(casters or scenery), stage.shape.positions if scenery else None
            afar = view.pixel > _CLOSE_UP
            fine, sides = (coarse, None) if afar else (stage_of(solid) if solid and scenery else stage).casters()
            key = shadows.shadow_map(fine, sides, np.array(view.lights.key), KEY_PENUMBRA, view.origin, beyond)
            sky = shadows.shadow_map(coarse, None, np.array(view.lights.fill), SKY_PENUMBRA, view.origin, beyond)
            self._light(picture, stage, key, sky, view)
        if air and depths is not None:
            lay_air(picture, air, depths, view.matrix, view.eye)
        return picture

    def _light(self, picture: Bytes, stage: Stage, key: shadows.ShadowMap, sky: shadows.ShadowMap, view: _View) -> None:
        fragments = self._fragments
        for top in range(0, self.size[1], _BAND):
            fragments.gather(self._samples, range(top, min(top + _BAND, self.size[1])), stage, view.eye, view.rays)
            shadows.receive(key, KEY_REACH, fragments, KEY_LIGHT)
            shadows.receive(sky, SKY_REACH, fragments, SKY_LIGHT)
            light(fragments, view.lights, view.eye)
            fragments.lay_over(picture)

    def _shade_floor(self, casters: Sequence[Shape], scenery: Sequence[Shape], view: _View) -> None:
        texel = _FINEST_FLOOR_TEXEL * 2.0 ** max(round(math.log2(1.5 * view.pixel / _FINEST_FLOOR_TEXEL)), 0)
        cast = self._floor_key, view.lights.key, floor_shadows.CAST
        contact = self._floor_sky, (0.0, 1.0, 0.0), floor_shadows.CONTACT
        for caster in casters:
            for lit, toward, softness in (cast, contact):
                if not (scenery and self._is_hidden(floor_shadows.corners(caster, toward, softness), view)):
                    patch = floor_shadows.floor_shadow(caster, toward, softness, texel, view.origin)
                    floor_shadows.darken(lit, patch, view.eye, view.rays)
        if scenery:
            whole = join_shapes(scenery)
            if (key := (texel, whole.positions.tobytes())) != self._under_scenery[0]:
                self._under_scenery = key, floor_shadows.floor_shadow(whole, *contact[1:], texel, view.origin)
            floor_shadows.darken(self._floor_sky, self._under_scenery[1], view.eye, view.rays)

    def _is_hidden(self, corners: Floats, view: _View) -> bool:
        """Whether what has been drawn covers a rectangle of the floor."""
        seen = (corners - view.eye) @ view.matrix.T
        if seen[:, 2].min() <= 0.0:
            return False
        pixels = (seen[:, :2] / seen[:, 2:]).clip(0.0, _LARGEST_SIDE).astype(int)
        (left, top), (right, bottom) = pixels.min(axis=0), pixels.max(axis=0) + 1
        return bool(self._samples.touched[top:bottom, left:right].all())
