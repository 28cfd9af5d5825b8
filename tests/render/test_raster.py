import numpy as np
import pytest
from scipy.spatial import Delaunay

from render.shapes import mesh_of
from walkon.render.camera import Camera
from walkon.render.figures import Figure, stage_of, surface_of
from walkon.render.fragments import COLOR, COVER, POSITION, Fragments
from walkon.render.raster import NEAR, SCATTERED, draw_perspective, picture_samples

SIZE = WIDTH, HEIGHT = 40, 30
CAMERA = Camera((0.0, 5.0, 0.0), (0.3, 5.2, 1.0), 70.0)
EYE, MATRIX = np.array(CAMERA.eye), CAMERA.matrix(SIZE)


def draw(positions, triangles, two_sided):
    samples = picture_samples(HEIGHT, WIDTH)
    placed = np.column_stack([MATRIX, -MATRIX @ EYE])
    sides = np.full(len(triangles), two_sided)
    draw_perspective(samples, placed, positions.astype(np.float32), triangles.astype(np.int32), sides)
    return samples


def trace(corners, two_sided):
    """The nearest triangle and its depth at every sample, by casting rays."""
    rows, columns, lanes = np.mgrid[:HEIGHT, :WIDTH, :8].reshape(3, -1)
    points = np.column_stack([columns + SCATTERED[0, lanes], rows + SCATTERED[1, lanes], np.ones(len(rows))])
    rays = points @ np.linalg.inv(MATRIX).T
    depths = []
    for a, b, c in corners:
        systems = np.stack(np.broadcast_arrays(rays, a - b, a - c), axis=-1)
        depth, u, v = (np.linalg.inv(systems) @ (a - EYE)).T
        shown = two_sided or np.cross(b - a, c - a) @ (EYE - a) > 0
        depths.append(np.where((depth > NEAR) & (u >= 0) & (v >= 0) & (u + v <= 1) & shown, depth, np.inf))
    return np.argmin(depths, axis=0), np.min(depths, axis=0)


@pytest.mark.parametrize("two_sided", [False, True])
@pytest.mark.parametrize("ahead", [4.0, 0.3], ids=["in front", "through the near plane"])
def test_samples_hold_what_rays_would_hit(two_sided, ahead):
    corners = np.random.default_rng(3).normal(size=(24, 3, 3)) + EYE + [0, 0, ahead]
    samples = draw(corners.reshape(-1, 3), np.arange(72).reshape(-1, 3), two_sided)
    nearest, depth = trace(corners, two_sided)
    hit, nearness = np.isfinite(depth), samples.nearness[:, : 8 * WIDTH].ravel()
    assert hit.mean() > 0.1
    agree = (samples.triangle[:, : 8 * WIDTH].ravel() == nearest) & np.isclose(nearness, 1 / depth, rtol=2e-3)
    assert np.where(hit, agree, nearness == 0).mean() > 0.999


def test_neighbouring_triangles_leave_no_crack():
    rng = np.random.default_rng(5)
    # Corners on the sample points themselves, so that many edges pass exactly through others.
    points = np.unique(rng.integers(-16, 8 * WIDTH + 16, size=(3000, 2)), axis=0) / 8 + 1 / 16
    points = np.concatenate([points, [[-9, -9], [99, -9], [-9, 99], [99, 99]]])
    rays = np.column_stack([points, np.ones(len(points))]) @ np.linalg.inv(MATRIX).T
    assert draw(EYE + 3 * rays, Delaunay(points).simplices, True).nearness[:, : 8 * WIDTH].min() > 0


def test_triangles_with_no_area_or_no_place_draw_nothing():
    positions = EYE + np.array([[0, 0, 2], [1, 0, 2], [np.nan, 0, 2], [0, 1, -2], [1, 1, -2], [0, 0, -2]])
    assert not draw(positions, np.array([[0, 0, 0], [0, 1, 1], [0, 1, 2], [3, 4, 5]]), True).nearness.any()


def test_colours_are_interpolated_in_space_even_on_a_clipped_triangle():
    positions = EYE + np.array([[-3.0, -1.0, -2.0], [0.0, -0.5, 9.0], [3.0, -1.0, 1.0]])
    mesh = mesh_of(positions, (0, 1, 0), [[0, 1, 2]], np.eye(3))
    samples, fragments = draw(positions, mesh.triangles, False), Fragments(WIDTH * HEIGHT)
    covered = np.count_nonzero(samples.nearness) / 8
    stage = stage_of([Figure(mesh.positions, mesh.normals, surface_of([mesh]))])
    fragments.gather(samples, range(HEIGHT), stage, EYE, np.linalg.inv(MATRIX))
    table = fragments.table[:, : fragments.count]
    assert table[COVER].sum() == covered > 100
    # Each corner has a primary colour, so a colour is a point's weights.
    np.testing.assert_allclose(table[COLOR : COLOR + 3].T @ positions, table[POSITION : POSITION + 3].T, atol=5e-3)
    assert not samples.nearness.any()
