import numpy as np
import pytest

from walkon.geometry import quat, solids

GREY = (0.5, 0.5, 0.5)
ROD = solids.tube([(0, 0, 0), (0.3, 0.4, 0)], 0.02, GREY, sides=40)
DRUM = [(0, 0), (0, 0.1), (0, 0.1), (0.2, 0.1), (0.2, 0.1), (0.2, 0)]
SOLIDS = {
    "tube": (ROD, np.pi * 0.02**2 * 0.5),
    "bent tube": (solids.tube([(0, 0, 0), (0, 1, 0), (0, 1, 1)], 0.01, GREY, bend=0.05, sides=40), np.pi * 2e-4),
    "turned": (solids.turned(DRUM, GREY), np.pi * 0.1**2 * 0.2),
    "ring": (solids.ring(0.3, 0.02, GREY), 0.9 * 2 * np.pi**2 * 0.3 * 0.01**2),  # its section is an octagon
    "box": (solids.rounded_box((0.2, 0.3, 0.4), 0.01, GREY, at=(1, 2, 3)), 0.024),
    "mirrored": (solids.mirrored(ROD), np.pi * 0.02**2 * 0.5),
    "two": (solids.merged([ROD, solids.moved(ROD, (1, 0, 0), quat.from_axis_angle((1, 2, 3), 2))]), np.pi * 0.02**2),
}


@pytest.mark.parametrize("name", SOLIDS)
def test_a_solid_is_closed_and_faces_outward(name):
    mesh, volume = SOLIDS[name]
    a, b, c = mesh.positions[mesh.triangles].astype(float).transpose(1, 0, 2)
    faces = np.cross(b - a, c - a)
    assert np.abs(faces.sum(axis=0)).max() < 1e-6
    assert np.sum(a * faces) / 6 == pytest.approx(volume, rel=0.04)
    assert np.linalg.norm(mesh.normals, axis=1) == pytest.approx(1, abs=1e-5)
    assert (np.einsum("tci,ti->tc", mesh.normals[mesh.triangles], faces) > 0).all()


def test_a_wheel_has_the_radius_and_width_asked_for():
    points = solids.wheel(0.1, 0.03, GREY, GREY).positions
    assert np.hypot(points[:, 1], points[:, 2]).max() == pytest.approx(0.1)
    assert points[:, 0].max() == pytest.approx(0.015, abs=0.01)
