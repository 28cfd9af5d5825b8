import numpy as np
import pytest

from render.shapes import GREEN, glider, paving, showing
from walkon.motion.take import Take
from walkon.render.camera import Camera
from walkon.render.stills import still


def from_above(level, half_size, with_shadow=True):
    doll = glider([(0, 0 if with_shadow else 500)])
    doll.clip.root[:, 1] += level
    camera = Camera((0, level + 6, 5), (0, level, 0))
    return np.asarray(still(Take((doll,), (paving(level, half_size),)), size=(240, 180), view=camera)).astype(int)


@pytest.mark.parametrize("level", [-2.0, 0.0, 3.0])
@pytest.mark.parametrize("half_size", [10, 150])
def test_scenery_shows_whole_at_any_level_and_takes_shadows(level, half_size):
    empty, shaded = from_above(level, half_size, False), from_above(level, half_size)
    assert showing(empty, GREEN).all()
    assert np.abs(np.diff(empty, axis=0)).max() <= 1
    darker = showing(shaded, GREEN) & (shaded[..., 1] < empty[..., 1] - 20)
    assert 0.005 < darker.mean() < 0.1
