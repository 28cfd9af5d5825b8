"""A camera that a scene file or a SmartBody script places, by where a person falls in the video's frames."""

import math

import numpy as np
import pytest

import walkon
from walkon.compat import smartbody
from walkon.render.video import draw_frames

SIZE = (320, 180)
SCENE = 'walkon: 1\npeople: [{{id: ana, body: {{top_color: "#ff0000"}}}}]\ncamera: {}\n'


def test_a_scenes_camera_films_from_where_it_says(tmp_path):
    def top(camera):
        """The middle column and the height of the red top, in pixels."""
        (tmp_path / "a.yaml").write_text(SCENE.format(camera))
        (planes,) = draw_frames(walkon.load(tmp_path / "a.yaml").run(0)._take, SIZE)
        rows, columns = np.nonzero(planes[SIZE[1] :].reshape(2, SIZE[1] // 2, -1)[1] > 165)
        return 2 * columns.mean() + 1, 2 * np.ptp(rows)

    column, tall = top("{eye: [1, 1.1, 4], target: [1, 1.1, 0], fov: 30}")
    assert column == pytest.approx(160 - 90 / math.tan(math.radians(15)) / 3.9, abs=4)
    assert top("{eye: [1, 1.1, 4], target: [1, 1.1, 0], fov: 56}")[1] == pytest.approx(tall / 2, abs=4)


@pytest.mark.parametrize(
    ("camera", "words"),
    [
        ("{eye: [0, 1, 0], target: [0, 1, 0]}", "no way to look"),
        ("{eye: [0, 1, 3], target: [0, 1, 0], fov: 180}", "fov"),
        ("{eye: [0, 1, 3]}", "target"),
        ("{eye: [0, 3], target: [0, 1, 0]}", "eye"),
    ],
)
def test_a_bad_camera_is_refused_at_its_line(tmp_path, camera, words):
    (tmp_path / "a.yaml").write_text(SCENE.format(camera))
    with pytest.raises(walkon.InputError, match=f"a.yaml:3.*{words}"):
        walkon.load(tmp_path / "a.yaml")


def test_a_script_moves_its_camera_in_its_own_units(tmp_path):
    (tmp_path / "a.py").write_text("""
scene.createCharacter("ana", "")
camera = getCamera()
camera.setEye(0, 100, 400)
camera.setCenter(0, 100, 0)
camera.setFov(0.6)
scene.setScale(0.01)
scene.commandAt(0.5, "python camera.setEye(100, 100, 400); camera.setCenter(100, 100, 0)")
""")
    first, second = draw_frames(smartbody.load(tmp_path / "a.py").run(1, fps=1)._take, SIZE)
    columns = [np.nonzero(planes[: SIZE[1]] < 90)[1].mean() for planes in (first, second)]
    assert columns[0] - columns[1] == pytest.approx(90 / math.tan(0.3) / 4, abs=4)
