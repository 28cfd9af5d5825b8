import numpy as np
import pytest

from render.shapes import CHALK, RED, ball, quad, showing
from walkon.geometry.mesh import Material
from walkon.render import floor_shadows
from walkon.render.camera import Camera
from walkon.render.figures import Figure, Shape, surface_of
from walkon.render.lighting import lights_for
from walkon.render.painter import Painter, origin_for

SIZE = (320, 240)
CAMERA = Camera((0.0, 2.0, 4.0), (0.0, 0.6, 0.0), 35.0)
GREY = (0.5, 0.5, 0.5)


def paint(*meshes, camera=CAMERA):
    origin = origin_for(camera).astype(np.float32)
    figures = [Figure(mesh.positions - origin, mesh.normals, surface_of([mesh])) for mesh in meshes]
    return Painter(SIZE).paint(figures, camera)[..., :3].astype(float)


def at(picture, point, camera=CAMERA):
    column, row, _ = camera.project(np.array(point, float), SIZE)
    return picture[int(row), int(column)].mean()


def table(height, color=GREY):
    return quad([(-1, height, 1), (1, height, 1), (1, height, -1), (-1, height, -1)], color)


def test_the_floor_is_ruled_at_whole_metres():
    camera = Camera((1000.3, 3.0, -1999.0), (1000.3, 0.0, -2000.0), 35.0)
    picture = paint(camera=camera)
    plain = at(picture, (1000.5, 0, -2000.5), camera)
    assert at(picture, (1000.0, 0, -2000.5), camera) < plain - 10
    assert at(picture, (1000.5, 0, -2000.0), camera) < plain - 10
    assert at(picture, (1000.3, 0, -2000.2), camera) == pytest.approx(plain, abs=1)


def test_a_shadow_falls_on_the_floor_opposite_the_key_light():
    centre, key = np.array([0.5, 1.2, 0.5]), np.array(lights_for(CAMERA).key)
    darkening = (paint() - paint(ball(centre, 0.2))).mean(axis=2)[..., None]
    assert at(darkening, centre - key * centre[1] / key[1]) > 25
    assert at(darkening, (1.0, 0, 0.9)) < 2


def test_contact_darkens_the_floor_more_than_hovering():
    beside = (0.03, 0, 0.06)
    assert at(paint(ball((0, 0.1, 0), 0.1)), beside) < at(paint(ball((0, 0.4, 0), 0.1)), beside) - 25


def test_a_floor_shadow_is_the_silhouette_under_a_tent():
    square = quad([(0, 0.5, 0), (0, 0.5, 0.4), (0.4, 0.5, 0.4), (0.4, 0.5, 0)])
    softness = floor_shadows.Softness(blur=0.02, blur_per_metre=0.16, fade_per_metre=0.5, reach=5.0)
    patch = floor_shadows.floor_shadow(
        Shape(square.positions, square.triangles), (0, 1, 0), softness, 0.02, np.zeros(3)
    )
    tent = (5 - np.abs(np.arange(-4, 5))) / 25

    def profile(corner, count):
        places = corner + (np.arange(count) + 0.5) * patch.texel
        return np.convolve((places > 0) & (places < 0.4), tent, "same")

    expected = np.outer(profile(patch.z, patch.cover.shape[0]), profile(patch.x, patch.cover.shape[1])) / 1.25
    np.testing.assert_allclose(patch.cover, expected, atol=1e-4)


def test_one_thing_casts_a_soft_shadow_on_another():
    key, spot = np.array(lights_for(CAMERA).key), np.array([0.0, 0.5, 0.0])
    camera = Camera((0.0, 1.5, 1.0), tuple(spot), 25.0)
    picture = paint(table(0.5), ball(spot + 0.5 * key, 0.1), camera=camera)
    line = np.array([at(picture, spot + np.array([-x, 0, 0]), camera) for x in np.arange(0, 0.25, 0.005)])
    assert line[0] < line[-1] - 30
    assert np.diff(line).max() < (line[-1] - line[0]) / 3


@pytest.mark.parametrize("tilt", [0.0, 0.3, -0.2])
def test_a_lit_plane_does_not_shadow_itself(tilt):
    slope = quad([(-1, 0.6 - tilt, 1), (1, 0.6 + tilt, 1), (1, 0.6 + tilt, -1), (-1, 0.6 - tilt, -1)], GREY)
    middle = paint(slope)[110:130, 130:190, 1]
    assert max(np.abs(np.diff(middle, axis=axis)).max() for axis in (0, 1)) <= 1
    assert middle.min() > 150


def test_shadows_do_not_crawl_when_the_camera_slides():
    things = table(0.5), ball((0, 0.75, 0), 0.15), ball((-0.4, 0.1, 1.2), 0.1)
    # The same picture, measured from two different origins.
    first, second = (paint(*things, camera=Camera((x, 2.0, 4.0), (x, 0.6, 0.0))) for x in (0.499999, 0.500001))
    assert (np.abs(first - second) > 2).mean() < 0.001


def test_a_line_thinner_than_a_pixel_is_unbroken():
    camera = Camera((0.0, 3.0, 4.0), (0.0, 3.0, 0.0), 35.0)
    hair = quad([(-1, 2.9, 0), (1, 3.1, 0), (1, 3.104, 0), (-1, 2.904, 0)], (0, 0, 0))
    ink = (paint(camera=camera) - paint(hair, camera=camera))[100:140, 80:240, 1].sum(axis=0)
    assert ink.min() > 15
    assert ink.max() < 70


def test_the_floor_hides_what_sinks_into_it():
    assert showing(paint(table(0.0, RED)), RED).any()
    assert not showing(paint(table(-0.003, RED)), RED).any()


def test_only_a_double_sided_surface_shows_its_back_and_that_is_lit_like_its_front():
    corners = [(-0.5, 0.4, 0), (0.5, 0.4, 0), (0.5, 1.2, 0), (-0.5, 1.2, 0)]
    assert not showing(paint(quad(corners[::-1])), RED).any()
    back = paint(quad(corners[::-1], material=Material("leaf", CHALK.roughness, double_sided=True)))
    assert at(back, (0, 0.8, 0)) == pytest.approx(at(paint(quad(corners)), (0, 0.8, 0)), abs=1)


def test_a_smooth_surface_glints_and_a_rough_one_does_not():
    def brightest(roughness):
        picture = paint(ball((0, 0.6, 0), 0.9, (0.02, 0.02, 0.02), Material("eye", roughness)))
        return picture[65:165, 110:210].max()

    assert brightest(0.1) > 230
    assert brightest(0.9) < 90


@pytest.mark.parametrize("tone", [(0.85, 0.65, 0.55), (0.4, 0.22, 0.13), (0.05, 0.025, 0.015)])
def test_every_skin_tone_shows_its_form_without_clipping(tone):
    face = paint(ball((0, 0.9, 0), 0.9, tone, Material("skin", 0.5)))[40:160, 100:220]
    assert face.min() > 5
    assert face.max() < 250
    assert np.ptp(face[..., 1]) > 40
    assert (face[..., 0] > face[..., 2]).mean() > 0.95
