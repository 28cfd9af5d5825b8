"""One frame, from figures to pixels."""

import math
from collections.abc import Sequence

import numpy as np

from walkon.arrays import Bytes, Floats
from walkon.errors import InputError
from walkon.render import floor_shadows, shadows
from walkon.render.camera import Camera, Size
from walkon.render.figures import Figure, Shape, Stage, join_shapes, stage_of
from walkon.render.fragments import KEY_LIGHT, SKY_LIGHT, Fragments
from walkon.render.lighting import KEY_PENUMBRA, KEY_REACH, SKY_PENUMBRA, SKY_REACH, Lights, light, lights_for
from walkon.render.raster import draw_perspective, picture_samples
from walkon.render.sprites import Air, depths_of, lay_air
from walkon.render.studio import paint_studio

_LARGEST_SIDE = 8192
_BAND = 24  # rows lit at a time: their fragments stay in the cache
_FINEST_FLOOR_TEXEL = 0.0125  # metres


def origin_for(camera: Camera, floor: float = 0.0) -> Floats:
    """The point on the floor from which figures are measured, so that float32 serves anywhere in the world."""
    return np.array([round(camera.eye[0]), floor, round(camera.eye[2])], dtype=float)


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

    def paint(self, figures: Sequence[Figure], camera: Camera, floor: float = 0.0, air: Air | None = None) -> Bytes:
        """An sRGB picture (rows, columns, 4), opaque, of figures measured from `origin_for(camera, floor)`."""
        origin, lights = origin_for(camera, floor), lights_for(camera)
        eye, matrix = np.array(camera.eye) - origin, camera.matrix(self.size)
        rays = np.ascontiguousarray(np.linalg.inv(matrix))
        picture = np.empty((self.size[1], self.size[0], 4), np.uint8)
        solid = [figure for figure in figures if not figure.scenery]
        casters, scenery = [figure.coarse() for figure in solid], [each.coarse() for each in figures if each.scenery]
        self._shade_floor(casters, scenery, camera, lights, eye, rays)
        paint_studio(picture, self._floor_key, self._floor_sky, eye, rays, radius=1.25 * camera.distance + 3.0)
        stage = stage_of(figures) if figures else None
        if stage:
            placed = np.column_stack([matrix, -matrix @ eye])
            draw_perspective(self._samples, placed, *stage.shape, stage.two_sided, stage.coat)
        depths = depths_of(self._samples.nearness, self.size[0], eye, rays) if air else None
        if stage:
            self._light(picture, stage, solid, casters, scenery, lights, origin, eye, rays)
        if air and depths is not None:
            lay_air(picture, air, depths, matrix, eye)
        return picture

    def _light(
        self,
        picture: Bytes,
        stage: Stage,
        solid: Sequence[Figure],
        casters: Sequence[Shape],
        scenery: Sequence[Shape],
        lights: Lights,
        origin: Floats,
        eye: Floats,
        rays: Floats,
    ) -> None:
        # A map that spanned a whole place would be too coarse for the people in it.
        shading = stage_of(solid) if solid and scenery else stage
        coarse = join_shapes(casters or scenery)
        beyond = stage.shape.positions if scenery else None
        key = shadows.shadow_map(*shading.casters(), np.array(lights.key), KEY_PENUMBRA, origin, beyond)
        sky = shadows.shadow_map(coarse, None, np.array(lights.fill), SKY_PENUMBRA, origin, beyond)
        fragments = self._fragments
        for top in range(0, self.size[1], _BAND):
            fragments.gather(self._samples, range(top, min(top + _BAND, self.size[1])), stage, eye, rays)
            shadows.receive(key, KEY_REACH, fragments, KEY_LIGHT)
            shadows.receive(sky, SKY_REACH, fragments, SKY_LIGHT)
            light(fragments, lights, eye)
            fragments.lay_over(picture)

    def _shade_floor(
        self,
        casters: Sequence[Shape],
        scenery: Sequence[Shape],
        camera: Camera,
        lights: Lights,
        eye: Floats,
        rays: Floats,
    ) -> None:
        origin = origin_for(camera)
        pixel = camera.distance / camera.focal_length(self.size)
        texel = _FINEST_FLOOR_TEXEL * 2.0 ** max(round(math.log2(1.5 * pixel / _FINEST_FLOOR_TEXEL)), 0)
        for caster in casters:
            cast = floor_shadows.floor_shadow(caster, lights.key, floor_shadows.CAST, texel, origin)
            floor_shadows.darken(self._floor_key, cast, eye, rays)
        for caster in (*casters, join_shapes(scenery)) if scenery else casters:
            contact = floor_shadows.floor_shadow(caster, (0.0, 1.0, 0.0), floor_shadows.CONTACT, texel, origin)
            floor_shadows.darken(self._floor_sky, contact, eye, rays)
