from dataclasses import replace

import numpy as np
import pytest

from render.shapes import BLUE, GREEN, RED, ball, doll, glider, showing
from walkon.errors import InputError
from walkon.motion.take import Prop, Take
from walkon.render.camera import Camera
from walkon.render.cast import Cast, Shot
from walkon.render.painter import Painter
from walkon.render.stills import still

SIZE = (160, 240)


def offset(picture, color):
    """How far to the right of the body a colour shows, or None."""
    columns = np.nonzero(showing(picture, color))[1]
    return columns.mean() - np.nonzero(showing(picture, RED))[1].mean() if len(columns) else None


@pytest.mark.parametrize("facing", [0, 120])
def test_views_are_named_from_the_way_a_person_faces(facing):
    take = Take((glider([(2, 5)], facing),))
    front, back, right, left = (still(take, size=SIZE, view=view) for view in ("front", "back", "side", "left"))
    assert abs(offset(front, GREEN)) < 1
    assert offset(back, GREEN) is None
    assert offset(front, BLUE) > 10 > -10 > offset(back, BLUE)
    assert offset(right, GREEN) > 5 > -5 > offset(left, GREEN)


def test_a_person_far_from_the_origin_looks_the_same():
    near, far = (np.array(still(Take((glider([at]),)), size=SIZE), int) for at in [(0, 0), (400_000, -5_000_000)])
    assert (np.abs(near - far) > 12).mean() < 0.002


def test_one_person_can_be_picked_out_and_all_in_the_way_is_left_out():
    wall = Prop("wall", (9, 1, 1), ball((0, 0, 0), (2, 2, 0.1), BLUE))
    take = Take((glider([(9, 0.6)], 180), glider([(9, 0)], name="other")), (wall,))
    picture = still(take, size=SIZE, view="front", actor="other")
    assert showing(picture, RED).any(axis=1).mean() > 0.8
    assert offset(picture, GREEN) is not None
    assert not showing(still(take, size=SIZE, view=Camera((9, 1, 5), (9, 1, 0))), RED).any()


@pytest.mark.parametrize("eye", [(0, 6, 0), (0, -3, 0.1), (0, 0, 4), (0, 1, 0.15)])
def test_a_camera_may_be_overhead_underfoot_on_the_floor_or_touching(eye):
    assert showing(still(Take((glider([(0, 0)]),)), size=SIZE, view=Camera(eye, (0, 1, 0))), RED).any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"frame": 1}, "no frame 1"),
        ({"view": "frnt"}, "Did you mean 'front'"),
        ({"actor": "dol"}, "Did you mean 'doll'"),
        ({"size": (0, 10)}, "width and height"),
    ],
)
def test_bad_arguments_are_explained(arguments, message):
    with pytest.raises(InputError, match=message):
        still(Take((glider([(0, 0)]),)), **arguments)


@pytest.mark.parametrize("arguments", [((0, 1, 0), (0, 1, 0)), ((0, 1), (0, 1, 2)), ((0, 1, 0), (0, 1, 2), 180)])
def test_an_impossible_camera_is_refused(arguments):
    with pytest.raises(InputError, match="camera"):
        Camera(*arguments)


def test_no_skin_is_made_for_someone_out_of_sight():
    unseen = replace(doll(), skin=lambda: pytest.fail("The skin was made."))
    take = Take((glider([(0, 0)]), glider([(20, 0)], body=unseen), glider([(0, 20)], body=unseen)))
    assert showing(still(take, size=SIZE, view=Camera((0, 1, 5), (0, 1, 0))), RED).any()


def test_a_distant_person_in_a_crowd_is_lighter_and_looks_much_the_same():
    take = Take(tuple(glider([(50 * place, 0)]) for place in range(10)))
    far, near = (Shot(0, Camera((0, 1, distance), (0, 1, 0)), SIZE) for distance in (12, 2))
    light, full = Cast(take, [far]).figures(0), Cast(take, [far, near]).figures(0)
    assert len(light[0].surface.triangles) < len(full[0].surface.triangles) / 2
    areas = [showing(Painter(SIZE).paint(figures, far.camera), RED).sum() for figures in (light, full)]
    assert areas[0] == pytest.approx(areas[1], rel=0.06)
